import * as vscode from "vscode";
import type { PanelHost } from "./panelHost";

const SCHEME = "context-budget-request";
const LINES_ABOVE = 3;
/** The heading of a message that is still sent. What was dropped before the first may be thousands of lines. */
const FIRST_SENT = /^@@ .*(?<! \(dropped\)) @@$/m;

/**
 * Shows a call's request with what was cut from it. The text lives in memory, and only while it is open. It is a diff
 * already, since the editor's own gives up on a long request and then marks all of it.
 */
export function registerRequestDiffs(context: vscode.ExtensionContext): PanelHost["showDiff"] {
  const texts = new Map<string, string>();
  let shown = 0;
  context.subscriptions.push(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: ({ path }) => texts.get(path) ?? "Open this call again in the simulator panel.",
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => uri.scheme === SCHEME && texts.delete(uri.path)),
  );
  return async (call, diff) => {
    const path = `/${++shown}/call-${call}.diff`;
    texts.set(path, diff);
    const editor = await vscode.window.showTextDocument(vscode.Uri.from({ scheme: SCHEME, path }));
    const changed = Math.max(0, diff.lastIndexOf("\n@@", diff.search(/^[-+]/m)));
    const start = editor.document.positionAt(changed + Math.max(0, diff.slice(changed).search(FIRST_SENT)));
    editor.selection = new vscode.Selection(start, start);
    const top = new vscode.Position(Math.max(0, start.line - LINES_ABOVE), 0);
    editor.revealRange(new vscode.Range(top, top), vscode.TextEditorRevealType.AtTop);
  };
}
