import { groupBy } from "../../../shared/src/collections";
import { sameSettings, settingAt } from "../../../shared/src/settingsTree";
import { InputError } from "../errors";
import type { Change } from "../fixes/change";
import { valuesIn } from "../inventory/readers/settingsFiles";
import type { Workspace } from "../project/workspace";
import { shortName } from "../saving/checks";
import { saveChange } from "../saving/saveChange";
import { withValue } from "../text/dataEdits";
import { parseValues } from "../text/dataFiles";
import { SourceText } from "../text/sourceText";
import { isEmpty, isInForce, restoredText } from "./applying";
import { changeOfEdit, type Ledger, type LedgerEntry } from "./ledger";
import { nearestStep } from "./proposal";
import { changeTo, changing, isMade } from "./settingEdits";

export interface Undone {
  title: string;
  /** What could not be taken back, a sentence each. */
  left: string[];
}

/** The named steps, or else all, the latest first. */
export async function* undoSteps(workspace: Workspace, ledger: Ledger, ids: readonly string[]): AsyncGenerator<Undone> {
  const recorded = ledger.entries;
  const unknown = ids.find((id) => !recorded.some((entry) => entry.id === id));
  if (unknown) throw new InputError(`No step ${unknown} was applied here.${nearestStep(unknown, recorded)}`);
  const entries = recorded.filter(({ id }) => ids.length === 0 || ids.includes(id)).reverse();
  // Text that comes back must be saved before the file that held it goes.
  const unsaved = entries.flatMap(filesOf).find((path) => workspace.isUnsaved(path));
  if (unsaved) throw new InputError(`${shortName(workspace, unsaved)} has unsaved text. Save it, and undo again.`);
  for (const entry of entries) {
    // A step is recorded before it is made, which may then have failed.
    const wasMade = isInForce(workspace, entry);
    const left = await undo(workspace, ledger, entry);
    if (wasMade || left.length > 0) yield { title: entry.title, left };
  }
}

function filesOf({ edits, reverse, created }: LedgerEntry): string[] {
  return [...[...edits, reverse ?? []].flat().map(({ file }) => file), ...created.map(({ path }) => path)];
}

/** Takes back our values alone. Gives what it left, a sentence each. */
async function undo(workspace: Workspace, ledger: Ledger, entry: LedgerEntry): Promise<string[]> {
  const { title, edits, reverse, created } = entry;
  const left = edits
    .filter((edit) => edit.entry === undefined && !isMade(valuesIn(workspace, edit.file), changeOfEdit(edit)))
    .filter(({ file, path, before }) => !sameSettings(settingAt(valuesIn(workspace, file), path), before))
    .map(({ path }) => `${path.join(".")} is left, since it has been changed since.`);
  const changes = [...groupBy(edits, ({ file }) => file)]
    .filter(([file]) => workspace.exists(file))
    .map(([file, own]): Change => {
      const after = changing(workspace, file, (source) => own.reduceRight(without, source));
      const isOursAlone =
        /^\s*(?:\{\s*\})?\s*$/.test(after.text) &&
        ledger.entries.some((each) => each.created.some(({ path }) => path === file));
      const change = changeTo(workspace, after, title);
      return isOursAlone ? { ...change, edits: [], removes: [{ path: file, text: change.source.text }] } : change;
    });
  if (reverse) {
    const restored = restoredText(workspace, reverse);
    if (restored === false)
      left.push(
        `${shortName(workspace, reverse.file)} is left, since it has been changed there since. No text is lost.`,
      );
    else changes.push({ ...changeTo(workspace, new SourceText(reverse.file, restored), title), removes: created });
  }
  for (const change of changes) await saveChange(workspace, change, [change.source.path]);
  // A file that this step made goes with the last step that edits it.
  const inheriting = (heir: LedgerEntry): LedgerEntry => ({
    ...heir,
    created: [...heir.created, ...created.filter(({ path }) => heir.edits.some(({ file }) => file === path))],
  });
  await ledger.save(ledger.entries.filter(({ id, at }) => id !== entry.id || at !== entry.at).map(inheriting));
  return left;
}

/** With each list or mapping that only our value filled. */
function without(source: SourceText, edit: LedgerEntry["edits"][number]): SourceText {
  const { values } = parseValues(source);
  if (!isMade(values, changeOfEdit(edit))) return source;
  const present = settingAt(values, edit.path);
  let rest =
    edit.entry === undefined ? edit.before : (present as unknown[]).filter((each) => !sameSettings(each, edit.entry));
  let path = edit.path;
  if (edit.entry !== undefined && isEmpty(rest) && path.length > edit.keeps) rest = undefined;
  const isOnlyChild = (): boolean => Object.keys(settingAt(values, path.slice(0, -1)) as object).length === 1;
  while (rest === undefined && path.length > edit.keeps + 1 && isOnlyChild()) path = path.slice(0, -1);
  return withValue(source, path, rest);
}
