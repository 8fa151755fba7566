import type { Tool } from "../../code/tool";
import { InputError } from "../../errors";
import { nameOf, relative } from "../../files/paths";
import { toolsByName } from "../../inventory/agents/agents";
import { placeOf, toolHelpUnder, toolsDeclaredIn, type ToolItem } from "../../inventory/agents/tools";
import { docstringMeasures } from "../../inventory/measures/toolMeasures";
import { rootOf } from "../../project/search";
import { query, type Workspace } from "../../project/workspace";
import type { Change } from "../change";
import { helpModule } from "../docstring/helpModule";
import { helpPathOf, pointerOf, shortenDocstrings } from "../docstring/shortenDocstring";
import type { FixOptions, RuleFixes } from "../fix";

export const oversizedDocstring: RuleFixes = {
  *automatic(workspace, { checkedPath, source, excess }) {
    const { tool } = excess!.item as ToolItem;
    // Two classes may each have a tool of one name.
    const namesakes = toolsDeclaredIn(workspace, checkedPath).filter(({ name }) => name === tool.name);
    yield {
      id: `docstring ${tool.name} ${namesakes.findIndex((each) => each.tool === tool)} ${source.path}`,
      kind: "usual",
      purpose: `Shorten the docstring of ${tool.name}`,
      batch: titleOfBatch,
      plan: (options) => served(workspace, tool, shortenerIn(workspace, checkedPath)(tool), options),
    };
  },
};

const titleOfBatch = (count: number): string => `Shorten ${count} docstrings`;

const shortenerIn = query((workspace, path) => {
  const over = docstringMeasures(workspace, path).filter(({ isOver }) => isOver);
  const tools = over.map(({ item }) => (item as ToolItem).tool);
  return shortenDocstrings(tools, over[0]!.limit, workspace);
});

/** The pointer must lead to this tool's text. */
function served(workspace: Workspace, tool: Tool, change: Change, { toolHelp }: FixOptions): Change {
  const root = rootOf(workspace, tool.source.path);
  const { isTool, readsHelpFiles } = toolHelpUnder(workspace, root);
  const namesake = toolsByName(workspace, root)
    .get(tool.name)
    ?.find(
      ({ tool: other }) =>
        placeOf(other) !== placeOf(tool) &&
        other.docstring?.text.includes(pointerOf(tool)) &&
        !workspace.read(helpPathOf(other))?.text.includes(tool.docstring!.text),
    );
  if (namesake) {
    const where = relative(root, namesake.source.path);
    throw new InputError(
      `tool_help('${tool.name}') already serves the tool of that name in ${where}. Rename one of them.`,
    );
  }
  if (readsHelpFiles || toolHelp === "assume") return change;
  if (toolHelp === "require") {
    const cause = isTool
      ? "Your tool_help reads no help files"
      : "The workspace has no tool_help that reads help files";
    throw new InputError(`${cause}, so the pointer would not lead to the text. To write one, add --create-tool-help.`);
  }
  const module = helpModule(tool, { root, exists: (path) => workspace.exists(path), hasOwnToolHelp: isTool });
  return {
    ...change,
    title: `${change.title} and create ${nameOf(module.write.path)}`,
    writes: [...change.writes, module.write],
    notes: [...change.notes, module.note],
    toReview: module.write.path,
  };
}
