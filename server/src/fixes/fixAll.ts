import { isDocumentPath } from "../inventory/fileItems";
import { isToolLanguage } from "../code/readTools";
import { causeOf } from "../errors";
import { findingsOf, findingsOn } from "../rules/findings";
import type { Finding } from "../rules/rule";
import { rootOf } from "../workspace/search";
import type { Workspace } from "../workspace/workspace";
import { isHeldBack, type Change, type FixResult } from "./change";
import { remedyFor, type Remedy } from "./remedies";

export interface FixAllOptions {
  createToolHelp: boolean;
  /** Makes the change so that the workspace sees it, or throws with the reason. */
  apply(change: Change): void;
}

export interface Outcome {
  finding: Finding;
  purpose: string;
  result: FixResult;
}

/** Tries each finding's remedy once. A file is read again after every change, so that no two changes overlap. */
export async function* fixAll(
  workspace: Workspace,
  files: readonly string[],
  options: FixAllOptions,
): AsyncGenerator<Outcome> {
  const tried = new Set<string>();
  /** A help module that is only previewed, or is in an ignored folder, is not found by a search. */
  const rootsWithHelp = new Set<string>();
  const nextIn = (path: string): { finding: Finding; remedy: Remedy } | undefined => {
    for (const finding of findingsToFix(workspace, path)) {
      const remedy = remedyFor(workspace, finding);
      if (remedy && !tried.has(remedy.id)) return { finding, remedy };
    }
    return undefined;
  };

  for (const path of files) {
    for (let next; (next = await workspace.settle(() => nextIn(path)));) {
      const { finding, remedy } = next;
      tried.add(remedy.id);
      const root = rootOf(workspace, finding.source.path);
      const toolHelp = rootsWithHelp.has(root) ? "assume" : options.createToolHelp ? "create" : "require";
      let result: FixResult;
      try {
        result = await workspace.settle(() => remedy.make(toolHelp));
        if (!isHeldBack(result)) options.apply(result);
        if (!isHeldBack(result) && finding.rule === "oversized-docstring") rootsWithHelp.add(root);
      } catch (error) {
        result = { heldBack: causeOf(error) };
      }
      yield { finding, purpose: remedy.purpose, result };
    }
  }
}

/** A reference that is named by itself has no findings of its own, only those of the skills that list it. */
export function findingsToFix(workspace: Workspace, path: string): Finding[] {
  const hasOwn = isToolLanguage(path) || isDocumentPath(workspace, path);
  return hasOwn ? findingsOf(workspace, [path]) : findingsOn(workspace, path);
}
