import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";

const SHOW_RULE = "contextBudget.showRule";

export function registerRuleLinks(context: vscode.ExtensionContext): void {
  const manual = vscode.Uri.joinPath(context.extensionUri, "docs/rules.md");
  const show = (rule: string): unknown =>
    vscode.commands.executeCommand("markdown.showPreview", manual.with({ fragment: rule }));
  context.subscriptions.push(vscode.commands.registerCommand(SHOW_RULE, show));
}

/** The server links a rule's id to the manual's file, which the editor would open unrendered and at its first line. */
export const linkToRenderedRules: Middleware["handleDiagnostics"] = (uri, diagnostics, next) => {
  for (const { code } of diagnostics) {
    if (typeof code !== "object") continue;
    code.target = vscode.Uri.from({ scheme: "command", path: SHOW_RULE, query: JSON.stringify([code.value]) });
  }
  next(uri, diagnostics);
};
