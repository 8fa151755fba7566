import { createHash } from "node:crypto";
import { InputError } from "../../api/errors";
import { dirname, nameOf } from "../../api/files";
import { isHeldBack, plannedFixesAt, type Change, type Cursor } from "../../api/fixes";
import { pathOf } from "../locations";
import type { Session } from "../session";

/** A command's argument. It names a fix and carries no text: the change is worked out again when it is chosen. */
export interface ChosenFix {
  uri: string;
  selection: Cursor["selection"];
  id: string;
  /** Of the text for which the fix was offered. */
  digest: string;
}

export function digestOf({ text }: Cursor["source"]): string {
  return createHash("sha256").update(text).digest("base64url");
}

/** The change of a chosen fix, given the disk as it is now, and the file that it was chosen in. Throws `InputError`. */
export async function changeFor(
  { workspace }: Session,
  chosen: ChosenFix | undefined,
): Promise<{ change: Change; path: string }> {
  const path = typeof chosen?.uri === "string" ? pathOf(chosen.uri) : undefined;
  if (!chosen || path === undefined) throw new InputError("This command runs from a code action.");
  // Not every editor reports changes on disk, and none reports them at once.
  workspace.changedOnDisk([dirname(path)]);
  const change = await workspace.settle(() => {
    const source = workspace.read(path);
    if (!source || digestOf(source) !== chosen.digest) return undefined;
    const cursor = { source, selection: chosen.selection, isAsked: true, wantsWholeFile: true };
    return plannedFixesAt(workspace, cursor, ({ id }) => id === chosen.id)[0]?.change;
  });
  if (!change) throw new InputError(`${nameOf(path)} has changed since that fix was offered. Choose it again.`);
  if (isHeldBack(change)) throw new InputError(change.heldBack);
  return { change, path };
}
