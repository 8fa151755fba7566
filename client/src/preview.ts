import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { SHOW_PREVIEW, type Preview } from "../../shared/src/fixMessages";

const SCHEME = "context-budget-preview";

/** Shows the fixes that the server previews, in the editor's own diff view, with a button that applies them. */
export function registerPreview(context: vscode.ExtensionContext, client: LanguageClient): void {
  const texts = new Map<string, string>();
  let count = 0;
  const sideOf = (uri: vscode.Uri, text: string): vscode.Uri => {
    const side = uri.with({ scheme: SCHEME, query: String(++count) });
    texts.set(side.query, text);
    return side;
  };

  context.subscriptions.push(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: ({ query }) => texts.get(query),
    }),
    client.onRequest(SHOW_PREVIEW, async (preview: Preview) => {
      const resources = preview.files.map(({ uri, before, after }) => {
        const file = client.protocol2CodeConverter.asUri(uri);
        return [file, before === undefined ? undefined : sideOf(file, before), sideOf(file, after)];
      });
      await vscode.commands.executeCommand("vscode.changes", "Preview of a fix", resources);
      void offerToApply(preview, vscode.window.tabGroups.activeTabGroup.activeTab);
      return true;
    }),
  );
}

async function offerToApply({ title, apply }: Preview, tab: vscode.Tab | undefined): Promise<void> {
  if (!(await vscode.window.showInformationMessage(title, "Apply"))) return;
  const isOpen = tab?.group.tabs.includes(tab) && tab.label.startsWith("Preview of a fix");
  if (tab && isOpen) await vscode.window.tabGroups.close(tab);
  await vscode.commands.executeCommand(apply.command, ...apply.arguments);
}
