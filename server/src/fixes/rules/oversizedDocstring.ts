import { toolHelpUnder, toolsDeclaredIn, type ToolItem } from "../../inventory/agents/tools";
import { nameOf } from "../../files/paths";
import { rootOf } from "../../project/search";
import type { Workspace } from "../../project/workspace";
import { isHeldBack, type Change, type HeldBack } from "../change";
import { helpModule } from "../docstring/helpModule";
import { shortenDocstring } from "../docstring/shortenDocstring";
import type { FixOptions, RuleFixes } from "../fix";

export const oversizedDocstring: RuleFixes = {
  rule: "oversized-docstring",
  *automatic(workspace, { checkedPath, source, span, excess }) {
    const tools = toolsDeclaredIn(workspace, checkedPath);
    const item = tools.find(
      ({ tool }) => tool.source.path === source.path && tool.docstring?.span.start === span.start,
    )!;
    // Two classes may each have a tool of one name.
    const namesakes = tools.filter(({ name }) => name === item.name);
    yield {
      id: `docstring ${item.name} ${namesakes.indexOf(item)} ${source.path}`,
      kind: "usual",
      purpose: `Shorten the docstring of ${item.name}`,
      plan: (options) => shortenAndServe(workspace, item, excess!.limit, options),
    };
  },
};

function shortenAndServe(
  workspace: Workspace,
  { tool, size: { tokenizer } }: ToolItem,
  maxLines: number,
  { toolHelp }: FixOptions,
): Change | HeldBack {
  const exists = (path: string): boolean => workspace.exists(path);
  const change = shortenDocstring(tool, { maxLines, tokenizer, reader: workspace, exists });
  const root = rootOf(workspace, tool.source.path);
  const { isTool, readsHelpFiles } = toolHelpUnder(workspace, root);
  if (isHeldBack(change) || readsHelpFiles || toolHelp === "assume") return change;
  if (toolHelp === "require") {
    const cause = isTool
      ? "Your tool_help reads no help files"
      : "The workspace has no tool_help that reads help files";
    return { heldBack: `${cause}, so the pointer would not lead to the text. To write one, add --create-tool-help.` };
  }
  const module = helpModule(tool, { root, exists, hasOwnToolHelp: isTool });
  if (isHeldBack(module)) return module;
  const cost = module.descriptor ? tokenizer.count(JSON.stringify(module.descriptor)) : 0;
  return {
    ...change,
    title: `${change.title} and create ${nameOf(module.write.path)}`,
    savedTokens: change.savedTokens - cost,
    writes: [...change.writes, module.write],
    notes: [...change.notes, module.note],
    toReview: module.write.path,
  };
}
