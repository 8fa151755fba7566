import * as vscode from "vscode";
import { ExecuteCommandRequest } from "vscode-languageclient";
import { APPLY_STEP, UNDO_STEP, type CurvePage } from "../../shared/src/planMessages";
import { MEASURE_USAGE, type UsageReport } from "../../shared/src/usage";
import { BUDGET_VIEW } from "./budgetTree";
import { loadPage } from "./pageHtml";
import { READ_SESSIONS, SHOW_CURVE } from "./planRows";
import type { Row } from "./row";
import type { Server } from "./server";

/** The commands behind the plan's rows and buttons. */
export function registerPlan(context: vscode.ExtensionContext, server: Server): void {
  const run = <Result>(command: string, ...args: unknown[]): Promise<Result> =>
    server.ask(ExecuteCommandRequest.method, { command, arguments: args });
  const onStep = (command: string) => (row: Row) =>
    vscode.window.withProgress({ location: { viewId: BUDGET_VIEW } }, () => run(command, row.step));
  const readSessions = async (): Promise<void> => {
    const report = await run<UsageReport | null>(MEASURE_USAGE);
    if (!report) return;
    if (report.calls > 0 || report.skipped.length > 0) await vscode.commands.executeCommand(`${BUDGET_VIEW}.focus`);
    else
      void vscode.window.showInformationMessage(
        "No session of Claude Code, Codex, Gemini CLI, opencode or pi ran in this folder.",
      );
  };
  let chart: vscode.WebviewPanel | undefined;
  const showCurve = (page: CurvePage): void => {
    chart?.dispose();
    chart = vscode.window.createWebviewPanel("contextBudget.curve", "Cost at each size", vscode.ViewColumn.Active);
    const { webview } = chart;
    // The page asks each time that it comes back into view.
    webview.onDidReceiveMessage(() => webview.postMessage(page));
    loadPage(webview, context.extensionUri, "curve", chart.title);
  };
  context.subscriptions.push(
    vscode.commands.registerCommand(READ_SESSIONS, readSessions),
    vscode.commands.registerCommand(SHOW_CURVE, showCurve),
    vscode.commands.registerCommand("contextBudget.applyStep", onStep(APPLY_STEP)),
    vscode.commands.registerCommand("contextBudget.undoStep", onStep(UNDO_STEP)),
  );
}
