import type { WorkspaceEdit } from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import type { Change } from "../../fixes/change";
import { SourceText } from "../../text/sourceText";
import { pathOf } from "../locations";
import type { Session } from "../session";

/** A change's edits to its source alone, for the version that the editor has now. */
export function workspaceEditOf(session: Session, { source, edits }: Change): WorkspaceEdit {
  const open = documentOf(session, source.path);
  const uri = open?.uri ?? session.uriOf(source.path);
  // An editor drops the BOM of a file that it opens, and unlike us it ends a line at a lone CR.
  const shown = open ? source : new SourceText(source.path, source.raw.replace(/^\uFEFF/, ""));
  const lines = TextDocument.create(uri, "", 0, shown.raw);
  const textEdits = edits
    .map((edit) => shown.rawEdit(edit))
    .map(({ start, end, text }) => ({
      range: { start: lines.positionAt(start), end: lines.positionAt(end) },
      newText: text,
    }));
  return session.client.workspace?.workspaceEdit?.documentChanges
    ? { documentChanges: [{ textDocument: { uri, version: open?.version ?? null }, edits: textEdits }] }
    : { changes: { [uri]: textEdits } };
}

/** The editor's document for a file, whichever link it was opened through. */
export function documentOf(session: Session, path: string): TextDocument | undefined {
  const { workspace, documents } = session;
  const isSameFile = (other?: string): boolean =>
    other !== undefined && workspace.realPath(other) === workspace.realPath(path);
  return session.openDocument(path) ?? documents.all().find(({ uri }) => isSameFile(pathOf(uri)));
}
