import * as vscode from "vscode";
import type { Settings } from "../../../shared/src/settingsTree";
import type { CallAddress, OpenedCall, Progress, Scenario } from "../../../shared/src/simulatorMessages";
import type { Notice } from "./panelMessages";
import { messageOf, type SimulatorServer } from "./simulatorServer";

const UNTRUSTED = "The strategy module did not run, because this workspace is not trusted. The figures leave it out.";

/** The panel's long work. A new piece supersedes the last, so the page only ever gets the latest answer. */
export class Replays {
  /** The scenario that `report` is of. */
  shown?: { scenario: Scenario; report: string; pinned?: string };
  progress?: Progress;
  notices: Notice[] = [];
  /** `shown` is not of the latest scenario. */
  stale = false;
  private latest?: vscode.CancellationTokenSource;
  /** The work that reads the transcripts. A changed setting leaves it running, as the next replay needs its result. */
  private reading?: { openedAt: number; work: vscode.CancellationTokenSource };
  private opening?: vscode.CancellationTokenSource;
  private pinned?: { key: string; report: string };

  constructor(
    private readonly server: SimulatorServer,
    private readonly listener: { onStatus(): void; onReport(): void },
  ) {}

  async replay(scenario: Scenario, pinnedScenario: Scenario | undefined): Promise<void> {
    if (this.shown && this.shown.scenario.openedAt !== scenario.openedAt) {
      this.shown = undefined;
      this.listener.onReport();
    }
    this.stale = true;
    this.opening?.cancel();
    const result = await this.run("Replaying", scenario, async (token) => ({
      ...(await this.server.ask("contextBudget/simulator/replay", scenario, token)),
      pinned: pinnedScenario && (await this.pinnedReport(pinnedScenario, token)),
    }));
    if (!result) return;
    this.shown = { scenario, report: result.report, pinned: result.pinned };
    this.stale = false;
    if (result.strategiesLeftOut) this.notices.push({ severity: "warning", text: UNTRUSTED });
    this.listener.onReport();
    this.listener.onStatus();
  }

  tune(scenario: Scenario, fit: number): Promise<Settings | undefined> {
    return this.run("Tuning", scenario, (token) =>
      this.server.ask("contextBudget/simulator/tune", { ...scenario, fit }, token),
    );
  }

  /** A call of the shown replay. Gives nothing if another call or replay is wanted first. */
  async open(address: CallAddress): Promise<OpenedCall | undefined> {
    if (!this.shown || this.stale) return undefined;
    this.opening?.cancel();
    const { token } = (this.opening = new vscode.CancellationTokenSource());
    try {
      const opened = await this.server.ask(
        "contextBudget/simulator/call",
        { ...this.shown.scenario, ...address },
        token,
      );
      return token.isCancellationRequested ? undefined : opened;
    } catch (error) {
      if (token.isCancellationRequested) return undefined;
      throw error;
    }
  }

  /** For when something outside the scenario has changed, such as the agent's files. */
  forgetPinned(): void {
    this.pinned = undefined;
  }

  showProgress(progress: Progress): void {
    if (!this.progress) return;
    this.progress = progress;
    this.listener.onStatus();
  }

  cancel(): void {
    this.reading?.work.cancel();
    this.latest?.cancel();
    this.reading = this.latest = this.progress = undefined;
    this.notices = [{ severity: "info", text: "Cancelled." }];
  }

  private async pinnedReport(scenario: Scenario, token: vscode.CancellationToken): Promise<string> {
    const key = JSON.stringify(scenario);
    if (this.pinned?.key !== key) {
      const { report } = await this.server.ask("contextBudget/simulator/replay", scenario, token).catch((error) => {
        throw new Error(`The pinned policy cannot be replayed. ${messageOf(error)}`);
      });
      this.pinned = { key, report };
    }
    return this.pinned.report;
  }

  /** Gives nothing if the work fails, is cancelled or is superseded. */
  private async run<Result>(
    task: string,
    { openedAt }: Scenario,
    perform: (token: vscode.CancellationToken) => Promise<Result>,
  ): Promise<Result | undefined> {
    const work = new vscode.CancellationTokenSource();
    if (this.latest !== this.reading?.work) this.latest?.cancel();
    if (this.reading?.openedAt !== openedAt) {
      this.reading?.work.cancel();
      this.reading = { openedAt, work };
    }
    [this.latest, this.progress] = [work, { task }];
    this.listener.onStatus();

    const outcome = await perform(work.token).then(
      (result) => ({ result, notices: [] }),
      (error: unknown) => ({ result: undefined, notices: [{ severity: "error" as const, text: messageOf(error) }] }),
    );
    if (this.latest !== work) return undefined;
    [this.progress, this.notices] = [undefined, outcome.notices];
    this.listener.onStatus();
    return outcome.result;
  }
}
