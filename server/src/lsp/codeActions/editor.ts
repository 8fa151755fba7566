import type { TextDocument } from "vscode-languageserver-textdocument";
import { causeOf, InputError } from "../../errors";
import type { Change } from "../../fixes/change";
import { isAsOnDisk, shortName } from "../../saving/checks";
import { aftermath, writeNewFiles } from "../../saving/writer";
import { uriOf } from "../locations";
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

    const unsaved = change.writes.find(({ path, append }) => append && !isAsOnDisk(workspace, workspace.read(path)!));
    if (unsaved) throw new InputError(`The fix adds to ${shortName(workspace, unsaved.path)}. Save that file first.`);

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
      this.reveal(change, document?.uri ?? uriOf(source.path));
    } finally {
      changed.fire();
    }
  }

  /** A file that has just lost hundreds of lines may be left scrolled past its end, and look empty. */
  private reveal({ source, edits }: Change, uri: string): void {
    const { client, connection } = this.session;
    if (!client.window?.showDocument?.support) return;
    const largest = edits.reduce((a, b) => (b.end - b.start > a.end - a.start ? b : a));
    const above = edits.filter(({ start }) => start < largest.start);
    const offset = above.reduce((sum, { start, end, text }) => sum + text.length - (end - start), largest.start);
    const start = source.withEdits(edits).positionAt(offset);
    this.session.inBackground(
      connection.window.showDocument({ uri, takeFocus: true, selection: { start, end: start } }),
    );
  }
}
