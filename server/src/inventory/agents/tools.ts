import { isDeepStrictEqual } from "node:util";
import { distinctBy } from "../../../../shared/src/collections";
import { isPythonPath, isToolLanguage, readTools } from "../../code/readTools";
import type { Tool } from "../../code/tool";
import { findToolHelp } from "../../code/toolHelp";
import { Size } from "../../text/size";
import type { Tokenizer } from "../../text/tokenizers";
import { settingsFor } from "../../project/settings";
import { query, type Workspace } from "../../project/workspace";
import { canParse, codeAt, codeNear, codeReaderFor, codeUnder } from "./codeFiles";
import { sharedSize, type Item } from "../item";

export interface ToolItem extends Item {
  tool: Tool;
}

export function isToolItem(item: Item): item is ToolItem {
  return item.kind === "tool";
}

/** The tools that a file declares. One may be a function of another file that this one registers. */
export const toolsDeclaredIn = query((workspace, path): ToolItem[] => {
  const source = isToolLanguage(path) && codeAt(workspace, path).mayHoldTools && workspace.read(path);
  if (!source || !canParse(workspace, path)) return NONE;
  return readTools(source, codeReaderFor(workspace, path)).map((tool) => ({
    kind: "tool",
    name: tool.name,
    load: "always",
    source: tool.source,
    span: { start: tool.offset, end: tool.span.end },
    size: new Size(JSON.stringify(tool.descriptor), settingsFor(workspace, path).tokenizer),
    lines: tool.docstring?.lines ?? (isPythonPath(path) ? 0 : null),
    partial: tool.unresolved.length > 0,
    unresolved: tool.unresolved,
    tool,
  }));
});

// One value for every file with no tool, so that an edit to such a file changes nothing downstream.
const NONE: ToolItem[] = [];

/** The tools whose text is in a file, whichever file declares them. */
export function toolsWrittenIn(workspace: Workspace, path: string): ToolItem[] {
  const declared = [path, ...registrarsOf(workspace, path)].flatMap((file) => toolsDeclaredIn(workspace, file));
  return distinct(declared).filter(({ source }) => source.path === path);
}

/** The files that register a module's plain functions as tools. */
export function registrarsOf(workspace: Workspace, path: string): string[] {
  if (!isPythonPath(path)) return [];
  return codeNear(workspace, path)
    .filter(isPythonPath)
    .filter((file) => toolsDeclaredIn(workspace, file).some(({ source }) => source.path === path));
}

export const toolsUnder = query((workspace, folder): ToolItem[] =>
  distinct(codeUnder(workspace, folder).flatMap((path) => toolsDeclaredIn(workspace, path))),
);

/** A tool as one agent is sent it: in that agent's tokens, and under the item's name. */
export function countedIn(workspace: Workspace, item: ToolItem, tokenizer: Tokenizer): ToolItem {
  const { tool, name, size } = item;
  if (name === tool.name && tokenizer === size.tokenizer) return item;
  return { ...item, size: sharedSize(workspace, JSON.stringify({ ...tool.descriptor, name }), tokenizer) };
}

/** The same for a function that several files register. */
export function placeOf({ source, offset, name }: Tool): string {
  return `${source.path}:${offset}:${name}`;
}

export function distinct(tools: readonly ToolItem[]): ToolItem[] {
  return distinctBy(tools, ({ tool }) => placeOf(tool));
}

/** What the functions named `tool_help` under a folder amount to. */
export const toolHelpUnder = query((workspace, folder) => {
  const found = codeUnder(workspace, folder).flatMap((path) => toolHelpIn(workspace, path) ?? []);
  return { isTool: found.some((each) => each.isTool), readsHelpFiles: found.some((each) => each.readsHelpFiles) };
}, isDeepStrictEqual);

const toolHelpIn = query((workspace, path) => {
  const source = isPythonPath(path) && codeAt(workspace, path).namesToolHelp ? workspace.read(path) : undefined;
  return source && canParse(workspace, path) ? findToolHelp(source) : undefined;
}, isDeepStrictEqual);

/** How much of a tool's size its description takes. The rest is its name and schema. */
export function descriptionTokens({ tool, size }: ToolItem): number {
  return size.tokens - size.tokenizer.count(JSON.stringify({ ...tool.descriptor, description: undefined }));
}
