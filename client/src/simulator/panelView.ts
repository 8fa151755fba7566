import os from "node:os";
import path from "node:path";
import * as vscode from "vscode";
import { loadPage } from "../pageHtml";
import { SimulatorPanel } from "./panel";
import type { PanelHost } from "./panelHost";
import type { ToHost } from "./panelMessages";
import { EMPTY_STATE, type PanelState } from "./panelState";
import { pickPolicyFile, pickRecordings } from "./pickers";
import { PolicyFile, savePolicyAs } from "./policyFile";
import type { RequestDiffs } from "./requestDiffs";
import type { SimulatorServer } from "./simulatorServer";

const STATE_KEY = "simulator";

export interface Services {
  server: SimulatorServer;
  diffs: RequestDiffs;
  context: vscode.ExtensionContext;
}

export function keptState({ workspaceState }: vscode.ExtensionContext): PanelState | undefined {
  return workspaceState.get<PanelState>(STATE_KEY);
}

/** Runs the panel in `view`, until that is closed. */
export function showPanel(view: vscode.WebviewPanel, services: Services, state = EMPTY_STATE): SimulatorPanel {
  const panel = new SimulatorPanel(editorHost(view, services), state);
  const subscriptions = vscode.Disposable.from(
    panel,
    view.webview.onDidReceiveMessage((message: ToHost) => panel.receive(message)),
    services.server.onProgress((progress) => panel.showProgress(progress)),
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

function editorHost(view: vscode.WebviewPanel, { server, diffs, context }: Services): PanelHost {
  const { webview } = view;
  const homeFolder = (): string => vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? os.homedir();
  return {
    ask: server.ask,
    post: (message) => void webview.postMessage(message),
    keep: (state) => void context.workspaceState.update(STATE_KEY, state),
    homeFolder,
    readPolicy: (file) => new PolicyFile(file, server).read(),
    watchPolicy(file, onChange) {
      const watch = new PolicyFile(file, server).watch(onChange);
      return () => void watch.dispose();
    },
    async savePolicy(draft, file, elsewhere) {
      const source = file === undefined ? undefined : new PolicyFile(file, server);
      const isBundled = source?.uri.fsPath.startsWith(context.extensionUri.fsPath + path.sep);
      if (source && !elsewhere && !isBundled && (await source.exists())) return source.update(draft).then(() => file);
      return (await savePolicyAs(server, draft, isBundled ? homeFolder() : draft.policyFolder, source))?.path;
    },
    async askAboutUnsaved() {
      const question = "Do you want to save the simulator's changed settings before another policy replaces them?";
      const answer = await vscode.window.showWarningMessage(question, { modal: true }, "Save", "Don't Save");
      return answer && (answer === "Save" ? "save" : "discard");
    },
    pickRecordings: () => pickRecordings(server),
    pickPolicyFile,
    async showFile(file) {
      const viewColumn = view.viewColumn === vscode.ViewColumn.One ? vscode.ViewColumn.Beside : vscode.ViewColumn.One;
      await vscode.window.showTextDocument(vscode.Uri.file(file), { viewColumn });
    },
    showDiff: (call, diff) => diffs.show(call, diff),
    copy: async (text) => vscode.env.clipboard.writeText(text),
  };
}
