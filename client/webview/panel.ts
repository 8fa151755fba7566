// The simulator panel's page.
import "./panel.css";
import type { WebviewApi } from "vscode-webview";
import { headline } from "../../shared/src/replayWords";
import type { ShownReport } from "../../shared/src/shownReport";
import type { AgentChoice, SettingField } from "../../shared/src/simulatorMessages";
import type { PanelState, Status, ToHost, ToPage } from "../src/simulator/panelMessages";
import { OpenedCallView } from "./controls/openedCall";
import { PolicyPane } from "./controls/policyPane";
import { Toolbar } from "./controls/toolbar";
import { button, fill, h, type Child } from "./dom";
import { ReportView, type Selection } from "./views/reportView";

/** The editor keeps this while the page is hidden, and hands `state` back to the host after a reload. */
interface Kept {
  state?: PanelState;
  selection?: Selection;
}

class Page {
  private readonly send = (message: ToHost): void => this.editor.postMessage(message);
  private readonly toolbar = new Toolbar(this.send);
  private readonly policy = new PolicyPane(this.send);
  private readonly openedCall = new OpenedCallView(this.send);
  private readonly placeholder = h("div", { id: "placeholder" });
  private readonly announcement = h("div", { class: "unseen", role: "status" });
  private readonly view: ReportView;
  private readonly main: HTMLElement;
  private kept: Kept;
  private fields: SettingField[] = [];
  private agents: AgentChoice[] = [];
  private status: Status = { notices: [], stale: false };
  private report?: ShownReport;

  constructor(private readonly editor: WebviewApi<Kept>) {
    this.kept = editor.getState() ?? {};
    this.view = new ReportView(this.kept.selection, {
      onSelect: (selection) => this.keep({ selection }),
      openCall: (address) => this.openedCall.open(address),
    });
    this.main = h("main", {}, this.placeholder, this.view.overview, this.policy.element, this.view.details);
    document.body.append(this.toolbar.element, this.main, this.announcement);
    // The toolbar stays on top and grows with its notices. The settings stay just under it.
    const { element: toolbar } = this.toolbar;
    new ResizeObserver(() => this.main.style.setProperty("--toolbar", `${toolbar.offsetHeight}px`)).observe(toolbar);
    this.drawStatus();
  }

  receive(message: ToPage): void {
    switch (message.type) {
      case "state":
        if (message.state.transcripts.join() !== this.kept.state?.transcripts.join()) this.view.forgetSelection();
        this.keep({ state: message.state });
        return this.drawControls();
      case "fields":
        this.fields = message.fields;
        return this.drawControls();
      case "agents":
        this.agents = message.agents;
        return this.drawControls();
      case "status":
        this.status = message.status;
        return this.drawStatus();
      case "report":
        return this.drawReport(parseReport(message.report), parseReport(message.pinned));
      case "call":
        this.openedCall.receive(message.call);
        if (this.report) this.view.drawCall();
    }
  }

  private keep(change: Kept): void {
    this.kept = { ...this.kept, ...change };
    this.editor.setState(this.kept);
  }

  private drawControls(): void {
    if (!this.kept.state) return;
    this.toolbar.showSubject(this.kept.state, this.agents);
    this.policy.show(this.kept.state, this.fields, this.report);
  }

  private drawReport(report: ShownReport | undefined, pinned: ShownReport | undefined): void {
    this.report = report;
    this.openedCall.receive(undefined);
    this.drawStatus();
    if (report) this.view.show(report, pinned);
    this.announcement.textContent = report ? headline(report.summary) : "";
    this.drawControls();
  }

  private drawStatus(): void {
    const { report, status, view } = this;
    this.toolbar.showStatus(status);
    view.overview.hidden = view.details.hidden = !report;
    view.overview.ariaBusy = String(status.progress !== undefined);
    this.main.classList.toggle("stale", status.stale);
    this.placeholder.hidden = report !== undefined;
    fill(
      this.placeholder,
      !report && (status.progress || !this.kept.state ? h("p", {}, "Replaying…") : this.invitation()),
    );
  }

  private invitation(): Child {
    return [
      h("h2", { class: "headline" }, "Nothing has been replayed"),
      h(
        "p",
        {},
        "A transcript is a recording of an agent at work: a Claude Code, Codex or pi session, LangChain or ADK state, or OpenAI or Anthropic messages. Replay one to see what a policy would save, stop and lose.",
      ),
      h(
        "div",
        { class: "actions" },
        button("choose", "Choose a transcript…", () => this.send({ type: "chooseTranscript" }), { class: "primary" }),
        button("example", "Try the example", () => this.send({ type: "useExample" })),
      ),
    ];
  }
}

function parseReport(json: string | undefined): ShownReport | undefined {
  return json === undefined ? undefined : (JSON.parse(json) as ShownReport);
}

const editor = acquireVsCodeApi<Kept>();
const page = new Page(editor);
window.addEventListener("message", (event: MessageEvent<ToPage>) => page.receive(event.data));
editor.postMessage({ type: "ready" } satisfies ToHost);
