import * as vscode from "vscode";
import { registerBudgetTree } from "./budgetTree";
import { registerCapture } from "./capture";
import { registerPlan } from "./plan";
import { isRelevant, marksOf } from "./relevance";
import { registerRuleLinks } from "./ruleLinks";
import { Server } from "./server";
import { registerSimulator } from "./simulator/register";
import { registerStatusBar } from "./statusBar";
import { registerVerify } from "./verify";

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const started = (server = new Server(context));
  const marks = marksOf(context);
  const startFor = async (document: vscode.TextDocument): Promise<void> => {
    if (!started.isWanted && (await isRelevant(document, marks))) await started.client();
  };
  context.subscriptions.push(
    vscode.workspace.onDidOpenTextDocument(startFor),
    vscode.workspace.onDidSaveTextDocument(startFor),
    vscode.commands.registerCommand("contextBudget.restartServer", () => started.restart()),
    vscode.commands.registerCommand("contextBudget.showOutput", () => started.output.show()),
  );
  for (const document of vscode.workspace.textDocuments) void startFor(document);

  const startForWorkspace = (): void => {
    const scope = vscode.workspace.getConfiguration("contextBudget").get("diagnostics.scope");
    if (scope === "workspace") void started.client();
  };
  context.subscriptions.push(vscode.workspace.onDidChangeConfiguration(startForWorkspace));
  startForWorkspace();

  registerRuleLinks(context);
  registerStatusBar(context, started);
  registerBudgetTree(context, started);
  registerSimulator(context, started);
  registerCapture(context, started);
  registerVerify(context, started);
  registerPlan(context, started);
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
