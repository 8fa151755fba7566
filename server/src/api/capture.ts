// Running what the user names, to measure what its source cannot tell.
import { groupBy } from "../../../shared/src/collections";
import { asJson, quantity } from "../../../shared/src/format";
import type { CaptureResult, ServerChoice } from "../../../shared/src/capture";
import { describeTotal } from "../../../shared/src/items";
import type { CaptureHost, CapturePlan } from "../capture/plan";
import { describeServer, planServer, serversNamed } from "../capture/server";
import { captureAccountsAt } from "../inventory/accounts/captureAccounts";
import { tokensIn, type Item } from "../inventory/item";
import { mcpDeliveryOf } from "../inventory/servers/mcpItems";
import { mcpProblemsOf, mcpServersOf, stateOf } from "../inventory/servers/mcpServers";
import { readerOf, readersOver, type Reader } from "../inventory/readers/readers";
import { runtimesIn } from "../inventory/readers/runtimeUse";
import { isRuntimeSettingsPath } from "../inventory/readers/settingsFiles";
import type { Change } from "../fixes/change";
import { saveChange } from "../saving/saveChange";
import { SourceText } from "../text/sourceText";
import { RUNTIMES } from "../runtimes/runtimes";
import { dirname } from "../files/paths";
import { filesUnder, rootOf } from "../project/search";
import type { Workspace } from "../project/workspace";

export { planCommand } from "../capture/command";
export type { CaptureHost, CapturePlan };

export interface ServerQuestion {
  name: string;
  /** Any folder of the project. */
  folder: string;
  seconds: number;
  /** The home folder's servers count too. */
  user?: boolean;
}

export function planServerCapture(workspace: Workspace, { name, folder, seconds, user }: ServerQuestion): CapturePlan {
  const root = rootOf(workspace, folder);
  const readers = readersAt(workspace, root, user);
  const problems = new Set(readers.flatMap((reader) => mcpProblemsOf(workspace, reader)));
  const servers = readers.flatMap((reader) => mcpServersOf(workspace, reader));
  return planServer(workspace, serversNamed(name, servers, [...problems]), seconds);
}

/** Each server that the workspace's projects configure, once. */
export function serverChoices(workspace: Workspace): ServerChoice[] {
  return workspace.options.roots.flatMap((folder) => {
    const servers = readersAt(workspace, folder).flatMap((reader) => mcpServersOf(workspace, reader));
    return [...groupBy(servers, ({ name }) => name)].flatMap(([name, named]): ServerChoice | [] => {
      const entries = named.filter(({ launch, isOff }) => launch && !isOff);
      const states = entries.map((server) => stateOf(workspace, server).state);
      const state = states.includes("stale") ? "out of date" : states.includes("current") ? "captured" : "not counted";
      return entries[0] ? { name, folder, state, launch: describeServer(workspace, entries[0])[0]! } : [];
    });
  });
}

/** Every runtime, whether or not the project shows it, and the project's plugins. */
function readersAt(workspace: Workspace, root: string, user = false): Reader[] {
  const plugins = filesUnder(workspace, root)
    .filter(isRuntimeSettingsPath)
    .flatMap((path) => readersOver(workspace, dirname(path)).filter(({ installed }) => installed));
  return [...RUNTIMES.map((runtime) => readerOf(workspace, runtime, root, user)), ...new Set(plugins)];
}

/** Runs the plan and saves what it finds. If it fails, an earlier capture stays as it was. */
export async function runCapture(
  workspace: Workspace,
  plan: CapturePlan,
  host: CaptureHost,
  user = false,
): Promise<CaptureResult> {
  const { path } = plan;
  const { capture, remarks } = await plan.run(host);
  await saveChange(workspace, writing(workspace, path, asJson(capture)), [path]);
  const costs = capture.kind === "mcp" ? serverCosts(workspace, path, user) : commandCosts(workspace, path);
  return { path, costs, remarks };
}

function writing(workspace: Workspace, path: string, text: string): Change {
  const earlier = workspace.read(path);
  const writes = [{ path, text, replaces: earlier?.text }];
  return { source: earlier ?? new SourceText(path, ""), edits: [], writes, title: "Capture", notes: [] };
}

function commandCosts(workspace: Workspace, path: string): string[] {
  return captureAccountsAt(workspace, path).map((account) =>
    describeCost(
      [account.name, account.model].filter(Boolean).join(" on "),
      [...account.standing, ...account.later()],
      account,
    ),
  );
}

function serverCosts(workspace: Workspace, path: string, user: boolean): string[] {
  const root = dirname(dirname(path));
  return readersAt(workspace, root, user)
    .filter(({ installed, runtime }) => installed || user || runtimesIn(workspace, root).includes(runtime))
    .flatMap((reader) => {
      const { byCapture, shared } = mcpDeliveryOf(workspace, reader);
      const items = byCapture.get(path);
      // A lone server brings also what several would share.
      return items ? describeCost(reader.title, byCapture.size > 1 ? items : [...items, ...shared], reader) : [];
    });
}

function describeCost(
  reader: string,
  items: readonly Item[],
  { tokenizer, partial }: { tokenizer: Reader["tokenizer"]; partial?: boolean },
): string {
  const total = (load: Item["load"]): string =>
    describeTotal({
      tokens: tokensIn(items.filter((item) => item.load === load)),
      approximate: tokenizer.approximate,
      partial,
    });
  const tools = quantity(items.filter(({ kind }) => kind === "tool").length, "tool");
  const later = items.some(({ load }) => load === "deferred")
    ? `, and up to ${total("deferred").replace("at least ", "")} once a search finds them`
    : "";
  return `${reader}: ${tools}, ${total("always")} on every call${later} (${tokenizer.name})`;
}
