import { skillAt } from "../inventory/skills";
import { toolHelpUnder, toolsDeclaredIn, type ToolItem } from "../inventory/tools";
import { isMarkdownPath } from "../documents/markdown/parse";
import type { Finding } from "../rules/rule";
import { nameOf } from "../workspace/paths";
import { rootOf } from "../workspace/search";
import { query, type Workspace } from "../workspace/workspace";
import { isHeldBack, type FixResult } from "./change";
import { helpModule } from "./docstring/helpModule";
import { shortenDocstring } from "./docstring/shortenDocstring";
import { fitToBudget } from "./move/fitToBudget";
import { originAt } from "./move/origin";
import { quoteDescription } from "./quoteDescription";
import { remedyKindOf } from "./remedyKind";

/** The usual fix for a finding: the one that `fix` makes, and that an editor prefers. */
export interface Remedy {
  /** The same for every finding that it mends, and after other fixes to the file. */
  id: string;
  /** What it would do, for where it is held back. */
  purpose: string;
  make(toolHelp: ToolHelpPolicy): FixResult;
}

/** What to do where nothing serves a shortened docstring's help file. `assume` that something does. */
export type ToolHelpPolicy = "require" | "create" | "assume";

export function remedyFor(workspace: Workspace, finding: Finding): Remedy | undefined {
  const { rule, checkedPath, source, span, echo, excess } = finding;
  const kind = remedyKindOf(workspace, finding);
  if (kind === "fit") {
    const { path } = source.path === checkedPath && echo ? echo.source : source;
    const purpose = rule === "oversized-reference" ? `Split ${nameOf(path)}` : "Move sections to lazy references";
    return { id: `fit ${path}`, purpose, make: () => fitAt(workspace, path) };
  }
  if (kind === "shorten") {
    const item = toolsDeclaredIn(workspace, checkedPath).find(
      ({ tool }) => tool.source.path === source.path && tool.docstring?.span.start === span.start,
    )!;
    // Two classes may each have a tool of one name.
    const namesakes = toolsDeclaredIn(workspace, checkedPath).filter(({ name }) => name === item.name);
    return {
      id: `docstring ${item.name} ${namesakes.indexOf(item)} ${source.path}`,
      purpose: `Shorten the docstring of ${item.name}`,
      make: (toolHelp) => fixDocstring(workspace, item, excess!.limit, toolHelp),
    };
  }
  const skill = kind === "quote" && skillAt(workspace, checkedPath);
  if (!skill) return undefined;
  return { id: `quote ${checkedPath}`, purpose: "Put the description in quotes", make: () => quoteDescription(skill) };
}

const fitAt = query((workspace, path): FixResult => {
  const origin = originAt(workspace, path);
  if (origin) return fitToBudget(origin);
  if (isMarkdownPath(path)) return { heldBack: `A fix writes only inside the workspace, and ${path} is outside it.` };
  return { heldBack: `${nameOf(path)} is not Markdown. Shorten it by hand, or set static_context_mode to lazy.` };
});

function fixDocstring(
  workspace: Workspace,
  { tool, size }: ToolItem,
  maxLines: number,
  policy: ToolHelpPolicy,
): FixResult {
  const exists = (path: string): boolean => workspace.exists(path);
  const change = shortenDocstring(tool, { maxLines, tokenizer: size.tokenizer, reader: workspace, exists });
  const root = rootOf(workspace, tool.source.path);
  const { isTool, readsHelpFiles } = toolHelpUnder(workspace, root);
  if (isHeldBack(change) || readsHelpFiles || policy === "assume") return change;
  if (policy === "require") {
    const cause = isTool
      ? "Your tool_help reads no help files"
      : "The workspace has no tool_help that reads help files";
    return { heldBack: `${cause}, so the pointer would not lead to the text. To write one, add --create-tool-help.` };
  }
  const module = helpModule(tool, { root, exists, hasOwnToolHelp: isTool });
  if ("heldBack" in module) return module;
  return {
    ...change,
    title: `${change.title} and create ${nameOf(module.write.path)}`,
    writes: [...change.writes, module.write],
    notes: [...change.notes, module.note],
  };
}
