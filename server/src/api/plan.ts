// How to lower the project's bill, and doing it.
import envPaths from "env-paths";
import { canonicalPath } from "../files/paths";
import type { FileVersions } from "../fixes/unifiedDiff";
import { startingFolderOf } from "../inventory/readers/runtimeUse";
import { Planner, type PlanQuestion } from "../plan/planner";
import { readForPlan } from "../plan/sessions";
import type { Workspace } from "../project/workspace";
import { layOver } from "./fixes";
import { sessionQuestion, type SessionsAsked } from "./usage";

export { Planner, readForPlan };
export type { PlanQuestion };

/** With no `paths`, the project's sessions are read from the home folder. */
export function planQuestion(workspace: Workspace, choice: SessionsAsked & { isShared?: boolean }): PlanQuestion {
  return {
    ...sessionQuestion(workspace, choice),
    root: startingFolderOf(workspace, choice.folder),
    isShared: choice.isShared ?? false,
    ledgers: ledgersFolder(),
  };
}

export function ledgersFolder(): string {
  return canonicalPath(`${envPaths("context-budget", { suffix: "" }).data}/plans`);
}

/** What each file would become under these steps. The workspace is left holding that text, as unsaved. */
export function previewOf(workspace: Workspace, planner: Planner, ids: readonly string[]): FileVersions[] {
  const previewed = new Map<string, FileVersions>();
  for (const id of ids) for (const change of planner.prepare(id).changes) layOver(workspace, change, previewed);
  return [...previewed.values()];
}
