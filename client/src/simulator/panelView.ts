import os from "node:os";
import path from "node:path";
import * as vscode from "vscode";
import { loadPage } from "../pageHtml";
import type { Server } from "../server";
import { SimulatorPanel } from "./panel";
import type { PanelHost } from "./panelHost";
import type { ToHost } from "./panelMessages";
import { EMPTY_STATE, type PanelState } from "./panelState";
import { pickPolicyFile, pickRecordings } from "./pickers";
import { exists, readPolicy, savePolicyAs, updatePolicy, watchPolicy } from "./policyFile";

const STATE_KEY = "simulator";

export interface Services {
  server: Server;
  showDiff: PanelHost["showDiff"];
  context: vscode.ExtensionContext;
}

export function keptState({ workspaceState }: vscode.ExtensionContext): PanelState {
  return workspaceState.get(STATE_KEY, EMPTY_STATE);
}

/** Runs the panel in `view`, until that is closed. */
export function showPanel(view: vscode.WebviewPanel, services: Services): SimulatorPanel {
  const panel = new SimulatorPanel(editorHost(view, services), keptState(services.context));
  const subscriptions = vscode.Disposable.from(
    panel,
    view.webview.onDidReceiveMessage((message: ToHost) => panel.receive(message)),
    services.server.onSimulatorProgress((progress) => panel.showProgress(progress)),
    vscode.workspace.onDidGrantWorkspaceTrust(() => panel.replayAgain()),
    vscode.workspace.onDidSaveTextDocument(({ fileName }) => panel.noteSaved(fileName)),
    vscode.workspace.onDidRenameFiles(({ files }) => {
      for (const { oldUri, newUri } of files) void panel.noteRenamed(oldUri.fsPath, newUri.fsPath);
    }),
  );
  view.onDidDispose(() => void subscriptions.dispose());
  loadPage(view.webview, services.context.extensionUri, "panel", "Token policy simulator");
  return panel;
}

function editorHost(view: vscode.WebviewPanel, { server: { ask }, showDiff, context }: Services): PanelHost {
  const homeFolder = (): string => vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? os.homedir();
  return {
    ask,
    post: (message) => void view.webview.postMessage(message),
    keep: (state) => void context.workspaceState.update(STATE_KEY, state),
    homeFolder,
    readPolicy: (file) => readPolicy(ask, file),
    watchPolicy,
    async savePolicy(draft, file, elsewhere) {
      const isBundled = file && vscode.Uri.file(file).fsPath.startsWith(context.extensionUri.fsPath + path.sep);
      if (file && !elsewhere && !isBundled && (await exists(file)))
        return updatePolicy(ask, draft, file).then(() => file);
      return savePolicyAs(ask, draft, isBundled ? homeFolder() : draft.policyFolder, file);
    },
    async askAboutUnsaved() {
      const question = "Do you want to save the simulator's changed settings before another policy replaces them?";
      const answer = await vscode.window.showWarningMessage(question, { modal: true }, "Save", "Don't Save");
      return answer && (answer === "Save" ? "save" : "discard");
    },
    pickRecordings: () => pickRecordings(ask),
    pickPolicyFile,
    async showFile(file) {
      const viewColumn = view.viewColumn === vscode.ViewColumn.One ? vscode.ViewColumn.Beside : vscode.ViewColumn.One;
      await vscode.window.showTextDocument(vscode.Uri.file(file), { viewColumn });
    },
    showDiff,
    copy: async (text) => vscode.env.clipboard.writeText(text),
  };
}
