import { isDeepStrictEqual } from "node:util";
import { dirname, extname } from "pathe";
import { isToolLanguage, loadParserFor, mayDeclareTools, readTools } from "../documents/tools/readTools";
import type { Tool } from "../documents/tools/tool";
import { findToolHelp } from "../documents/tools/toolHelp";
import { Size } from "../text/size";
import { filesUnder, rootOf } from "../workspace/search";
import { settingsFor } from "../workspace/settings";
import { query, type Workspace } from "../workspace/workspace";
import type { Item } from "./item";

export interface ToolItem extends Item {
  tool: Tool;
}

/** Larger source files are generated or bundled, and parsing one takes seconds. */
export const MAX_CODE_CHARS = 1024 * 1024;

/** Whether the parser for a file has loaded. Ask inside `Workspace.settle`, which waits for it. */
export function canParse(workspace: Workspace, path: string): boolean {
  return workspace.isLoaded(extname(path), () => loadParserFor(path));
}

/** The tools that a file declares. One may be a function of another file that this one registers. */
export const toolsDeclaredIn = query((workspace, path): ToolItem[] => {
  const source = isToolLanguage(path) ? workspace.read(path) : undefined;
  if (!source || source.text.length > MAX_CODE_CHARS || !mayDeclareTools(path, source.text)) return NONE;
  if (!canParse(workspace, path)) return NONE;
  return readTools(source, workspace).map((tool) => ({
    kind: "tool",
    name: tool.name,
    load: "always",
    source: tool.source,
    span: { start: tool.offset, end: tool.span.end },
    size: new Size(JSON.stringify(tool.descriptor), settingsFor(workspace, path).tokenizer),
    lines: tool.docstring?.lines ?? (/\.pyi?$/i.test(path) ? 0 : null),
    partial: tool.unresolved.length > 0,
    tool,
  }));
});

// One value for every file with no tool, so that an edit to such a file changes nothing downstream.
const NONE: ToolItem[] = [];

/** The tools whose text is in a file. Plain functions are mostly registered beside it or one folder up. */
export const toolsWrittenIn = query((workspace, path): ToolItem[] => {
  if (!isToolLanguage(path)) return NONE;
  const isRoot = dirname(path) === rootOf(workspace, path);
  const folders = isRoot ? [dirname(path)] : [dirname(path), dirname(dirname(path))];
  const registered = /\.py$/i.test(path) ? folders.flatMap((folder) => registeredFrom(workspace, folder)) : [];
  return distinct([...toolsDeclaredIn(workspace, path), ...registered]).filter(({ source }) => source.path === path);
});

const registeredFrom = query((workspace, folder): ToolItem[] =>
  workspace
    .entriesOf(folder)
    .filter(({ name }) => /\.py$/i.test(name))
    .flatMap(({ path }) => toolsDeclaredIn(workspace, path).filter(({ source }) => source.path !== path)),
);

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
  const source = /\.py$/i.test(path) ? workspace.read(path) : undefined;
  return source?.text.includes("tool_help") && canParse(workspace, path) ? findToolHelp(source) : undefined;
}, isDeepStrictEqual);

const codeUnder = query(
  (workspace, folder): string[] => filesUnder(workspace, folder).filter(isToolLanguage),
  isDeepStrictEqual,
);

/** How much of a tool's size its description takes. The rest is its name and schema. */
export function descriptionTokens({ tool, size }: ToolItem): number {
  return size.tokens - size.tokenizer.count(JSON.stringify({ ...tool.descriptor, description: undefined }));
}
