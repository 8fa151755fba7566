// One step of a plan, in a workspace that an editor has open.
import { InputError } from "../errors";
import type { Change } from "../fixes/change";
import { versionsOf, type FileVersions } from "../fixes/unifiedDiff";
import { apply, undo } from "../plan/applying";
import { Ledger } from "../plan/ledger";
import { prepareRecipe, type Recipe } from "../plan/recipe";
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

/** Only on disk, since text that comes back must be saved before the file that held it goes. Gives what it left. */
export async function undoStep(workspace: Workspace, root: string, id: string): Promise<string[]> {
  const ledger = new Ledger(workspace, ledgersFolder(), root);
  const entries = ledger.entries.filter((entry) => entry.id === id).reverse();
  const unsaved = entries
    .flatMap(({ edits, reverse, created }) => [
      ...[...edits, reverse ?? []].flat().map(({ file }) => file),
      ...created.map(({ path }) => path),
    ])
    .find((path) => workspace.isUnsaved(path));
  if (unsaved) throw new InputError(`${shortName(workspace, unsaved)} has unsaved text. Save it, and undo again.`);
  const left: string[] = [];
  for (const entry of entries) left.push(...(await undo(workspace, ledger, entry)));
  return left;
}
