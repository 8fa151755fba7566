// Making one step of a plan in an editor, and taking steps back.
import type { Change } from "../fixes/change";
import { versionsOf, type FileVersions } from "../fixes/unifiedDiff";
import { startingFolderOf } from "../inventory/readers/runtimeUse";
import { apply } from "../plan/applying";
import { Ledger } from "../plan/ledger";
import { prepareRecipe, type Recipe } from "../plan/recipe";
import { undoSteps, type Undone } from "../plan/undoing";
import type { Workspace } from "../project/workspace";
import { shortName } from "../saving/checks";
import type { Editor } from "../saving/saveChange";
import { ledgersFolder } from "./plan";

export type { Recipe };

/** The step's own file first. */
export function versionsAfter(workspace: Workspace, recipe: Recipe): FileVersions[] {
  const { changes } = prepareRecipe(workspace, recipe);
  return changes.toReversed().flatMap((change) => versionsOf(workspace, change));
}

/** On disk, where the runtime reads it, but a file with unsaved text is changed in its tab. Gives what to tell the user. */
export async function applyStep(workspace: Workspace, recipe: Recipe, editor: Editor): Promise<string[]> {
  const prepared = prepareRecipe(workspace, recipe);
  const inTabs = prepared.changes.filter(({ source }) => workspace.isUnsaved(source.path));
  const editorFor = (change: Change): Editor | undefined => (inTabs.includes(change) ? editor : undefined);
  await apply(workspace, new Ledger(workspace, ledgersFolder(), recipe.root), prepared, editorFor);
  return [
    ...inTabs.map(
      ({ source }) => `${shortName(workspace, source.path)} has unsaved text. Save it for the step to act.`,
    ),
    ...prepared.changes.flatMap(({ notes }) => notes),
  ];
}

/** Of the project that `folder` is in. It makes no plan, so a fault in a file that it does not change is no obstacle. */
export function undoIn(workspace: Workspace, folder: string, ids: readonly string[]): AsyncGenerator<Undone> {
  return undoSteps(workspace, new Ledger(workspace, ledgersFolder(), startingFolderOf(workspace, folder)), ids);
}
