import * as vscode from "vscode";

const SCHEME = "context-budget-request";
const LINES_ABOVE = 3;
/** The heading of a message that is still sent. What was dropped before the first may be thousands of lines. */
const FIRST_SENT = /^@@ .*(?<! \(dropped\)) @@$/m;

/**
 * Shows a call's request with what was cut from it. The text lives in memory, and only while it is open. It is a diff
 * already, since the editor's own gives up on a long request and then marks all of it.
 */
export class RequestDiffs implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private shown = 0;
  private readonly subscriptions = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: ({ path }) => this.texts.get(path) ?? "Open this call again in the simulator panel.",
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => uri.scheme === SCHEME && this.texts.delete(uri.path)),
  );

  async show(call: number, diff: string): Promise<void> {
    const path = `/${++this.shown}/call-${call}.diff`;
    this.texts.set(path, diff);
    const editor = await vscode.window.showTextDocument(vscode.Uri.from({ scheme: SCHEME, path }));
    const changed = Math.max(0, diff.lastIndexOf("\n@@", diff.search(/^[-+]/m)));
    const start = editor.document.positionAt(changed + Math.max(0, diff.slice(changed).search(FIRST_SENT)));
    editor.selection = new vscode.Selection(start, start);
    const top = new vscode.Position(Math.max(0, start.line - LINES_ABOVE), 0);
    editor.revealRange(new vscode.Range(top, top), vscode.TextEditorRevealType.AtTop);
  }

  dispose(): void {
    this.subscriptions.dispose();
  }
}
