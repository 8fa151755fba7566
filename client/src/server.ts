import * as vscode from "vscode";
import { LanguageClient, TransportKind } from "vscode-languageclient/node";
import { FIGURES_CHANGED, TRUST_GRANTED, type InitializationOptions } from "../../shared/src/messages";
import { SIMULATOR_PROGRESS, type Progress } from "../../shared/src/simulatorMessages";
import { registerPreview } from "./preview";
import { linkToRenderedRules } from "./ruleLinks";

/** The language server's process. It starts when something first needs it. */
export class Server {
  readonly output = vscode.window.createOutputChannel("Context Budget", { log: true });
  private readonly figuresChanged = new vscode.EventEmitter<void>();
  readonly onFiguresChanged = this.figuresChanged.event;
  private readonly progress = new vscode.EventEmitter<Progress>();
  readonly onSimulatorProgress = this.progress.event;
  private readonly previewFixesOf: (client: LanguageClient) => void;
  private starting?: Promise<LanguageClient>;

  constructor(private readonly context: vscode.ExtensionContext) {
    this.previewFixesOf = registerPreview(context);
    const tellTrust = async (): Promise<void> => (await this.starting)?.sendNotification(TRUST_GRANTED);
    context.subscriptions.push(
      this.output,
      this.figuresChanged,
      this.progress,
      vscode.workspace.onDidGrantWorkspaceTrust(tellTrust),
    );
  }

  /** Whether it has been asked for. */
  get isWanted(): boolean {
    return this.starting !== undefined;
  }

  /** Starts the server if need be. The client stays the same object over a restart, with its handlers. */
  client(): Promise<LanguageClient> {
    return (this.starting ??= this.start());
  }

  /** Starts the server if need be, and sends it a request. */
  readonly ask = async <Result>(method: string, params: object = {}, signal?: AbortSignal): Promise<Result> => {
    const client = await this.client();
    signal?.throwIfAborted();
    const work = new vscode.CancellationTokenSource();
    signal?.addEventListener("abort", () => work.cancel());
    return client.sendRequest(method, params, work.token);
  };

  async restart(): Promise<void> {
    const running = await this.starting?.catch(() => (this.starting = undefined));
    await (running ? running.restart() : this.client());
  }

  async stop(): Promise<void> {
    await (await this.starting)?.stop();
  }

  private async start(): Promise<LanguageClient> {
    const client = new LanguageClient(
      "contextBudget",
      "Context Budget",
      { module: this.context.asAbsolutePath("dist/server.js"), transport: TransportKind.ipc },
      {
        // A reference may be any text file, and the language of a SKILL.md depends on the editor's version.
        documentSelector: [{ scheme: "file" }],
        outputChannel: this.output,
        middleware: { handleDiagnostics: linkToRenderedRules },
        initializationOptions: (): InitializationOptions => ({ trusted: vscode.workspace.isTrusted }),
      },
    );
    client.onNotification(FIGURES_CHANGED, () => this.figuresChanged.fire());
    client.onNotification(SIMULATOR_PROGRESS, (progress: Progress) => this.progress.fire(progress));
    this.previewFixesOf(client);
    await client.start();
    return client;
  }
}
