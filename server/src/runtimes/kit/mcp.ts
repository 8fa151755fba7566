import { asObject, mapValues } from "../../../../shared/src/objects";
import type { ServerTool } from "../../documents/captureFile";
import { textIn } from "../../documents/card";
import { globMatcher } from "../../text/globs";
import type { Framing, Launch, OfferingServer, SentTool, Tokens, Values } from "../runtime";
import { stringsIn } from "./instructions";

/** Of JSON Schema. */
export const COMBINATORS = ["anyOf", "oneOf", "allOf"];

/** An entry in the form that most runtimes share. Nothing if it names neither a program nor an address. */
export function usualLaunch({ command, args, env, cwd, url, headers, type }: Values): Launch | undefined {
  if (typeof command === "string" && command) {
    const words = [args].flat().flatMap((word) => textIn(word) ?? []);
    return { command: [command, ...words], env: textsIn(env), cwd: textIn(cwd) };
  }
  return typeof url === "string" && url ? { url, headers: textsIn(headers), isSse: type === "sse" } : undefined;
}

/** A mapping, with each value as text. */
export function textsIn(mapping: unknown, change = (text: string) => text): Record<string, string> {
  return mapValues(asObject(mapping), (value) => change(textIn(value) ?? ""));
}

/** The launch with `change` made to each of its values. */
export function mapLaunch(launch: Launch, change: (text: string) => string): Launch {
  return "url" in launch
    ? { ...launch, url: change(launch.url), headers: textsIn(launch.headers, change) }
    : { command: launch.command.map(change), env: textsIn(launch.env, change), cwd: launch.cwd && change(launch.cwd) };
}

/** Those in `included`, if that is a list, and not in `excluded`. */
export function chosenTools(tools: readonly ServerTool[], included: unknown, excluded?: unknown): ServerTool[] {
  const isIn = (list: unknown, name: string): boolean => stringsIn(list).some((each) => matchesName(name, each));
  return tools.filter(({ name }) => (!Array.isArray(included) || isIn(included, name)) && !isIn(excluded, name));
}

/** `*` stands for any characters. */
export function matchesName(name: string, pattern: string): boolean {
  return pattern !== "" && globMatcher(pattern, { bash: true, nonegate: true })(name);
}

/** As Chat Completions takes a tool. */
export function asFunction(name: string, tool: ServerTool): SentTool {
  const { description = "", parameters } = tool;
  const descriptor = { name, description, parameters: { properties: {}, ...parameters } };
  return { tool, name, load: "always", json: { type: "function", function: descriptor } };
}

/** The tools that a runtime adds once a server offers resources. */
export function resourceTools(servers: readonly OfferingServer[], fixed: Tokens): Framing | false {
  return servers.some(({ resources }) => resources) && { name: "Tools for MCP resources", fixed };
}
