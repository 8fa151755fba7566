import * as vscode from "vscode";
import { CAVEAT, describeFall, PUT_BACK, titleOfFate, VERIFY } from "../../shared/src/verify";
import type { Difference, PutBackParams, VerifyResult } from "../../shared/src/verify";
import { plain, unlinked } from "./plainText";
import type { Server } from "./server";

const SCHEME = "context-budget-head";
const [PUT_IT_BACK, BACK_TO_LIST] = ["Put It Back", "Back to the List"];

type Row = vscode.QuickPickItem & { change?: Difference };

export function registerVerify(context: vscode.ExtensionContext, server: Server): void {
  const texts = new Map<string, string>();
  let runs = 0;

  const showOldLine = async ({ path, start, end }: Difference, { earlier }: VerifyResult): Promise<void> => {
    // The query makes it a new document, since the editor keeps an old one's text.
    const uri = vscode.Uri.file(`${path} (HEAD)`).with({ scheme: SCHEME, query: String(runs) });
    texts.set(uri.path, earlier[path]!);
    const document = await vscode.workspace.openTextDocument(uri);
    await vscode.languages.setTextDocumentLanguage(document, "markdown");
    const selection = new vscode.Range(document.positionAt(start), document.positionAt(end));
    await vscode.window.showTextDocument(document, { selection, preview: true });
  };

  const review = async (folder: string): Promise<void> => {
    runs++;
    const result = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: "Verifying…" },
      () => server.ask<VerifyResult>(VERIFY, { folder }),
    );
    for (const note of result.notes) void vscode.window.showWarningMessage(unlinked(note));
    if (result.changes.length === 0) {
      const message = "What was sent on every call at the last commit still is, word for word.";
      return void vscode.window.showInformationMessage(message);
    }
    const { change, putsBack } = await choose(result);
    if (!change) return;
    if (!putsBack) {
      await showOldLine(change, result);
      const message = unlinked(`${titleOfFate(change)}. ${detailOf(change) ?? ""}`);
      const answer = await vscode.window.showInformationMessage(message, PUT_IT_BACK, BACK_TO_LIST);
      if (answer === BACK_TO_LIST) return review(folder);
      if (!answer) return;
    }
    await server.ask(PUT_BACK, { folder, change } satisfies PutBackParams);
    if (putsBack) await review(folder);
  };

  const run = async (): Promise<void> => {
    const folders = vscode.workspace.workspaceFolders ?? [];
    if (folders.length === 0) return void vscode.window.showInformationMessage("Open a repository's folder first.");
    const folder = folders.length > 1 ? await vscode.window.showWorkspaceFolderPick() : folders[0];
    if (!folder) return;
    await review(folder.uri.fsPath).catch((error: Error) => vscode.window.showErrorMessage(unlinked(error.message)));
  };
  context.subscriptions.push(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: ({ path }) => texts.get(path),
    }),
    vscode.commands.registerCommand("contextBudget.verify", run),
  );
}

function choose(result: VerifyResult): Promise<{ change?: Difference; putsBack?: boolean }> {
  const pick = vscode.window.createQuickPick<Row>();
  pick.title = `Tokens on every call: ${result.accounts.map((each) => `${each.name} ${describeFall(each)}`).join(", ")}`;
  pick.placeholder = CAVEAT;
  pick.items = rowsOf(result);
  pick.matchOnDescription = pick.matchOnDetail = true;
  return new Promise<{ change?: Difference; putsBack?: boolean }>((resolve) => {
    pick.onDidAccept(() => resolve({ change: pick.selectedItems[0]?.change }));
    pick.onDidTriggerItemButton(({ item }) => resolve({ change: item.change, putsBack: true }));
    pick.onDidHide(() => resolve({}));
    pick.show();
  }).finally(() => pick.dispose());
}

function rowsOf({ accounts, changes }: VerifyResult): Row[] {
  const buttons = [{ iconPath: new vscode.ThemeIcon("discard"), tooltip: PUT_IT_BACK }];
  return changes.flatMap((change, index): Row[] => {
    const readers = accounts.filter(({ id }) => change.accounts.includes(id)).map(({ name }) => name);
    const place = `${vscode.workspace.asRelativePath(change.path, false)}:${change.line}`;
    const detail = [place, readers.length < accounts.length && readers.join(", "), detailOf(change)];
    const row = {
      label: `${change.fails ? "$(error) " : ""}${plain(change.text)}`,
      detail: plain(detail.filter(Boolean).join(" · ")),
      buttons,
      change,
    };
    const isFirst = index === 0 || titleOfFate(changes[index - 1]!) !== titleOfFate(change);
    return isFirst ? [{ label: titleOfFate(change), kind: vscode.QuickPickItemKind.Separator }, row] : [row];
  });
}

function detailOf({ why, now, to }: Difference): string | undefined {
  const place = to && `In ${vscode.workspace.asRelativePath(to.path, false)}, which loads ${to.loads}`;
  const reason = why && !to && why[0]!.toUpperCase() + why.slice(1);
  return [reason, place, now && `Now: ${now}`].filter(Boolean).join(". ") || undefined;
}
