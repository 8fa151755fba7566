import * as vscode from "vscode";
import {
  BILL_KINDS,
  describeShare,
  describeTotal,
  loadGroupsOf,
  type Bill,
  type ItemKind,
  type ItemSummary,
  type Load,
} from "../../shared/src/items";
import { BILL, BILL_HEADINGS, type BillHeading } from "../../shared/src/messages";
import type { Server } from "./server";

const BILL_ICONS: Record<Bill["kind"], string> = { runtime: "server-environment", agent: "hubot", tools: "tools" };
const LOAD_ICONS: Record<Load, string> = { always: "pinned", on_activation: "zap", on_intent: "target", lazy: "book" };
const ITEM_ICONS: Record<ItemKind, string> = {
  "skill-listing": "list-unordered",
  "skill-body": "file-text",
  reference: "references",
  tool: "symbol-method",
  instructions: "note",
};

interface Row extends vscode.TreeItem {
  children?(): Row[] | Promise<Row[]>;
}

/** Each runtime and agent, what it loads when, and the items largest first. */
export function registerBudgetTree(context: vscode.ExtensionContext, server: Server): void {
  const changed = new vscode.EventEmitter<void>();
  const treeDataProvider: vscode.TreeDataProvider<Row> = {
    onDidChangeTreeData: changed.event,
    getTreeItem: (row) => row,
    getChildren: (row) => (row ? row.children?.() : billRows(server)),
  };
  context.subscriptions.push(
    changed,
    vscode.window.createTreeView("contextBudget.budgets", { treeDataProvider, showCollapseAll: true }),
    // The editor asks for the rows again only while the view is visible.
    server.onFiguresChanged(() => changed.fire()),
  );
}

async function billRows(server: Server): Promise<Row[]> {
  const client = await server.client();
  const headings = await client.sendRequest<BillHeading[]>(BILL_HEADINGS);
  return headings
    .sort((a, b) => BILL_KINDS.indexOf(a.kind) - BILL_KINDS.indexOf(b.kind) || b.always.tokens - a.always.tokens)
    .map(({ id, name, kind, path, always, window, tokenizer }) => ({
      id,
      label: name,
      description: `${describeTotal(always)} always · ${describeShare(always.tokens, window)}`,
      tooltip: `${vscode.workspace.asRelativePath(vscode.Uri.parse(path))}\nCounted with ${tokenizer}`,
      iconPath: new vscode.ThemeIcon(BILL_ICONS[kind]),
      collapsibleState: vscode.TreeItemCollapsibleState.Collapsed,
      async children() {
        const bill = await client.sendRequest<Bill | null>(BILL, { id });
        return bill ? [...loadRows(id, bill), ...bill.notes.map(noteRow)] : [];
      },
    }));
}

function loadRows(billId: string, bill: Bill): Row[] {
  return loadGroupsOf(bill).map(({ load, title, items, total }) => ({
    id: `${billId}:${load}`,
    label: title,
    description: `${describeTotal(total)} · ${describeShare(total.tokens, bill.window)}`,
    iconPath: new vscode.ThemeIcon(LOAD_ICONS[load]),
    collapsibleState: vscode.TreeItemCollapsibleState[load === "lazy" ? "Collapsed" : "Expanded"],
    children: () => items.map((item) => itemRow(item, bill)),
  }));
}

function itemRow(item: ItemSummary, bill: Bill): Row {
  const uri = vscode.Uri.parse(item.path);
  const start = new vscode.Position(item.line - 1, 0);
  const ownPart = item.kind === "skill-listing" ? "Name and description" : "Body";
  return {
    label: bill.kind === "agent" && item.path === bill.path ? ownPart : item.name,
    description: describeTotal(item),
    tooltip: `${item.kind}, ${vscode.workspace.asRelativePath(uri)}:${item.line}\nCounted with ${bill.tokenizer}`,
    iconPath: new vscode.ThemeIcon(ITEM_ICONS[item.kind]),
    command: { title: "Open", command: "vscode.open", arguments: [uri, { selection: new vscode.Range(start, start) }] },
  };
}

function noteRow(note: string): Row {
  return { label: note, tooltip: note, iconPath: new vscode.ThemeIcon("info") };
}
