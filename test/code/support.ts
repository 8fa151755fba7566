import assert from "node:assert/strict";
import type { CodeAgent } from "../../server/src/code/agent";
import { mayDeclareAgents, readAgents } from "../../server/src/code/readAgents";
import { loadParserFor, readTools } from "../../server/src/code/readTools";
import type { Tool } from "../../server/src/code/tool";
import { SourceText, type SourceReader } from "../../server/src/text/sourceText";

export const ROOT = "/project";

export async function loadParsers(): Promise<void> {
  await loadParserFor("a.py");
  await loadParserFor("a.ts");
}

/** By path below `ROOT`. */
export function readerOf(files: Record<string, string>): SourceReader {
  const paths = Object.entries(files).map(([name, text]) => new SourceText(`${ROOT}/${name}`, text));
  return { read: (path) => paths.find((source) => source.path === path) };
}

/** The tools that the first of `files` declares. */
export function toolsIn(files: Record<string, string>): Tool[] {
  const reader = readerOf(files);
  return readTools(reader.read(`${ROOT}/${Object.keys(files)[0]}`)!, reader);
}

export function onlyTool(files: Record<string, string>): Tool {
  const tools = toolsIn(files);
  assert.equal(tools.length, 1);
  return tools[0]!;
}

export function namesIn(files: Record<string, string>): string[] {
  return toolsIn(files).map(({ name }) => name);
}

export function propertiesOf({ descriptor }: Tool): Record<string, unknown> {
  return descriptor.parameters.properties as Record<string, unknown>;
}

/** The agents that the first of `files` makes. */
export function agentsIn(files: Record<string, string>): CodeAgent[] {
  const reader = readerOf(files);
  const source = reader.read(`${ROOT}/${Object.keys(files)[0]}`)!;
  assert.ok(mayDeclareAgents(source.text), "the file would not be parsed");
  return readAgents(source, reader);
}

/** Each as "name: prompt", with a + where that is a lower bound. */
export function promptsIn(files: Record<string, string>): string[] {
  return agentsIn(files).map(
    ({ name, prompt }) => `${name}: ${prompt?.text ?? "?"}${prompt?.unresolved.length ? "+" : ""}`,
  );
}
