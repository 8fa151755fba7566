import * as vscode from "vscode";
import {
  SIMULATOR_PROGRESS,
  type ParamsOf,
  type Progress,
  type ResultOf,
  type SimulatorMethod,
} from "../../../shared/src/simulatorMessages";
import type { Server } from "../server";

/** The simulator's requests to the language server, typed. */
export class SimulatorServer {
  private readonly progress = new vscode.EventEmitter<Progress>();
  readonly onProgress = this.progress.event;
  private listener?: vscode.Disposable;

  constructor(private readonly server: Server) {}

  async ask<Method extends SimulatorMethod>(
    method: Method,
    params: ParamsOf<Method>,
    token?: vscode.CancellationToken,
  ): Promise<ResultOf<Method>> {
    const client = await this.server.client();
    this.listener ??= client.onNotification(SIMULATOR_PROGRESS, (progress: Progress) => this.progress.fire(progress));
    // An undefined token would be sent as a second parameter.
    return token ? client.sendRequest(method, params, token) : client.sendRequest(method, params);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
