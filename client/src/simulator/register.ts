import * as vscode from "vscode";
import { SIMULATE_COMMAND, type LensArgument } from "../../../shared/src/simulatorMessages";
import type { Server } from "../server";
import { PANEL_TYPE, SimulatorPanel, type Opening } from "./panel";
import type { PanelState } from "./panelMessages";
import { pickTranscripts } from "./pickers";
import { RequestDiffs } from "./requestDiffs";
import { SimulatorServer } from "./simulatorServer";

/** The simulator's commands. They share one panel. */
export function registerSimulator(context: vscode.ExtensionContext, languageServer: Server): void {
  const server = new SimulatorServer(languageServer);
  const services = { server, diffs: new RequestDiffs(), extension: context.extensionUri };
  let panel: SimulatorPanel | undefined;

  const adopt = (view: vscode.WebviewPanel, state?: PanelState): SimulatorPanel => {
    view.onDidDispose(() => (panel = undefined));
    return (panel = new SimulatorPanel(view, services, state));
  };
  const open = (opening: Opening, viewColumn: vscode.ViewColumn): Promise<void> =>
    (panel ?? adopt(vscode.window.createWebviewPanel(PANEL_TYPE, "Token Policy", viewColumn))).open(opening);

  const simulate = async (argument?: LensArgument | object): Promise<void> => {
    // A menu may pass something of its own.
    const lens = argument && ("policyFile" in argument || "policy" in argument) ? argument : undefined;
    if (lens && panel?.hasTranscripts) return panel.open(lens);
    const picked = await pickTranscripts(server);
    if (!picked) return;
    if (lens) await open({ transcripts: picked.transcripts, ...lens }, vscode.ViewColumn.Beside);
    else await open(picked, vscode.ViewColumn.Active);
  };

  /** The explorer also passes everything that is selected. */
  const simulateTranscript = (clicked?: vscode.Uri, selected?: unknown): Promise<void> => {
    const uris = Array.isArray(selected) ? selected : [clicked ?? vscode.window.activeTextEditor?.document.uri];
    const transcripts = uris.flatMap((uri) => (uri instanceof vscode.Uri && uri.scheme === "file" ? uri.fsPath : []));
    return transcripts.length > 0 ? open({ transcripts }, vscode.ViewColumn.Active) : simulate();
  };

  context.subscriptions.push(
    services.diffs,
    vscode.commands.registerCommand(SIMULATE_COMMAND, simulate),
    vscode.commands.registerCommand("contextBudget.simulateTranscript", simulateTranscript),
    vscode.window.registerWebviewPanelSerializer(PANEL_TYPE, {
      deserializeWebviewPanel(view, kept: { state?: PanelState } | undefined) {
        // A hidden panel is restored only when it is shown, by which time a command may have opened another.
        if (panel) view.dispose();
        else return adopt(view, kept?.state).open({});
        return Promise.resolve();
      },
    }),
  );
}
