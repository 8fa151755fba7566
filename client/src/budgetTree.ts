import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import type { AccountSummary } from "../../shared/src/items";
import { ACCOUNT, ACCOUNT_HEADINGS, NOTICES, type AccountHeading, type Notice } from "../../shared/src/messages";
import { PLANS, type ProjectPlan } from "../../shared/src/planMessages";
import { LAST_USAGE, type UsageReport } from "../../shared/src/usage";
import { topRows, type Figures } from "./budgetRows";
import type { Row } from "./row";
import type { Server } from "./server";
import { placed } from "./settingNotices";

export const BUDGET_VIEW = "contextBudget.budgets";

interface Loaded extends Omit<Figures, "account" | "shown"> {
  /** Those that the user has opened, by id. */
  accounts: Map<string, AccountSummary | null>;
}

export function registerBudgetTree(context: vscode.ExtensionContext, server: Server): void {
  const changed = new vscode.EventEmitter<void>();
  let onShow: Loaded | undefined;
  let updates = 0;
  const roots = async (): Promise<Row[]> => {
    const loaded = onShow ?? (await load(server, []));
    return rowsOf(server, (onShow ??= loaded));
  };
  const treeDataProvider: vscode.TreeDataProvider<Row> = {
    onDidChangeTreeData: changed.event,
    getTreeItem: treeItemOf,
    getChildren: (row) => (row ? row.children?.() : roots()),
  };
  const view = vscode.window.createTreeView(BUDGET_VIEW, { treeDataProvider, showCollapseAll: true });
  // The editor drops a click on a tree that it is loading again. So we load first, and tell it only of a difference.
  const update = async (): Promise<void> => {
    const turn = ++updates;
    const loaded = view.visible ? await load(server, [...(onShow?.accounts.keys() ?? [])]) : undefined;
    if (turn !== updates || (loaded && isDeepStrictEqual(loaded, onShow))) return;
    onShow = loaded;
    changed.fire();
  };
  context.subscriptions.push(changed, view, server.onFiguresChanged(update));
}

async function load(server: Server, opened: readonly string[]): Promise<Loaded> {
  const [plans, headings, notices, usage, accounts] = await Promise.all([
    server.ask<ProjectPlan[] | null>(PLANS),
    server.ask<AccountHeading[]>(ACCOUNT_HEADINGS),
    server.ask<Notice[]>(NOTICES).then((all) => Promise.all(all.map(placed))),
    server.ask<UsageReport | null>(LAST_USAGE),
    Promise.all(opened.map(async (id) => [id, await loadAccount(server, id)] as const)),
  ]);
  return { plans, headings, notices, usage, accounts: new Map(accounts) };
}

function loadAccount(server: Server, id: string): Promise<AccountSummary | null> {
  return server.ask(ACCOUNT, { id });
}

async function rowsOf(server: Server, { accounts, ...figures }: Loaded): Promise<Row[]> {
  const rows = topRows({
    ...figures,
    account: async (id) => accounts.get(id) ?? accounts.set(id, await loadAccount(server, id)).get(id)!,
    shown: (uri) => vscode.workspace.asRelativePath(vscode.Uri.parse(uri)),
  });
  // Until this is set, the empty view says that it is counting.
  await vscode.commands.executeCommand("setContext", "contextBudget.foundNothing", rows.length === 0);
  return rows;
}

function treeItemOf({ icon, opens, runs, step, isExpanded, children, ...texts }: Row): vscode.TreeItem {
  const state = children ? (isExpanded ? "Expanded" : "Collapsed") : "None";
  return {
    ...texts,
    iconPath: new vscode.ThemeIcon(
      icon,
      icon === "warning" ? new vscode.ThemeColor("list.warningForeground") : undefined,
    ),
    collapsibleState: vscode.TreeItemCollapsibleState[state],
    command: opens ? opening(opens) : runs && { title: texts.label, ...runs },
    contextValue: step && (step.isApplied ? "appliedStep" : "step"),
  };
}

function opening(opens: NonNullable<Row["opens"]>): vscode.Command {
  const start = new vscode.Position(opens.line - 1, 0);
  const options = { selection: new vscode.Range(start, start) };
  return { title: "Open", command: "vscode.open", arguments: [vscode.Uri.parse(opens.uri), options] };
}
