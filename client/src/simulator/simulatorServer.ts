import * as vscode from "vscode";
import { SIMULATOR_PROGRESS, type Progress } from "../../../shared/src/simulatorMessages";
import type { Server } from "../server";
import type { Ask } from "./panelHost";

/** The simulator's requests to the language server, typed. */
export class SimulatorServer {
  private readonly progress = new vscode.EventEmitter<Progress>();
  readonly onProgress = this.progress.event;
  private listener?: vscode.Disposable;

  constructor(private readonly server: Server) {}

  readonly ask: Ask = async (method, params, signal) => {
    const client = await this.server.client();
    this.listener ??= client.onNotification(SIMULATOR_PROGRESS, (progress: Progress) => this.progress.fire(progress));
    signal?.throwIfAborted();
    const work = new vscode.CancellationTokenSource();
    signal?.addEventListener("abort", () => work.cancel());
    return client.sendRequest(method, params, work.token);
  };
}
