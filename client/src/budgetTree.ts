import * as vscode from "vscode";
import type { AccountSummary, SavingSummary } from "../../shared/src/items";
import {
  ACCOUNT,
  ACCOUNT_HEADINGS,
  NOTICES,
  SAVINGS,
  type AccountHeading,
  type Notice,
} from "../../shared/src/messages";
import { LAST_USAGE, type UsageReport } from "../../shared/src/usage";
import { topRows, type Row } from "./budgetRows";
import type { Server } from "./server";
import { usageDescriber, usageRow } from "./usageRows";

export function registerBudgetTree(context: vscode.ExtensionContext, server: Server): void {
  const changed = new vscode.EventEmitter<void>();
  const treeDataProvider: vscode.TreeDataProvider<Row> = {
    onDidChangeTreeData: changed.event,
    getTreeItem: treeItemOf,
    getChildren: (row) => (row ? row.children?.() : loadRows(server)),
  };
  context.subscriptions.push(
    changed,
    vscode.window.createTreeView("contextBudget.budgets", { treeDataProvider, showCollapseAll: true }),
    // The editor asks for the rows again only while the view is visible.
    server.onFiguresChanged(() => changed.fire()),
  );
}

async function loadRows(server: Server): Promise<Row[]> {
  const client = await server.client();
  const [headings, savings, notices, usage] = await Promise.all([
    client.sendRequest<AccountHeading[]>(ACCOUNT_HEADINGS),
    client.sendRequest<SavingSummary[]>(SAVINGS),
    client.sendRequest<Notice[]>(NOTICES),
    client.sendRequest<UsageReport | null>(LAST_USAGE),
  ]);
  const rows = topRows({
    ...{ headings, savings, notices },
    usageOf: usage ? usageDescriber(usage) : undefined,
    account: (id) => client.sendRequest<AccountSummary | null>(ACCOUNT, { id }),
    shown: (uri) => vscode.workspace.asRelativePath(vscode.Uri.parse(uri)),
  });
  if (usage && usage.calls + usage.skipped.length > 0) rows.unshift(usageRow(usage));
  // Until this is set, the empty view says that it is counting.
  await vscode.commands.executeCommand("setContext", "contextBudget.foundNothing", rows.length === 0);
  return rows;
}

function treeItemOf(row: Row): vscode.TreeItem {
  const { id, label, description, tooltip, icon, opens, isExpanded } = row;
  const state = row.children ? (isExpanded ? "Expanded" : "Collapsed") : "None";
  return {
    ...{ id, label, description, tooltip },
    iconPath: new vscode.ThemeIcon(
      icon,
      icon === "warning" ? new vscode.ThemeColor("list.warningForeground") : undefined,
    ),
    collapsibleState: vscode.TreeItemCollapsibleState[state],
    command: opens && commandOf(opens),
  };
}

function commandOf(opens: NonNullable<Row["opens"]>): vscode.Command {
  if (opens === "settings")
    return { title: "Open", command: "workbench.action.openSettings", arguments: ["contextBudget"] };
  const start = new vscode.Position(opens.line - 1, 0);
  const options = { selection: new vscode.Range(start, start) };
  return { title: "Open", command: "vscode.open", arguments: [vscode.Uri.parse(opens.uri), options] };
}
