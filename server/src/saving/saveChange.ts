import { randomUUID } from "node:crypto";
import { dirname } from "pathe";
import { causeOf, InputError } from "../errors";
import type { Change } from "../fixes/change";
import { childPath } from "../workspace/paths";
import type { Workspace } from "../workspace/workspace";
import { isAsOnDisk, shortName } from "./checks";
import { writeDurably } from "./durably";
import { aftermath, writeNewFiles } from "./writer";

/** Writes the new files, then replaces the source in one step. On any failure it takes all back and throws. */
export function saveChange(workspace: Workspace, change: Change): void {
  const { path } = change.source;
  const takeBack = writeNewFiles(workspace, change);
  try {
    if (change.edits.length > 0) replaceSource(workspace, change);
  } catch (error) {
    throw new InputError(
      `Cannot write ${shortName(workspace, path)}: ${causeOf(error)}. ${aftermath(workspace, takeBack())}`,
    );
  } finally {
    workspace.changedOnDisk([path]);
  }
}

/** It is the link's target that is replaced, with its owner and mode, so that a symbolic link stays one. */
function replaceSource(workspace: Workspace, { source, edits }: Change): void {
  const disk = workspace.fileSystem;
  const target = workspace.realPath(source.path);
  // A rename would get round a file's being read-only.
  disk.accessSync(target, disk.constants.W_OK);
  const { mode, uid, gid } = disk.statSync(target);
  const temporary = childPath(dirname(target), `.context-budget-${randomUUID()}.tmp`);
  const descriptor = disk.openSync(temporary, "wx", 0o600);
  try {
    writeDurably(disk, descriptor, Buffer.from(source.withEdits(edits).raw));
    try {
      disk.chownSync(temporary, uid, gid);
    } catch {
      // Only root may give a file away.
    }
    disk.chmodSync(temporary, mode & 0o7777);
    if (!isAsOnDisk(workspace, source)) throw new Error("it has changed since it was read");
    disk.renameSync(temporary, target);
  } catch (error) {
    disk.rmSync(temporary, { force: true });
    throw error;
  }
}
