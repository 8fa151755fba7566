import { listed } from "../../../shared/src/format";
import type { Settings } from "../../../shared/src/settingsTree";
import type { CallAddress, OpenedCall, Progress, Replayed, Scenario } from "../../../shared/src/simulatorMessages";
import { messageOf, type Ask } from "./panelHost";
import type { Notice, PageData, ShownAddress } from "./panelMessages";

const UNTRUSTED = "The strategy module did not run, because this workspace is not trusted. The figures leave it out.";

/** The panel's long work. A new piece supersedes the last, so the page only ever gets the latest answer. */
export class Replays {
  shown?: { scenario: Scenario; unread: number; replay: NonNullable<PageData["replay"]> };
  progress?: Progress;
  notices: Notice[] = [];
  /** `shown` is not of the latest scenario. */
  stale = false;
  private latest?: AbortController;
  /** The work that reads the recordings. A changed setting leaves it running, as the next replay needs its result. */
  private reading?: { openedAt: number; work: AbortController };
  private opening?: AbortController;
  private pinned?: { key: string; report: string };
  private replays = 0;
  /** Every file that the chosen paths have given, so that one which a reload no longer finds is missed. */
  private known = { chosen: "", files: new Set<string>() };

  constructor(
    private readonly ask: Ask,
    /** The status has changed, and with it `news`. */
    private readonly onChange: (news?: Partial<PageData>) => void,
  ) {}

  async replay(scenario: Scenario, pinnedScenario: Scenario | undefined): Promise<void> {
    if (this.shown && this.shown.scenario.openedAt !== scenario.openedAt) this.show(undefined);
    this.stale = true;
    this.opening?.abort();
    const result = await this.run("Replaying", "replayed", scenario, async (signal) => ({
      ...(await this.ask("contextBudget/simulator/replay", scenario, signal)),
      pinned:
        pinnedScenario &&
        (await this.pinnedReport(pinnedScenario, signal).catch((error: unknown) => new Error(messageOf(error)))),
    }));
    if (!result) return;
    const { report, pinned } = result;
    const warnings = [
      ...this.leftOut(scenario, result),
      ...(pinned instanceof Error ? [`The pinned policy cannot be replayed. ${pinned.message}`] : []),
      ...(result.strategiesLeftOut ? [UNTRUSTED] : []),
    ];
    [this.notices, this.stale] = [warnings.map((text) => ({ severity: "warning", text })), false];
    const replay = { id: ++this.replays, report, pinned: pinned instanceof Error ? undefined : pinned };
    this.show({ scenario, unread: result.unread.length, replay });
  }

  show(shown: Replays["shown"]): void {
    this.shown = shown;
    this.onChange({ replay: shown?.replay ?? null });
  }

  tune(scenario: Scenario, fit: number, target: string): Promise<Settings | undefined> {
    return this.run("Tuning", "tuned", scenario, (signal) =>
      this.ask("contextBudget/simulator/tune", { ...scenario, fit, target }, signal),
    );
  }

  /** A call of the shown replay. Gives nothing if another call or replay is wanted first. */
  async open(address: ShownAddress): Promise<OpenedCall | undefined> {
    const params = this.paramsFor(address);
    if (!params || this.stale) return undefined;
    this.opening?.abort();
    const { signal } = (this.opening = new AbortController());
    try {
      const opened = await this.ask("contextBudget/simulator/call", params, signal);
      return signal.aborted ? undefined : opened;
    } catch (error) {
      if (signal.aborted) return undefined;
      throw error;
    }
  }

  /** Nothing, if the address is of a replay that is no longer shown. */
  paramsFor({ replay, ...address }: ShownAddress): (Scenario & CallAddress) | undefined {
    return this.shown?.replay.id === replay ? { ...this.shown.scenario, ...address } : undefined;
  }

  /** For when something outside the scenario has changed, such as the agent's files. */
  forgetPinned(): void {
    this.pinned = undefined;
  }

  showProgress(progress: Progress): void {
    if (!this.progress) return;
    this.progress = progress;
    this.onChange();
  }

  cancel(...notices: Notice[]): void {
    this.reading?.work.abort();
    this.latest?.abort();
    this.reading = this.latest = this.progress = undefined;
    this.notices = notices;
  }

  private leftOut({ recordings }: Scenario, { files, unread }: Replayed): string[] {
    if (this.known.chosen !== recordings.join("\n")) this.known = { chosen: recordings.join("\n"), files: new Set() };
    const accounted = new Set([...files, ...unread.map(({ path }) => path)]);
    for (const file of files) this.known.files.add(file);
    const gone = [...this.known.files].filter((file) => !accounted.has(file));
    return [
      ...unread.map(({ path, reason }) => `The figures leave out ${path}: ${reason}`),
      ...(gone.length > 0 ? [`The figures leave out ${listed(gone)}, which can no longer be replayed.`] : []),
    ];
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
    undone: string,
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
    this.onChange();

    const outcome = await perform(work.signal).then(
      (result) => ({ result, notices: [] }),
      (error: unknown) => ({
        result: undefined,
        notices: [{ severity: "error" as const, text: messageOf(error), undone }],
      }),
    );
    if (this.latest !== work) return undefined;
    [this.progress, this.notices] = [undefined, outcome.notices];
    this.onChange();
    return outcome.result;
  }
}
