import { listed, quantity, shellWord } from "../../../../shared/src/format";
import type { ServerCapture } from "../../documents/captureFile";
import { relative } from "../../files/paths";
import type { Workspace } from "../../project/workspace";
import type { McpRules } from "../../runtimes/runtime";
import { Size } from "../../text/size";
import { framingItem, fixedTokens, type Item } from "../item";
import { perReader } from "../readers/readers";
import { capturedItem } from "./captures";
import { mcpProblemsOf, mcpServersOf, stateOf, type McpServer, type ServerState } from "./mcpServers";

/** What a reader is sent for its MCP servers. */
export interface McpDelivery {
  items: Item[];
  /** Those that each server brings, by its capture's path. */
  byCapture: Map<string, Item[]>;
  /** Those that are sent once for all its servers. */
  shared: Item[];
  /** What is cut, out of date or not counted, a sentence each. */
  notes: string[];
  /** A server is in no figure. */
  partial: boolean;
  outdated: boolean;
}

export const mcpDeliveryOf = perReader((workspace, reader): McpDelivery => {
  const rules = reader.runtime.mcp;
  const wanted = mcpServersOf(workspace, reader).filter(({ isOff }) => !isOff);
  const failureOf = (server: McpServer): string | undefined => rules!.failure?.(server, server.reader);
  const servers = wanted
    .filter((server) => !failureOf(server))
    .map((server) => ({ ...server, ...stateOf(workspace, server) }));
  const captured = servers.filter((server) => "capture" in server);
  const sent = captured.map((server) => sentFor(workspace, rules!, server, server.capture));
  const offers = captured.map(({ name, entry, capture }) => ({ ...capture, name, entry }));
  const framing = offers.length > 0 ? (rules!.framing?.(offers, reader) ?? []) : [];
  const shared = framing.flatMap((each) => (each ? framingItem(reader.root, reader.tokenizer, each) : []));
  const unread = mcpProblemsOf(workspace, reader);
  return {
    items: [...sent.flatMap(({ items }) => items), ...shared],
    shared,
    byCapture: new Map(captured.map(({ capturePath }, index) => [capturePath, sent[index]!.items])),
    notes: [
      ...unread.map((problem) => `${problem}, so its MCP servers are not counted.`),
      ...wanted.filter(failureOf).map((each) => `The MCP server ${each.name} does not start: ${failureOf(each)}.`),
      ...uncapturedNote(servers.filter(({ state, launch }) => state === "missing" && launch)),
      ...servers.flatMap(noteOn),
      ...sent.flatMap(({ notes }) => notes),
    ],
    partial: captured.length < servers.length || unread.length > 0,
    outdated: servers.some(({ state }) => state === "stale"),
  };
});

function sentFor(
  workspace: Workspace,
  rules: McpRules,
  server: McpServer,
  capture: ServerCapture,
): Pick<McpDelivery, "items" | "notes"> {
  const { name, entry, reader, file, capturePath } = server;
  const { instructions, tools, mention, cut, cuts = [] } = rules.send({ ...capture, name, entry }, reader);
  const source = workspace.read(capturePath)!;
  const { tokenizer } = reader;
  const items = tools.map(({ tool, name, load, json, fixed, cut }) => {
    const size = new Size(JSON.stringify(json), tokenizer, fixedTokens(fixed, tokenizer));
    const place = ["tools", capture.tools.indexOf(tool), "name"];
    return capturedItem(source, place, { kind: "tool", name, load, size, cut, broughtBy: file });
  });
  if (instructions) {
    const prompt = { name, size: new Size(instructions, tokenizer), cut, broughtBy: file };
    items.push(capturedItem(source, ["instructions"], { ...prompt, kind: "prompt", load: "always" }));
  }
  const lost = items
    .flatMap(({ kind, name, cut }) => {
      const what = kind === "tool" ? `the description of ${name.split("__").at(-1)}` : "the instructions";
      return cut && cut.observed > cut.cap.value ? `${what} at ${quantity(cut.cap.value, "character")}` : [];
    })
    .concat(cuts);
  return {
    items: [
      ...items,
      ...framingItem(reader.root, tokenizer, { ...mention, name: `Listing of the MCP server ${name}` }),
    ],
    notes: lost.length > 0 ? [`Of the MCP server ${name}, it cuts ${listed(lost)}.`] : [],
  };
}

function uncapturedNote(servers: readonly McpServer[]): string[] {
  if (servers.length < 2)
    return servers.map((each) => `The MCP server ${each.name} is not counted. Run: ${commandFor(each)}`);
  const names = servers.map(({ name }) => name).join(", ");
  const command = commandFor(servers.find(isUsers) ?? servers[0]!, "NAME");
  return [`These MCP servers are not counted: ${names}. For each, run: ${command}`];
}

function noteOn(server: McpServer & ServerState): string[] {
  const { name, launch, reader, file } = server;
  if (!launch) {
    return [
      `The MCP server ${name} is not counted: its entry in ${relative(reader.root, file)} has no command or url.`,
    ];
  }
  switch (server.state) {
    case "unusable":
      return [`The MCP server ${name} is not counted: ${server.cause}.`];
    case "stale":
      return [`The capture of the MCP server ${name} is out of date: ${server.cause}. Run: ${commandFor(server)}`];
    case "borrowed":
      return [`The MCP server ${name} is counted as ${server.cause} starts it, and its entry here differs.`];
    default:
      return [];
  }
}

function isUsers({ reader, file }: McpServer): boolean {
  return reader.host !== undefined || relative(reader.root, file).startsWith("../");
}

function commandFor(server: McpServer, name = server.name): string {
  return `context-budget capture ${isUsers(server) ? "--user " : ""}--mcp ${shellWord(name)}`;
}
