import { InputError } from "../errors";
import type { AccountSaving } from "../fixes/savings";
import { readerOf, type Reader } from "../inventory/readers/readers";
import type { Workspace } from "../project/workspace";
import { RUNTIMES } from "../runtimes/runtimes";
import { adviceFor } from "./advice";
import { prepare, type Prepared } from "./applying";
import type { SettingEdit } from "./proposal";

/** What it takes to make a step, as plain data, so that one thread can plan it and another make it. */
export interface Recipe {
  id: string;
  root: string;
  /** The ids of the runtimes in use. */
  runtimes: string[];
  byAccount: AccountSaving[];
  /** Absent for advice that is worked out again, as a change to text is. */
  settings?: { title: string; runtime: string; edits: SettingEdit[] };
}

export function readersOf(workspace: Workspace, root: string, runtimes: readonly string[]): Reader[] {
  return RUNTIMES.filter(({ id }) => runtimes.includes(id)).map((runtime) => readerOf(workspace, runtime, root, true));
}

/** A step on the files as they are now. A change to text is worked out again, since those before it may not be made. */
export function prepareRecipe(workspace: Workspace, recipe: Recipe, at = Date.now()): Prepared {
  const { id, root, runtimes, byAccount, settings } = recipe;
  if (settings) {
    const { title, runtime, edits } = settings;
    return prepare(workspace, { id, title, edits, reader: readersOf(workspace, root, [runtime])[0] }, byAccount, at);
  }
  const fresh = adviceFor(workspace, readersOf(workspace, root, runtimes)).find(({ proposal }) => proposal.id === id);
  if (!fresh) throw new InputError(`${id} can no longer be made: its file has changed.`);
  return prepare(workspace, fresh.proposal, fresh.effect.byAccount, at);
}
