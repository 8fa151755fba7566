import { TextDocument } from "vscode-languageserver-textdocument";
import type { WorkspaceEdit } from "vscode-languageserver";
import { offsetAfterEdits } from "../../api/files";
import type { Change, Editor } from "../../api/fixes";
import { pathOf } from "../locations";
import type { Session } from "../session";

/** The editor at the other end of the connection, as saving a change needs it. */
export class ConnectedEditor implements Editor {
  /** The version that each document had when we last edited it. */
  private readonly edited = new WeakMap<TextDocument, number>();

  constructor(private readonly session: Session) {}

  shows({ path, raw }: Change["source"]): boolean | undefined {
    const document = this.documentOf(path);
    // The editor may report our last edit only after it has sent the next command.
    return document && this.edited.get(document) !== document.version && document.getText() === raw;
  }

  async edit(change: Change): ReturnType<Editor["edit"]> {
    const document = this.documentOf(change.source.path);
    const version = document?.version;
    const edit = this.workspaceEditOf(change, document);
    const answer = await this.session.connection.workspace.applyEdit({ label: change.title, edit });
    if (answer.applied && document) this.edited.set(document, version!);
    return answer;
  }

  /** Shows what a change did. A file that has just lost hundreds of lines may be scrolled past its end, and look empty. */
  async reveal({ source, edits, moveTo, toReview }: Change): Promise<void> {
    const { client, connection } = this.session;
    if (!client.window?.showDocument?.support) return;
    if (edits.length > 0 && !moveTo) {
      const largest = edits.reduce((a, b) => (b.end - b.start > a.end - a.start ? b : a));
      const start = source.withEdits(edits).positionAt(offsetAfterEdits(edits, largest.start));
      const uri = this.documentOf(source.path)?.uri ?? this.session.uriOf(source.path);
      await connection.window.showDocument({ uri, takeFocus: true, selection: { start, end: start } });
    }
    if (toReview) await connection.window.showDocument({ uri: this.session.uriOf(toReview), takeFocus: true });
  }

  /** A change's edits to its source alone, for the version that the editor has now. */
  private workspaceEditOf({ source, edits }: Change, open: TextDocument | undefined): WorkspaceEdit {
    const uri = open?.uri ?? this.session.uriOf(source.path);
    // An editor drops the BOM of a file that it opens.
    const dropped = !open && source.raw.startsWith("\uFEFF") ? 1 : 0;
    const lines = TextDocument.create(uri, "", 0, source.raw.slice(dropped));
    const textEdits = edits
      .map((edit) => source.rawEdit(edit))
      .map(({ start, end, text }) => ({
        range: { start: lines.positionAt(start - dropped), end: lines.positionAt(end - dropped) },
        newText: text,
      }));
    return this.session.client.workspace?.workspaceEdit?.documentChanges
      ? { documentChanges: [{ textDocument: { uri, version: open?.version ?? null }, edits: textEdits }] }
      : { changes: { [uri]: textEdits } };
  }

  /** The editor's document for a file, whichever link it was opened through. */
  private documentOf(path: string): TextDocument | undefined {
    const { workspace, documents } = this.session;
    const isLinked = (other?: string): boolean => other !== undefined && workspace.isSameFile(other, path);
    return this.session.openDocument(path) ?? documents.all().find(({ uri }) => isLinked(pathOf(uri)));
  }
}
