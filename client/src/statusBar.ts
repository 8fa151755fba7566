import * as vscode from "vscode";
import { FILE_STATUS, type FileStatus } from "../../shared/src/messages";
import type { Server } from "./server";

/** The active file's fullest budget, or one that its project is over. */
export function registerStatusBar(context: vscode.ExtensionContext, server: Server): void {
  const item = vscode.window.createStatusBarItem("contextBudget.status", vscode.StatusBarAlignment.Right, 101);
  item.name = "Context Budget";
  item.command = "contextBudget.budgets.focus";

  const update = async (): Promise<void> => {
    const document = vscode.window.activeTextEditor?.document;
    const client = server.isWanted ? await server.client() : undefined;
    const uri = document && client?.code2ProtocolConverter.asUri(document.uri);
    const status = await client?.sendRequest<FileStatus | null>(FILE_STATUS, { uri }).catch(() => null);
    if (document !== vscode.window.activeTextEditor?.document) return;
    if (!status) return item.hide();
    item.text = `$(${status.over ? "warning" : "dashboard"}) ${status.text}`;
    item.tooltip = status.details.join("\n");
    item.accessibilityInformation = { label: `Context Budget: ${status.text}${status.over ? ", over budget" : ""}` };
    item.show();
  };
  context.subscriptions.push(item, vscode.window.onDidChangeActiveTextEditor(update), server.onFiguresChanged(update));
}
