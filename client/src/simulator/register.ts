import * as vscode from "vscode";
import { SIMULATE_COMMAND, type LensArgument } from "../../../shared/src/simulatorMessages";
import type { Server } from "../server";
import type { SimulatorPanel } from "./panel";
import type { Opening } from "./panelHost";
import { keptState, showPanel } from "./panelView";
import { pickRecordings } from "./pickers";
import { registerRequestDiffs } from "./requestDiffs";

const PANEL_TYPE = "contextBudget.simulator";

/** The simulator's commands. They share one panel. */
export function registerSimulator(context: vscode.ExtensionContext, server: Server): void {
  const services = { server, showDiff: registerRequestDiffs(context), context };
  let shown: { view: vscode.WebviewPanel; panel: SimulatorPanel } | undefined;

  const adopt = (view: vscode.WebviewPanel): SimulatorPanel => {
    view.onDidDispose(() => (shown = undefined));
    return (shown = { view, panel: showPanel(view, services) }).panel;
  };
  const open = async (opening: Opening, viewColumn: vscode.ViewColumn): Promise<void> => {
    if (!shown) await closeUnrestoredTabs();
    if (shown && !shown.view.visible) shown.view.reveal();
    const panel = shown?.panel ?? adopt(vscode.window.createWebviewPanel(PANEL_TYPE, "Token Policy", viewColumn));
    await panel.open(opening);
  };

  const simulate = async (argument?: LensArgument | object): Promise<void> => {
    // A menu may pass something of its own.
    const lens = argument && ("policyFile" in argument || "policy" in argument) ? argument : undefined;
    const last = keptState(context).recordings;
    if (lens && shown && last.length > 0) return open(lens, vscode.ViewColumn.Beside);
    const picked = await pickRecordings(server.ask, last);
    if (!picked) return;
    if (lens) await open({ recordings: picked.recordings, ...lens }, vscode.ViewColumn.Beside);
    else await open(picked, vscode.ViewColumn.Active);
  };

  /** The explorer also passes everything that is selected. */
  const simulateRecording = (clicked?: vscode.Uri, selected?: unknown): Promise<void> => {
    const uris = Array.isArray(selected) ? selected : [clicked ?? vscode.window.activeTextEditor?.document.uri];
    const recordings = uris.flatMap((uri) => (uri instanceof vscode.Uri && uri.scheme === "file" ? uri.fsPath : []));
    return recordings.length > 0 ? open({ recordings }, vscode.ViewColumn.Active) : simulate();
  };

  context.subscriptions.push(
    vscode.commands.registerCommand(SIMULATE_COMMAND, simulate),
    vscode.commands.registerCommand("contextBudget.simulateTranscript", simulateRecording),
    vscode.window.registerWebviewPanelSerializer(PANEL_TYPE, {
      async deserializeWebviewPanel(view) {
        if (shown) view.dispose();
        else await adopt(view).open({});
      },
    }),
  );
}

/** After a reload, a hidden panel is only a tab until it is shown. The new panel has its state, and takes its place. */
async function closeUnrestoredTabs(): Promise<void> {
  const isPanel = ({ input }: vscode.Tab): boolean =>
    input instanceof vscode.TabInputWebview && input.viewType.endsWith(PANEL_TYPE);
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs).filter(isPanel);
  if (tabs.length > 0) await vscode.window.tabGroups.close(tabs, true);
}
