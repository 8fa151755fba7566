import type { Preamble } from "../../recordings/conversation";
import { asText, valueAt } from "../../recordings/json/values";

/** A provider's hosted tools have no name. */
export function nameOfTool(tool: unknown): string | undefined {
  return asText(valueAt(tool, "name") ?? valueAt(tool, "function", "name"));
}

/** Keeps the tools in `names`, in their original order, and those that have no name to select them by. */
export function selectTools(preamble: Preamble, names: readonly string[]): Preamble {
  const tools = preamble.tools.filter((tool) => {
    const name = nameOfTool(tool);
    return name === undefined || names.includes(name);
  });
  return tools.length === preamble.tools.length ? preamble : { ...preamble, tools };
}

/** What a `tool_selector` returned. Throws if it is not a list of the request's own tools, each at most once. */
export function checkSelection(names: unknown, { tools }: Preamble): string[] {
  if (!Array.isArray(names) || !names.every((name) => typeof name === "string")) {
    throw new Error("it must return an array of tool names");
  }
  const known = new Set(tools.map(nameOfTool));
  for (const name of names) {
    if (!known.delete(name))
      throw new Error(`it may only remove tools, and ${JSON.stringify(name)} is repeated or not in the request`);
  }
  return names;
}
