import * as vscode from "vscode";

const SCHEME = "context-budget-request";

/** Shows a call's two requests in the editor's diff view. Their text lives in memory, and only while it is open. */
export class RequestDiffs implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private shown = 0;
  private readonly subscriptions = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: ({ path }) => this.texts.get(path) ?? "Open this call again in the simulator panel.",
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => uri.scheme === SCHEME && this.texts.delete(uri.path)),
  );

  async show(call: number, requests: { before: string; after: string }): Promise<void> {
    this.shown++;
    const [before, after] = (["before", "after"] as const).map((side) => {
      const path = `/${this.shown}/call-${call}.${side}.yaml`;
      this.texts.set(path, requests[side]);
      return vscode.Uri.from({ scheme: SCHEME, path });
    });
    await vscode.commands.executeCommand("vscode.diff", before, after, `Call ${call}: before ↔ after`);
  }

  dispose(): void {
    this.subscriptions.dispose();
  }
}
