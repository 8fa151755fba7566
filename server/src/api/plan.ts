// How to lower the project's bill, and doing it.
import envPaths from "env-paths";
import { groupBy } from "../../../shared/src/collections";
import { canonicalPath } from "../files/paths";
import type { FileVersions } from "../fixes/unifiedDiff";
import { startingFolderOf } from "../inventory/readers/runtimeUse";
import { changeOfEdit } from "../plan/ledger";
import { Planner, type PlanQuestion } from "../plan/planner";
import { readForPlan } from "../plan/sessions";
import { withEdit } from "../plan/settingEdits";
import type { Workspace } from "../project/workspace";
import { withValue } from "../text/dataEdits";
import { SourceText } from "../text/sourceText";
import { layOver } from "./fixes";
import { sessionQuestion, type SessionsAsked } from "./usage";

export { Planner, readForPlan };
export type { PlanQuestion };

/** With no `paths`, the project's sessions are read from the home folder. */
export function planQuestion(workspace: Workspace, choice: SessionsAsked & { isShared?: boolean }): PlanQuestion {
  const root = startingFolderOf(workspace, choice.folder);
  return {
    ...sessionQuestion(workspace, choice),
    // Its settings reach no session that ran above it.
    root,
    projects: workspace.withRealPaths([root]),
    isShared: choice.isShared ?? false,
    ledgers: ledgersFolder(),
  };
}

export function ledgersFolder(): string {
  return canonicalPath(`${envPaths("context-budget", { suffix: "" }).data}/plans`);
}

/**
 * What each file would become under these steps. The workspace is left holding that text, as unsaved. A settings file may
 * hold secrets, so it is shown as if it held only the keys that change.
 */
export function previewOf(workspace: Workspace, planner: Planner, ids: readonly string[]): FileVersions[] {
  const previewed = new Map<string, FileVersions>();
  const edits = ids.flatMap((id) => {
    const { changes, entry } = planner.prepare(id);
    for (const change of changes) layOver(workspace, change, previewed);
    return entry.edits;
  });
  for (const [path, own] of groupBy(edits, ({ file }) => file)) {
    const before = own
      .filter(({ before }) => before !== undefined)
      .reduce((source, edit) => withValue(source, edit.path, edit.before), new SourceText(path, ""));
    const after = own.map((edit) => ({ ...changeOfEdit(edit), file: path })).reduce(withEdit, before);
    previewed.set(path, { path, before: previewed.get(path)!.before && before.text, after: after.text });
  }
  return [...previewed.values()];
}
