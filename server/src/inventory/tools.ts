import { isDeepStrictEqual } from "node:util";
import { extname } from "node:path";
import { isPythonPath, isToolLanguage, loadParserFor, mayDeclareTools, readTools } from "../code/readTools";
import type { Tool } from "../code/tool";
import { findToolHelp } from "../code/toolHelp";
import { Size } from "../text/size";
import { dirname, selfAndAncestors } from "../workspace/paths";
import { filesUnder, rootOf } from "../workspace/search";
import { settingsFor } from "../workspace/settings";
import { query, type Workspace } from "../workspace/workspace";
import type { Item } from "./item";

export interface ToolItem extends Item {
  tool: Tool;
}

export function isToolItem(item: Item): item is ToolItem {
  return item.kind === "tool";
}

/** Larger source files are generated or bundled, and parsing one takes seconds. */
export const MAX_CODE_CHARS = 1024 * 1024;

/** Whether the parser for a file has loaded. Ask inside `Workspace.settle`, which waits for it. */
export function canParse(workspace: Workspace, path: string): boolean {
  return workspace.isLoaded(extname(path), () => loadParserFor(path));
}

interface CodeSigns {
  /** Why it cannot be read. */
  problem?: string;
  mayDeclare: boolean;
  /** It may declare a tool, but is too large to parse. */
  isTooLarge: boolean;
  namesToolHelp: boolean;
}

/** What a glance at a source file tells. Most files go no further, so their text is never kept. */
export const codeAt = query((workspace, path): CodeSigns => {
  const { text = "", problem } = workspace.glanceAt(path);
  const [hasSigns, fits] = [mayDeclareTools(path, text), text.length <= MAX_CODE_CHARS];
  return { problem, mayDeclare: hasSigns && fits, isTooLarge: hasSigns && !fits, namesToolHelp: fits && text.includes("tool_help") };
}, isDeepStrictEqual);

/** The tools that a file declares. One may be a function of another file that this one registers. */
export const toolsDeclaredIn = query((workspace, path): ToolItem[] => {
  const source = isToolLanguage(path) && codeAt(workspace, path).mayDeclare && workspace.read(path);
  if (!source || !canParse(workspace, path)) return NONE;
  return readTools(source, workspace).map((tool) => ({
    kind: "tool",
    name: tool.name,
    load: "always",
    source: tool.source,
    span: { start: tool.offset, end: tool.span.end },
    size: new Size(JSON.stringify(tool.descriptor), settingsFor(workspace, path).tokenizer),
    lines: tool.docstring?.lines ?? (isPythonPath(path) ? 0 : null),
    partial: tool.unresolved.length > 0,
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

/** The files that register a module's plain functions as tools. They are looked for beside it and one folder up. */
export function registrarsOf(workspace: Workspace, path: string): string[] {
  if (!isPythonPath(path)) return [];
  return [...selfAndAncestors(dirname(path), rootOf(workspace, path))]
    .slice(0, 2)
    .flatMap((folder) => workspace.entriesOf(folder).map((entry) => entry.path))
    .filter((file) => file !== path && isPythonPath(file))
    .filter((file) => toolsDeclaredIn(workspace, file).some(({ source }) => source.path === path));
}

export const toolsUnder = query((workspace, folder): ToolItem[] =>
  distinct(codeUnder(workspace, folder).flatMap((path) => toolsDeclaredIn(workspace, path))),
);

export function distinct(tools: readonly ToolItem[]): ToolItem[] {
  const keyOf = ({ source, span, name }: ToolItem): string => `${source.path}:${span.start}:${name}`;
  return [...new Map(tools.toReversed().map((tool) => [keyOf(tool), tool])).values()].reverse();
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

const codeUnder = query(
  (workspace, folder): string[] => filesUnder(workspace, folder).filter(isToolLanguage),
  isDeepStrictEqual,
);

/** How much of a tool's size its description takes. The rest is its name and schema. */
export function descriptionTokens({ tool, size }: ToolItem): number {
  return size.tokens - size.tokenizer.count(JSON.stringify({ ...tool.descriptor, description: undefined }));
}
