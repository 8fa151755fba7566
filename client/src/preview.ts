import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { CHOOSE_FIX, SHOW_PREVIEW, type FixChoices, type Preview } from "../../shared/src/fixMessages";

const SCHEME = "context-budget-preview";
const TAB_TITLE = "Preview of a fix";
const APPLY_PREVIEW = "contextBudget.applyPreview";
/** A context key, which shows the Apply button in the title bar of the preview's tab. */
const IS_PREVIEWING = "contextBudget.isPreviewing";

/**
 * Shows the fix that the server previews in the editor's own diff view, one at a time, with a button that applies it.
 * The command is there before any server is. Call the result with each new client.
 */
export function registerPreview(context: vscode.ExtensionContext): (client: LanguageClient) => void {
  const texts = new Map<string, string>();
  let shown: Preview | undefined;
  let count = 0;
  const sideOf = (uri: vscode.Uri, text: string): vscode.Uri => {
    const side = uri.with({ scheme: SCHEME, query: String(++count) });
    texts.set(side.query, text);
    return side;
  };
  const apply = async (preview = shown): Promise<void> => {
    if (!preview) return;
    if (preview === shown) await closePreview();
    await vscode.commands.executeCommand(preview.apply.command, ...preview.apply.arguments);
  };
  const closePreview = async (): Promise<void> => {
    // The editor replaces its tab objects as they change, so one that was kept cannot be closed.
    await vscode.window.tabGroups.close(vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs.filter(isPreview)));
    shown = undefined;
    texts.clear();
  };
  const updateButton = (): Thenable<unknown> =>
    vscode.commands.executeCommand(
      "setContext",
      IS_PREVIEWING,
      !!shown && isPreview(vscode.window.tabGroups.activeTabGroup.activeTab),
    );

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
    vscode.window.tabGroups.onDidChangeTabs(updateButton),
    vscode.window.tabGroups.onDidChangeTabGroups(updateButton),
    vscode.commands.registerCommand(APPLY_PREVIEW, () => apply()),
  );

  return (client) => {
    client.onRequest(
      CHOOSE_FIX,
      async ({ titles }: FixChoices) => (await vscode.window.showQuickPick(titles, { title: "Preview a fix" })) ?? null,
    );
    client.onRequest(SHOW_PREVIEW, async (preview: Preview) => {
      await closePreview();
      shown = preview;
      const resources = preview.files.map(({ uri, before, after }) => {
        const file = client.protocol2CodeConverter.asUri(uri);
        return [file, before === undefined ? undefined : sideOf(file, before), sideOf(file, after)];
      });
      await vscode.commands.executeCommand("vscode.changes", TAB_TITLE, resources);
      await updateButton();
      void vscode.window.showInformationMessage(preview.title, "Apply").then((chosen) => chosen && apply(preview));
      return true;
    });
  };
}

function isPreview(tab: vscode.Tab | undefined): boolean {
  return tab?.label.startsWith(TAB_TITLE) === true;
}
