import * as vscode from "vscode";
import { ExecuteCommandRequest } from "vscode-languageclient";
import { MEASURE_USAGE, type UsageReport } from "../../shared/src/usage";
import type { Server } from "./server";

export function registerUsage(context: vscode.ExtensionContext, server: Server): void {
  const showUsage = async (): Promise<void> => {
    const client = await server.client();
    const report = (await client.sendRequest(ExecuteCommandRequest.type, {
      command: MEASURE_USAGE,
    })) as UsageReport | null;
    if (!report) return;
    if (report.calls > 0 || report.skipped.length > 0)
      await vscode.commands.executeCommand("contextBudget.budgets.focus");
    else
      void vscode.window.showInformationMessage(
        "No session of Claude Code, Codex, Gemini CLI, opencode or pi ran in this folder.",
      );
  };
  context.subscriptions.push(vscode.commands.registerCommand("contextBudget.showUsage", showUsage));
}
