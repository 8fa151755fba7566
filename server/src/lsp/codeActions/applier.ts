import type { TextDocument } from "vscode-languageserver-textdocument";
import { causeOf, InputError } from "../../errors";
import type { Change } from "../../fixes/change";
import { isAsOnDisk, shortName } from "../../saving/checks";
import { aftermath, writeNewFiles } from "../../saving/newFiles";
import type { Session } from "../session";
import { documentOf, workspaceEditOf } from "./workspaceEdit";

/**
 * Writes a change's new files to disk, then asks the editor to edit the source. One edit that did both would leave the
 * new file empty on disk until it is saved, and Undo would delete it.
 */
export class Applier {
  /** The version that each document had when we last edited it. */
  private readonly edited = new WeakMap<TextDocument, number>();

  constructor(private readonly session: Session) {}

  async apply(change: Change): Promise<void> {
    const { workspace, connection, changed } = this.session;
    const { source, edits, title } = change;
    const name = shortName(workspace, source.path);
    const document = documentOf(this.session, source.path);
    const version = document?.version;
    // The editor may report our last edit only after it has sent the next command.
    const isStale = document
      ? this.edited.get(document) === version || document.getText() !== source.raw
      : !isAsOnDisk(workspace, source);
    if (edits.length > 0 && isStale)
      throw new InputError(`${name} has changed since it was read. Choose the fix again.`);

    const takeBack = writeNewFiles(workspace, change);
    try {
      if (edits.length === 0) return;
      const edit = workspaceEditOf(this.session, change);
      const { applied, failureReason } = await connection.workspace.applyEdit({ label: title, edit }).catch((error) => {
        // With no answer, the text may already be gone from the source.
        throw new InputError(
          `The editor did not confirm the edit to ${name}: ${causeOf(error)}. The new files are kept.`,
        );
      });
      if (!applied) {
        const reason = failureReason ? `: ${failureReason}` : "";
        throw new InputError(`The editor refused the edit to ${name}${reason}. ${aftermath(workspace, takeBack())}`);
      }
      if (document) this.edited.set(document, version!);
    } finally {
      changed.fire(undefined);
    }
  }
}
