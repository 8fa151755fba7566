import { distinctBy } from "../../../shared/src/collections";
import { changesBetween } from "../../../shared/src/changes";
import type { ItemSummary } from "../../../shared/src/items";
import type { Descriptor } from "../code/tool";
import { unlessUnreadable } from "../errors";
import { agentAt } from "../inventory/agents/agents";
import { isPromptInCode } from "../inventory/agents/codeAgents";
import { isToolItem, toolsDeclaredIn } from "../inventory/agents/tools";
import { instructionsAt } from "../inventory/instructions/instructions";
import { portablePath, summaryOf, type Item } from "../inventory/item";
import { shelvedBody } from "../inventory/listings/shelvedFiles";
import { itemsFrom } from "../inventory/measures/fileItems";
import type { Place } from "../inventory/measures/measure";
import { inEach, type Workspace } from "../project/workspace";
import { findingsFrom, findingsOf, findingsOn, findingsSince, inOrder, RULES } from "../rules/findings";
import { idOfFinding, newOrWorse } from "../rules/forgiving";
import type { Finding } from "../rules/rule";
import { countedAhead } from "./countAhead";
import type { EarlierProject, Project } from "./project";

export { isDocumentPath } from "../inventory/measures/fileItems";
export { findingsFrom, findingsOf, findingsOn };
export type { Finding, Place };

export const RULE_SUMMARIES = RULES.map(({ id, summary }) => ({ id, summary }));

/** The same after an edit, and in every checkout. */
export function portableId(workspace: Workspace, finding: Finding): string {
  return idOfFinding(finding, (path) => portablePath(workspace, path));
}

export interface CheckOptions {
  /** Every item's tokens will be asked for, so count them on the way. */
  countsAll?: boolean;
  since?: EarlierProject;
  maxGrowth?: number;
}

/** With `since`, only the findings that are new or worse than then. */
export async function checkProject(
  project: Project,
  { countsAll = false, since, maxGrowth }: CheckOptions = {},
): Promise<Finding[]> {
  const { workspace, targets, files } = project;
  if (since) workspace.options = { ...workspace.options, since: since.commit };
  for await (const path of countedAhead(project, countsAll))
    await workspace.settle(() => findingsFrom(workspace, path));
  // A file that is named also has the findings that the files which load it place there.
  const named = targets.filter((path) => files.includes(path));
  const findings = await workspace.settle(() =>
    inOrder([...findingsOf(workspace, files), ...named.flatMap((path) => findingsOn(workspace, path, false))]),
  );
  if (!since) return findings;

  const fresh = findings.length > 0 ? newOrWorse(findings, await checkProject(since), since.renames) : [];
  if (maxGrowth === undefined) return fresh;
  // Accounts bring the planner, which would slow the start of every check.
  const { standingAccounts } = await import("./accounts");
  const changes = changesBetween(await standingAccounts(since), await standingAccounts(project));
  const comparison = { workspace, earlierFiles: since.workspace, changes, ref: since.ref, maxGrowth };
  return inOrder([...fresh, ...findingsSince(comparison)]);
}

export interface CheckedItem extends ItemSummary {
  framework?: string;
  descriptor?: Descriptor;
  unresolved?: string[];
}

/** Each file's own figures. A file that several others bring in is one item for each way in which it loads. */
export function itemsOfProject({ workspace, files }: Project): Promise<CheckedItem[]> {
  return workspace.settle(() => {
    const keyOf = (item: Item): string => {
      const name = item.kind === "tool" || isPromptInCode(item) ? item.name : "";
      return [item.kind, workspace.realPath(item.source.path), item.span.start, item.load, name].join("\0");
    };
    return distinctBy(inEach(workspace, files, itemsFrom), keyOf).map((item) => {
      const ofTool = isToolItem(item) && { framework: item.tool.framework, descriptor: item.tool.descriptor };
      return { ...summaryOf(workspace, item), ...ofTool, ...(item.partial && { unresolved: item.unresolved }) };
    });
  });
}

/** How much was checked. Commands and subagents count as instructions. */
export function countChecked({ workspace, files }: Project): Record<"skills" | "instructions" | "tools", number> {
  const counts = { skills: 0, instructions: 0, tools: 0 };
  for (const path of files) {
    unlessUnreadable(() => {
      const body = shelvedBody(workspace, path);
      if (body?.kind === "skill-body") counts.skills++;
      else if (body ?? agentAt(workspace, path) ?? instructionsAt(workspace, path)[0]) counts.instructions++;
      counts.tools += toolsDeclaredIn(workspace, path).length;
    });
  }
  return counts;
}
