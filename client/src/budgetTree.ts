import * as vscode from "vscode";
import type { AccountSummary } from "../../shared/src/items";
import { ACCOUNT, ACCOUNT_HEADINGS, NOTICES, type AccountHeading, type Notice } from "../../shared/src/messages";
import { PLANS, type ProjectPlan } from "../../shared/src/planMessages";
import { LAST_USAGE, type UsageReport } from "../../shared/src/usage";
import { topRows } from "./budgetRows";
import type { Row } from "./row";
import type { Server } from "./server";
import { placed } from "./settingNotices";

export const BUDGET_VIEW = "contextBudget.budgets";

export function registerBudgetTree(context: vscode.ExtensionContext, server: Server): void {
  const changed = new vscode.EventEmitter<void>();
  const treeDataProvider: vscode.TreeDataProvider<Row> = {
    onDidChangeTreeData: changed.event,
    getTreeItem: treeItemOf,
    getChildren: (row) => (row ? row.children?.() : loadRows(server)),
  };
  context.subscriptions.push(
    changed,
    vscode.window.createTreeView(BUDGET_VIEW, { treeDataProvider, showCollapseAll: true }),
    // The editor asks for the rows again only while the view is visible.
    server.onFiguresChanged(() => changed.fire()),
  );
}

async function loadRows(server: Server): Promise<Row[]> {
  const client = await server.client();
  const [plans, headings, notices, usage] = await Promise.all([
    client.sendRequest<ProjectPlan[] | null>(PLANS),
    client.sendRequest<AccountHeading[]>(ACCOUNT_HEADINGS),
    client.sendRequest<Notice[]>(NOTICES),
    client.sendRequest<UsageReport | null>(LAST_USAGE),
  ]);
  const rows = topRows({
    ...{ headings, plans, usage },
    notices: await Promise.all(notices.map(placed)),
    account: (id) => client.sendRequest<AccountSummary | null>(ACCOUNT, { id }),
    shown: (uri) => vscode.workspace.asRelativePath(vscode.Uri.parse(uri)),
  });
  // Until this is set, the empty view says that it is counting.
  await vscode.commands.executeCommand("setContext", "contextBudget.foundNothing", rows.length === 0);
  return rows;
}

function treeItemOf(row: Row): vscode.TreeItem {
  const { id, label, description, tooltip, icon, opens, runs, step, isExpanded } = row;
  const state = row.children ? (isExpanded ? "Expanded" : "Collapsed") : "None";
  return {
    ...{ id, label, description, tooltip },
    iconPath: new vscode.ThemeIcon(
      icon,
      icon === "warning" ? new vscode.ThemeColor("list.warningForeground") : undefined,
    ),
    collapsibleState: vscode.TreeItemCollapsibleState[state],
    command: opens ? opening(opens) : runs && { title: label, ...runs },
    contextValue: step && (step.isApplied ? "appliedStep" : "step"),
  };
}

function opening(opens: NonNullable<Row["opens"]>): vscode.Command {
  const start = new vscode.Position(opens.line - 1, 0);
  const options = { selection: new vscode.Range(start, start) };
  return { title: "Open", command: "vscode.open", arguments: [vscode.Uri.parse(opens.uri), options] };
}
