import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { SHOW_PREVIEW, type Preview } from "../../shared/src/fixMessages";

const SCHEME = "context-budget-preview";
const TAB_TITLE = "Preview of a fix";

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
    // VS Code would check a previewed SKILL.md as a skill, and report its links as broken.
    vscode.workspace.onDidOpenTextDocument(async (document) => {
      if (document.uri.scheme !== SCHEME || !/\.md$/i.test(document.uri.path) || document.languageId === "markdown")
        return;
      await vscode.languages.setTextDocumentLanguage(document, "markdown");
    }),
    client.onRequest(SHOW_PREVIEW, async (preview: Preview) => {
      const resources = preview.files.map(({ uri, before, after }) => {
        const file = client.protocol2CodeConverter.asUri(uri);
        return [file, before === undefined ? undefined : sideOf(file, before), sideOf(file, after)];
      });
      await vscode.commands.executeCommand("vscode.changes", TAB_TITLE, resources);
      void offerToApply(preview, vscode.window.tabGroups.activeTabGroup.activeTab);
      return true;
    }),
  );
}

async function offerToApply({ title, apply }: Preview, tab: vscode.Tab | undefined): Promise<void> {
  if (!(await vscode.window.showInformationMessage(title, "Apply"))) return;
  const isOpen = tab?.group.tabs.includes(tab) && tab.label.startsWith(TAB_TITLE);
  if (tab && isOpen) await vscode.window.tabGroups.close(tab);
  await vscode.commands.executeCommand(apply.command, ...apply.arguments);
}
