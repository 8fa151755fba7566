import type { Settings } from "../../../shared/src/settingsTree";
import type { CallAddress, OpenedCall, Progress, Scenario } from "../../../shared/src/simulatorMessages";
import { messageOf, type Ask } from "./panelHost";
import type { Notice } from "./panelMessages";

const UNTRUSTED = "The strategy module did not run, because this workspace is not trusted. The figures leave it out.";

/** The panel's long work. A new piece supersedes the last, so the page only ever gets the latest answer. */
export class Replays {
  /** The scenario that `report` is of. */
  shown?: { scenario: Scenario; report: string; pinned?: string };
  progress?: Progress;
  notices: Notice[] = [];
  /** `shown` is not of the latest scenario. */
  stale = false;
  private latest?: AbortController;
  /** The work that reads the recordings. A changed setting leaves it running, as the next replay needs its result. */
  private reading?: { openedAt: number; work: AbortController };
  private opening?: AbortController;
  private pinned?: { key: string; report: string };

  constructor(
    private readonly ask: Ask,
    private readonly listener: { onStatus(): void; onReport(): void },
  ) {}

  async replay(scenario: Scenario, pinnedScenario: Scenario | undefined): Promise<void> {
    if (this.shown && this.shown.scenario.openedAt !== scenario.openedAt) {
      this.shown = undefined;
      this.listener.onReport();
    }
    this.stale = true;
    this.opening?.abort();
    const result = await this.run("Replaying", scenario, async (signal) => ({
      ...(await this.ask("contextBudget/simulator/replay", scenario, signal)),
      pinned:
        pinnedScenario &&
        (await this.pinnedReport(pinnedScenario, signal).catch((error: unknown) => new Error(messageOf(error)))),
    }));
    if (!result) return;
    const { report, pinned } = result;
    this.shown = { scenario, report, pinned: pinned instanceof Error ? undefined : pinned };
    if (pinned instanceof Error)
      this.notices.push({ severity: "warning", text: `The pinned policy cannot be replayed. ${pinned.message}` });
    this.stale = false;
    if (result.strategiesLeftOut) this.notices.push({ severity: "warning", text: UNTRUSTED });
    this.listener.onReport();
    this.listener.onStatus();
  }

  tune(scenario: Scenario, fit: number, target: string): Promise<Settings | undefined> {
    return this.run("Tuning", scenario, (signal) =>
      this.ask("contextBudget/simulator/tune", { ...scenario, fit, target }, signal),
    );
  }

  /** A call of the shown replay. Gives nothing if another call or replay is wanted first. */
  async open(address: CallAddress): Promise<OpenedCall | undefined> {
    if (!this.shown || this.stale) return undefined;
    this.opening?.abort();
    const { signal } = (this.opening = new AbortController());
    try {
      const opened = await this.ask("contextBudget/simulator/call", { ...this.shown.scenario, ...address }, signal);
      return signal.aborted ? undefined : opened;
    } catch (error) {
      if (signal.aborted) return undefined;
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
    this.reading?.work.abort();
    this.latest?.abort();
    this.reading = this.latest = this.progress = undefined;
    this.notices = [{ severity: "info", text: "Cancelled." }];
  }

  private async pinnedReport(scenario: Scenario, signal: AbortSignal): Promise<string> {
    const key = JSON.stringify(scenario);
    if (this.pinned?.key !== key) {
      const { report } = await this.ask("contextBudget/simulator/replay", scenario, signal);
      this.pinned = { key, report };
    }
    return this.pinned.report;
  }

  /** Gives nothing if the work fails, is cancelled or is superseded. */
  private async run<Result>(
    task: string,
    { openedAt }: Scenario,
    perform: (signal: AbortSignal) => Promise<Result>,
  ): Promise<Result | undefined> {
    const work = new AbortController();
    if (this.latest !== this.reading?.work) this.latest?.abort();
    if (this.reading?.openedAt !== openedAt) {
      this.reading?.work.abort();
      this.reading = { openedAt, work };
    }
    [this.latest, this.progress] = [work, { task }];
    this.listener.onStatus();

    const outcome = await perform(work.signal).then(
      (result) => ({ result, notices: [] }),
      (error: unknown) => ({ result: undefined, notices: [{ severity: "error" as const, text: messageOf(error) }] }),
    );
    if (this.latest !== work) return undefined;
    [this.progress, this.notices] = [undefined, outcome.notices];
    this.listener.onStatus();
    return outcome.result;
  }
}
