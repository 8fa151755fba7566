import os from "node:os";
import path from "node:path";
import * as vscode from "vscode";
import { formatNumber } from "../../../shared/src/format";
import { mergeSettings, sameSettings, withSetting, type Settings } from "../../../shared/src/settingsTree";
import type { CallAddress, Scenario } from "../../../shared/src/simulatorMessages";
import { loadPage } from "./pageHtml";
import type { Notice, PanelState, ToHost, ToPage } from "./panelMessages";
import { pickPolicyFile, pickTranscripts } from "./pickers";
import { PolicyFile, savePolicyAs } from "./policyFile";
import { Replays } from "./replays";
import type { RequestDiffs } from "./requestDiffs";
import { messageOf, type SimulatorServer } from "./simulatorServer";

export const PANEL_TYPE = "contextBudget.simulator";

/** What to change in the panel. What is left out stays as it is. */
export interface Opening {
  transcripts?: string[];
  policyFile?: string;
  policy?: Settings;
  origin?: string;
}

export interface Services {
  server: SimulatorServer;
  diffs: RequestDiffs;
  extension: vscode.Uri;
}

/** The host of the panel's page. It owns the state, so the page can be dropped whenever it is hidden. */
export class SimulatorPanel {
  private readonly server: SimulatorServer;
  private readonly replays: Replays;
  private file?: PolicyFile;
  private fileWatch?: vscode.Disposable;
  private fileReads = 0;
  private fileProblem?: Notice;
  /** About the author's last action. */
  private notice?: Notice;
  private disposed = false;

  constructor(
    private readonly view: vscode.WebviewPanel,
    private readonly services: Services,
    private state: PanelState = { transcripts: [], openedAt: 0, policy: {} },
  ) {
    this.server = services.server;
    this.replays = new Replays(this.server, { onStatus: () => this.postStatus(), onReport: () => this.postReport() });
    const refresh = (): void => {
      this.replays.forgetPinned();
      this.replay();
    };
    const subscriptions = vscode.Disposable.from(
      view.webview.onDidReceiveMessage((message: ToHost) => this.receive(message)),
      this.server.onProgress((progress) => this.replays.showProgress(progress)),
      vscode.workspace.onDidGrantWorkspaceTrust(refresh),
      // The saved file may be the assumed agent's, or a strategy module.
      vscode.workspace.onDidSaveTextDocument(({ fileName }) => {
        if (this.state.agent || /\.[cm]?js$/i.test(fileName)) refresh();
      }),
    );
    view.onDidDispose(() => {
      this.disposed = true;
      vscode.Disposable.from(subscriptions, ...(this.fileWatch ? [this.fileWatch] : [])).dispose();
      this.replays.cancel();
      this.server.ask("contextBudget/simulator/release", {}).catch(() => undefined);
    });
    this.bindFile(state.file?.path);
    loadPage(view.webview, services.extension);
  }

  get hasTranscripts(): boolean {
    return this.state.transcripts.length > 0;
  }

  async open({ transcripts, policyFile, policy, origin }: Opening): Promise<void> {
    if (!this.view.visible && (transcripts || policyFile || policy)) this.view.reveal();
    if (transcripts) this.state = { ...this.state, transcripts, openedAt: Date.now() };
    const isAnotherFile = policyFile && vscode.Uri.file(policyFile).fsPath !== this.file?.uri.fsPath;
    if (policy || isAnotherFile) {
      const file = policyFile === undefined ? undefined : { path: policyFile, settings: {} };
      this.state = { ...this.state, policy: policy ?? {}, origin, file };
      this.bindFile(policyFile);
    }
    await this.readFile();
    this.change({});
  }

  private async receive(message: ToHost): Promise<void> {
    try {
      await this.handle(message);
    } catch (error) {
      this.tell({ severity: "error", text: messageOf(error) });
    }
  }

  private async handle(message: ToHost): Promise<unknown> {
    const { server, state } = this;
    switch (message.type) {
      case "ready":
        this.post({ type: "state", state });
        this.postReport();
        this.postStatus();
        this.post({ type: "fields", fields: await server.ask("contextBudget/simulator/fields", {}) });
        return this.post({ type: "agents", agents: await server.ask("contextBudget/simulator/agents", {}) });
      case "chooseTranscript":
        return pickTranscripts(server).then((picked) => picked && this.open(picked));
      case "useExample":
        return this.open((await server.ask("contextBudget/simulator/recordings", { candidates: [] })).example);
      case "choosePolicy":
        return pickPolicyFile().then((policyFile) => (policyFile ? this.open({ policyFile }) : undefined));
      case "showPolicyFile":
        return this.file && vscode.window.showTextDocument(this.file.uri, { viewColumn: this.otherColumn });
      case "reload":
        return this.change({ openedAt: Date.now() });
      case "replay":
        return this.change({});
      case "cancel":
        this.replays.cancel();
        return this.postStatus();
      case "set":
        return this.change({ policy: withSetting(state.policy, message.path, message.value) });
      case "assumeAgent":
        return this.change({ agent: message.agent });
      case "revert":
        return this.change({ policy: state.file?.settings ?? {}, origin: undefined });
      case "pin":
        return this.change({ pinned: { policy: state.policy, policyFolder: this.scenario.policyFolder } });
      case "unpin":
        return this.change({ pinned: undefined });
      case "restorePinned":
        return this.change({ policy: state.pinned?.policy ?? state.policy });
      case "tune":
        return this.tune(message.fit);
      case "save":
      case "saveAs":
        return this.save(message.type === "saveAs");
      case "copyPython":
        await vscode.env.clipboard.writeText(await server.ask("contextBudget/simulator/python", this.scenario));
        return this.tell({ severity: "info", text: "Copied the policy as Python." });
      case "openCall":
        return this.openCall(message);
      case "compareRequests":
        return this.compareRequests(message);
    }
  }

  private change(change: Partial<PanelState>): void {
    this.state = { ...this.state, ...change };
    this.notice = undefined;
    this.post({ type: "state", state: this.state });
    this.replay();
  }

  private replay(): void {
    if (this.disposed || !this.hasTranscripts) return;
    const { scenario, state } = this;
    void this.replays.replay(scenario, state.pinned && { ...scenario, ...state.pinned });
  }

  private async tune(fit: number): Promise<void> {
    const policy = await this.replays.tune(this.scenario, fit);
    if (!policy) return;
    this.change({ policy });
    this.tell({ severity: "info", text: `Tuned: every call fits in ${formatNumber(fit)} tokens.` });
  }

  private async openCall({ conversation, call }: CallAddress): Promise<void> {
    const opened = await this.replays.open({ conversation, call });
    if (opened) this.post({ type: "call", call: opened });
  }

  private async compareRequests({ conversation, call }: CallAddress): Promise<void> {
    const params = { ...(this.replays.shown?.scenario ?? this.scenario), conversation, call };
    await this.services.diffs.show(call, await this.server.ask("contextBudget/simulator/requests", params));
  }

  private bindFile(file: string | undefined): void {
    this.fileWatch?.dispose();
    this.fileProblem = undefined;
    this.file = file === undefined ? undefined : new PolicyFile(file, this.server);
    this.fileWatch = this.file?.watch(() => void this.readFile().then((changed) => changed && this.change({})));
  }

  /** Takes in what the author changed in the file, and keeps the panel's other changes. True if there was any. */
  private async readFile(): Promise<boolean> {
    const [file, read] = [this.file, ++this.fileReads];
    const settings = await file?.read().catch((error: unknown) => new Error(messageOf(error)));
    if (!settings || file !== this.file || read !== this.fileReads) return false;
    this.fileProblem = settings instanceof Error ? { severity: "error", text: settings.message } : undefined;
    this.postStatus();
    const known = this.state.file!;
    if (settings instanceof Error || sameSettings(known.settings, settings)) return false;
    const policy = mergeSettings(known.settings, settings, this.state.policy) as Settings;
    this.state = { ...this.state, policy, file: { ...known, settings } };
    return true;
  }

  private async save(elsewhere: boolean): Promise<void> {
    if (await this.readFile()) this.change({});
    const { file, scenario } = this;
    const isBundled = file?.uri.fsPath.startsWith(this.services.extension.fsPath + path.sep);
    if (file && !elsewhere && !isBundled && (await file.exists())) {
      await file.update(scenario);
    } else {
      const saved = await savePolicyAs(this.server, scenario, isBundled ? homeFolder() : scenario.policyFolder, file);
      if (!saved) return;
      const settings = await saved.read();
      this.bindFile(saved.path);
      this.state = { ...this.state, policy: settings, origin: undefined, file: { path: saved.path, settings } };
    }
    await this.readFile();
    this.change({});
  }

  private get scenario(): Scenario {
    const { transcripts, openedAt, policy, agent, file } = this.state;
    return { transcripts, openedAt, policy, agent, policyFolder: file ? path.dirname(file.path) : homeFolder() };
  }

  private get otherColumn(): vscode.ViewColumn {
    return this.view.viewColumn === vscode.ViewColumn.One ? vscode.ViewColumn.Beside : vscode.ViewColumn.One;
  }

  private tell(notice: Notice): void {
    this.notice = notice;
    this.postStatus();
  }

  private postStatus(): void {
    const { progress, notices, stale } = this.replays;
    const all = [this.fileProblem, ...notices, this.notice].filter((notice) => notice !== undefined);
    this.post({ type: "status", status: { progress, notices: all, stale: stale || this.fileProblem !== undefined } });
  }

  private postReport(): void {
    this.post({ type: "report", report: this.replays.shown?.report, pinned: this.replays.shown?.pinned });
  }

  private post(message: ToPage): void {
    if (!this.disposed) void this.view.webview.postMessage(message);
  }
}

/** Where a policy without a file is taken to be. */
function homeFolder(): string {
  return vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? os.homedir();
}
