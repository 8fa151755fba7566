import * as vscode from "vscode";
import { CAPTURE_SERVERS, PLAN_CAPTURE, RUN_CAPTURE } from "../../shared/src/capture";
import type { Announcement, CaptureResult, CaptureTarget, ServerChoice } from "../../shared/src/capture";
import { plain, unlinked } from "./plainText";
import type { Server } from "./server";

const TITLE = "Capture an Agent or MCP Server";

/** Kept in memory alone, since it may hold a key. */
let lastCommand: string | undefined;

export function registerCapture(context: vscode.ExtensionContext, server: Server): void {
  const run = async (): Promise<void> => {
    try {
      await capture(server);
    } catch (error) {
      const message = unlinked((error as Error).message);
      if (await vscode.window.showErrorMessage(message, "Show Output")) server.output.show();
    }
  };
  context.subscriptions.push(vscode.commands.registerCommand("contextBudget.capture", run));
}

async function capture(server: Server): Promise<void> {
  if (!vscode.workspace.isTrusted) {
    const message = "A capture runs this workspace's code, so it needs a trusted workspace.";
    if (await vscode.window.showWarningMessage(message, "Manage Workspace Trust"))
      await vscode.commands.executeCommand("workbench.trust.manage");
    return;
  }
  if (!vscode.workspace.workspaceFolders?.length) {
    return void vscode.window.showInformationMessage("Open a folder first: a capture is saved in its project.");
  }
  const target = await pickTarget(server);
  if (!target) return;
  const { id, lines } = await server.ask<Announcement>(PLAN_CAPTURE, target);
  const dialog = { modal: true, detail: lines.join("\n\n") };
  if (!(await vscode.window.showWarningMessage("Start this capture?", dialog, "Start"))) return;

  const { path, costs, remarks } = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title: "Capturing…", cancellable: true },
    async (_, token) => (await server.client()).sendRequest<CaptureResult>(RUN_CAPTURE, { id }, token),
  );
  const file = vscode.Uri.file(path);
  await vscode.commands.executeCommand("contextBudget.budgets.focus");
  const summary = [`Saved ${vscode.workspace.asRelativePath(file)}.`, ...costs.map((cost) => `${cost}.`), ...remarks];
  if (await vscode.window.showInformationMessage(unlinked(summary.join(" ")), "Open"))
    await vscode.window.showTextDocument(file);
}

async function pickTarget(server: Server): Promise<CaptureTarget | undefined> {
  const servers = await server.ask<ServerChoice[]>(CAPTURE_SERVERS);
  const folderName = (folder: string): string | undefined =>
    vscode.workspace.workspaceFolders!.length > 1
      ? vscode.workspace.getWorkspaceFolder(vscode.Uri.file(folder))?.name
      : undefined;
  const items = [
    ...servers.map(({ name, folder, state, launch }) => ({
      label: `$(plug) ${plain(name)}`,
      description: plain([state, folderName(folder)].filter(Boolean).join(" · ")),
      detail: plain(launch),
      target: { folder, server: name },
    })),
    { label: "$(terminal) An agent's command…", detail: "Runs it against a stand-in for the model", target: undefined },
  ];
  const chosen = await vscode.window.showQuickPick(items, {
    title: TITLE,
    placeHolder: "Nothing starts until you confirm",
  });
  return chosen && (chosen.target ?? askForCommand());
}

async function askForCommand(): Promise<CaptureTarget | undefined> {
  const folders = vscode.workspace.workspaceFolders!;
  const folder = folders.length > 1 ? await vscode.window.showWorkspaceFolderPick() : folders[0];
  const command =
    folder &&
    (await vscode.window.showInputBox({
      title: TITLE,
      prompt: "The command that runs your agent",
      placeHolder: "python agent.py",
      value: lastCommand,
    }));
  if (!command) return undefined;
  const name = await vscode.window.showInputBox({
    title: TITLE,
    prompt: "A name for the capture",
    placeHolder: "Leave it empty for the script's name",
  });
  if (name === undefined) return undefined;
  lastCommand = command;
  return { folder: folder.uri.fsPath, command, name: name.trim() || undefined };
}
