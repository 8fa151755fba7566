import path from "node:path";
import { formatNumber } from "../../../shared/src/format";
import { listChanges } from "../../../shared/src/settingsTree";
import type { Progress, Scenario, TargetChoice } from "../../../shared/src/simulatorMessages";
import { messageOf, type Opening, type PanelHost } from "./panelHost";
import type { Notice, PageData, ToHost } from "./panelMessages";
import { edited, isUnsaved, withFileSettings, withRecordings, withReplacedPolicy, withSource } from "./panelState";
import type { PanelState } from "./panelState";
import { Replays } from "./replays";

/** What an action's failure leaves undone. */
const UNDONE: Partial<Record<ToHost["type"], string>> = {
  save: "saved",
  saveAs: "saved",
  pin: "pinned",
  tune: "tuned",
  copyAs: "copied",
};

/** The simulator panel, less its page and the editor. Every change of its state goes through `update`. */
export class SimulatorPanel {
  private readonly replays: Replays;
  private watched?: { file: string; stop(): void };
  private fileReads = 0;
  private fileProblem?: Notice;
  /** About the author's last action. */
  private notices: Notice[] = [];
  private pageEdits = 0;
  /** What the latest replay was asked for. */
  private replayed = "";
  private disposed = false;

  constructor(
    private readonly host: PanelHost,
    private state: PanelState,
  ) {
    this.replays = new Replays(host.ask, (news) => this.postStatus(news));
  }

  /** Changes nothing if it would replace unsaved settings, and the author wants to keep them. */
  async open({ recordings, policyFile: file, policy, origin }: Opening): Promise<void> {
    const isAnotherFile = file !== undefined && path.relative(file, this.state.source.file ?? "") !== "";
    if ((policy || isAnotherFile) && !(await this.mayReplacePolicy())) return this.update(this.state);
    let { state } = this;
    if (recordings) state = withRecordings(state, recordings, Date.now());
    if (isAnotherFile) state = withSource(state, { file, settings: {} });
    // A policy without a file is a `TokenPolicy(...)`.
    else if (policy) state = { ...withSource(state, { origin, settings: policy }), target: "harnest" };
    // The file is read first, so that no replay starts on its empty stand-in.
    this.state = state;
    await this.readFile();
    if (this.isFileBroken && (recordings || isAnotherFile)) this.replays.show(undefined);
  }

  async receive(message: ToHost): Promise<void> {
    try {
      await this.handle(message);
    } catch (error) {
      this.tell({ severity: "error", text: messageOf(error), undone: UNDONE[message.type] });
    }
  }

  showProgress(progress: Progress): void {
    this.replays.showProgress(progress);
  }

  /** For when something outside the state has changed, such as the workspace's trust. */
  replayAgain(): void {
    this.replays.forgetPinned();
    this.replayed = "";
    this.update(this.state);
  }

  /** It may be the assumed agent's, a strategy module, or the configuration with its prices. */
  noteSaved(file: string): void {
    if (this.state.assumedAgent || /\.[cm]?js$|context-budget\.\w+$/i.test(file)) this.replayAgain();
  }

  async noteRenamed(from: string, to: string): Promise<void> {
    const { source } = this.state;
    const inside = source.file === undefined ? ".." : path.relative(from, source.file);
    if (inside.split(path.sep)[0] === ".." || path.isAbsolute(inside)) return;
    this.state = { ...this.state, source: { ...source, file: path.join(to, inside) } };
    await this.readFile();
  }

  dispose(): void {
    this.disposed = true;
    this.watched?.stop();
    this.replays.cancel();
    this.host.ask("contextBudget/simulator/release", {}).catch(() => undefined);
  }

  private async handle(message: ToHost): Promise<unknown> {
    const { host, state } = this;
    switch (message.type) {
      case "ready":
        return this.greetPage();
      case "edit":
        this.pageEdits++;
        return this.update(edited(state, message.edit));
      case "chooseRecording":
        return host.pickRecordings().then((picked) => picked && this.open(picked));
      case "useExample":
        return this.open((await host.ask("contextBudget/simulator/recordings", { candidates: [] })).example);
      case "choosePolicy":
        return host.pickPolicyFile().then((policyFile) => (policyFile ? this.open({ policyFile }) : undefined));
      case "showPolicyFile":
        return state.source.file && host.showFile(state.source.file);
      case "reload":
        return this.update({ ...state, openedAt: Date.now() });
      case "replay":
        return this.replayAgain();
      case "cancel":
        this.replays.cancel({ severity: "info", text: "Cancelled." });
        return this.postStatus();
      case "pin":
        return this.pin();
      case "tune":
        return this.tune(message.fit, message.target);
      case "copyAs":
        return this.copyAs(message.target);
      case "save":
      case "saveAs":
        return this.save(message.type === "saveAs");
      case "openCall":
        return this.replays
          .open(message.address)
          .then((call) => call && host.post({ opened: { ...call, address: message.address } }));
      case "compareRequests": {
        const params = this.replays.paramsFor(message.address);
        return params && host.showDiff(params.call, await host.ask("contextBudget/simulator/diff", params));
      }
    }
  }

  /** The page is new each time that it is shown. */
  private async greetPage(): Promise<void> {
    const { host } = this;
    this.pageEdits = 0;
    this.postStatus({ state: this.state, edits: 0, replay: this.replays.shown?.replay ?? null });
    const fields = await host.ask("contextBudget/simulator/fields", {});
    host.post({ fields, targets: await host.ask("contextBudget/simulator/targets", {}) });
    host.post({ agents: await host.ask("contextBudget/simulator/agents", {}) });
  }

  /** Keeps it, shows it, and replays if the figures depend on what changed. */
  private update(state: PanelState): void {
    this.state = state;
    if (this.disposed) return;
    this.host.keep(state);
    this.host.post({ state, edits: this.pageEdits });
    const { scenario } = this;
    // What a broken file would hold is not known, so no figures stand for it.
    const asked = this.isFileBroken ? "nothing" : JSON.stringify([scenario, state.pinned]);
    if (asked === this.replayed) return;
    this.replayed = asked;
    if (this.isFileBroken) this.replays.cancel();
    this.tell();
    if (state.recordings.length > 0 && !this.isFileBroken)
      void this.replays.replay(scenario, state.pinned && { ...scenario, ...state.pinned });
  }

  private async pin(): Promise<void> {
    const { policy, policyFolder } = this.scenario;
    await this.host.ask("contextBudget/simulator/check", { policy });
    this.update({ ...this.state, pinned: { policy, policyFolder } });
  }

  private async tune(fit: number, target: TargetChoice): Promise<void> {
    const { scenario } = this;
    if (scenario.recordings.length === 0) throw new Error("Choose a recording to tune on.");
    this.tell();
    const policy = await this.replays.tune(scenario, fit, target.name);
    if (!policy) return;
    const changes = listChanges(scenario.policy, policy);
    // Tuning may have put an end to a replay.
    this.replayed = "";
    this.update(withReplacedPolicy(this.state, policy));
    const outcome = changes.length > 0 ? `It changed only: ${changes.join(", ")}.` : "Nothing had to change.";
    const exempt = Object.entries(policy.agents ?? {}).flatMap(([name, own]) => (isExempt(own) ? name : []));
    const rest = exempt.length > 0 ? ` It left out what is exempt: ${exempt.join(", ")}.` : "";
    this.tell({
      severity: "info",
      text: `Tuned to ${formatNumber(fit)} tokens for ${target.title}. ${outcome}${rest}`,
    });
  }

  private async copyAs({ name, title }: TargetChoice): Promise<void> {
    const { text, warnings } = await this.host.ask("contextBudget/simulator/export", {
      ...this.scenario,
      target: name,
    });
    await this.host.copy(text);
    this.tell(
      { severity: "info", text: `Copied the policy for ${title}.` },
      ...warnings.map((warning): Notice => ({ severity: "warning", text: warning })),
    );
  }

  private async mayReplacePolicy(): Promise<boolean> {
    if (!isUnsaved(this.state)) return true;
    const answer = await this.host.askAboutUnsaved();
    if (answer === "save") await this.receive({ type: "save" });
    return answer === "discard" || !isUnsaved(this.state);
  }

  private async save(elsewhere: boolean): Promise<void> {
    await this.readFile();
    const { scenario } = this;
    await this.host.ask("contextBudget/simulator/check", scenario);
    const file = await this.host.savePolicy(scenario, this.state.source.file, elsewhere);
    if (file === undefined) return;
    // As written, a moved policy has other paths to its strategies. Reading it takes those in, and keeps later edits.
    this.state = { ...this.state, source: { file, settings: scenario.policy } };
    await this.readFile();
    this.tell();
  }

  private async readFile(): Promise<void> {
    const [{ file }, read] = [this.state.source, ++this.fileReads];
    this.watch(file);
    const settings = file && (await this.host.readPolicy(file).catch((error: unknown) => new Error(messageOf(error))));
    if (read !== this.fileReads) return;
    if (settings instanceof Error) this.fileProblem = { severity: "error", text: settings.message, undone: "replayed" };
    else if (file && !settings)
      this.fileProblem = { severity: "warning", text: `${file} no longer exists. Save the policy to keep it.` };
    else this.fileProblem = undefined;
    this.update(
      file && !(settings instanceof Error) ? withFileSettings(this.state, settings || undefined) : this.state,
    );
    this.postStatus();
  }

  private watch(file: string | undefined): void {
    if (file === this.watched?.file || this.disposed) return;
    this.watched?.stop();
    this.watched =
      file === undefined ? undefined : { file, stop: this.host.watchPolicy(file, () => void this.readFile()) };
  }

  private get isFileBroken(): boolean {
    return this.fileProblem?.severity === "error";
  }

  private get scenario(): Scenario {
    const { recordings, openedAt, policy, assumedAgent, source } = this.state;
    const policyFolder = source.file ? path.dirname(source.file) : this.host.homeFolder();
    return { recordings, openedAt, policy, agent: assumedAgent, policyFolder };
  }

  private tell(...notices: Notice[]): void {
    this.notices = notices;
    this.postStatus();
  }

  private postStatus(news: Partial<PageData> = {}): void {
    const { replays, fileProblem } = this;
    const notices = byCause([...(fileProblem ? [fileProblem] : []), ...replays.notices, ...this.notices]);
    const [stale, unread] = [replays.stale || this.isFileBroken, replays.shown?.unread ?? 0];
    this.host.post({ ...news, status: { progress: replays.progress, notices, stale, unread } });
  }
}

/** One notice for each cause, which starts with all that it kept from being done. */
function byCause(notices: Notice[]): Notice[] {
  return [...new Map(notices.map(({ text, severity }) => [text, severity]))].map(([cause, severity]) => {
    const undone = new Set(notices.flatMap((notice) => (notice.text === cause && notice.undone) || []));
    return { severity, text: undone.size > 0 ? `Not ${[...undone].join(" or ")}. ${cause}` : cause };
  });
}

function isExempt(own: unknown): boolean {
  return own === null || (own as { enabled?: boolean }).enabled === false;
}
