import { setTimeout } from "node:timers/promises";
import { InputError } from "../errors";
import { editedSource, type Change } from "../fixes/change";
import type { Workspace } from "../project/workspace";
import type { SourceText } from "../text/sourceText";
import { isAsOnDisk, objectionTo, shortName } from "./checks";
import { Writer } from "./writer";

/** An editor, which makes the edits to a change's source in its own copy of that file. */
export interface Editor {
  /** Whether it has that very version open. Undefined if it has not opened the file. */
  shows(source: SourceText): boolean | undefined;
  /** Rejects if it is not known whether the edits were made. */
  edit(change: Change): Promise<{ applied: boolean; failureReason?: string }>;
}

/**
 * The one way in which a change is made: check it, put its writes on disk, and only then cut its source.
 * Throws `InputError` if it cannot be made, having taken back what it can. `asked` is as for `objectionTo`.
 */
export async function saveChange(
  workspace: Workspace,
  change: Change,
  asked: readonly string[],
  editor?: Editor,
): Promise<void> {
  const { source, edits, writes, removes = [], moveTo, dropsBom } = change;
  const objection = objectionTo(workspace, change, asked) ?? staleness(workspace, change, editor);
  if (objection) throw new InputError(objection);

  const writer = new Writer(workspace, source);
  const reread = (): void =>
    workspace.changedOnDisk([moveTo ?? [], source.path, ...[...writes, ...removes].map(({ path }) => path)].flat());
  const finish = (): void => writer.finish();
  // The server may be ended while it waits for the editor.
  process.once("exit", finish);
  try {
    for (const write of writes) writer.write(write);
    reread();
    if (moveTo) writer.moveSource(editedSource(change), moveTo);
    else if (dropsBom || (edits.length > 0 && !editor)) writer.replaceSource(editedSource(change));
    else if (edits.length > 0 && editor) await editIn(editor, change, shortName(workspace, source.path));
    for (const file of removes) writer.remove(file);
  } catch (error) {
    if (error instanceof Unconfirmed) throw error;
    const aftermath = writer.takeBack();
    throw error instanceof InputError ? new InputError(`${error.message}. ${aftermath}`) : error;
  } finally {
    process.off("exit", finish);
    finish();
    reread();
  }
}

/** With no answer from the editor, the text may already be gone from the source. */
class Unconfirmed extends InputError {}

const PATIENCE_SECONDS = 30;

/** Other fixes wait their turn behind this one. */
async function silence(): Promise<never> {
  await setTimeout(1000 * PATIENCE_SECONDS, undefined, { ref: false });
  throw new Error(`no answer in ${PATIENCE_SECONDS} seconds`);
}

async function editIn(editor: Editor, change: Change, name: string): Promise<void> {
  const { applied, failureReason } = await Promise.race([editor.edit(change), silence()]).catch((error: Error) => {
    throw new Unconfirmed(`The editor did not confirm the edit to ${name}: ${error.message}. The new files are kept.`);
  });
  if (!applied)
    throw new InputError(`The editor refused the edit to ${name}${failureReason ? `: ${failureReason}` : ""}`);
}

/** No edit in a tab can move a file or drop its BOM, so those changes are made to the saved file. */
function staleness(workspace: Workspace, change: Change, editor?: Editor): string | undefined {
  const { source, edits, moveTo, dropsBom } = change;
  const name = shortName(workspace, source.path);
  const isOnDisk = (): boolean => isAsOnDisk(workspace, source);
  if (moveTo || dropsBom)
    return isOnDisk() ? undefined : `${name} is not as it is on disk. Save it, and try the fix again.`;
  if (edits.length === 0 || (editor?.shows(source) ?? isOnDisk())) return undefined;
  return `${name} has changed since it was read. Try the fix again.`;
}
