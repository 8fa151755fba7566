// The simulator panel's page.
import "./panel.css";
import type { WebviewApi } from "vscode-webview";
import { headline } from "../../shared/src/replayWords";
import type { ShownReport } from "../../shared/src/shownReport";
import type { Options, Sender, Status, ToHost, ToPage } from "../src/simulator/panelMessages";
import type { PanelState } from "../src/simulator/panelState";
import { OpenedCallView } from "./controls/openedCall";
import { PolicyPane } from "./controls/policyPane";
import { Toolbar } from "./controls/toolbar";
import { button, fill, h, type Child } from "./dom";
import { ReportView } from "./views/reportView";

/** It draws the host's state, and keeps none of its own. */
class Page {
  private editsSent = 0;
  private readonly sender: Sender = {
    send: (message) => this.editor.postMessage(message),
    edit: (edit) => {
      this.editsSent++;
      this.state = undefined;
      this.sender.send({ type: "edit", edit });
    },
  };
  private readonly toolbar = new Toolbar(this.sender);
  private readonly policy = new PolicyPane(this.sender);
  private readonly openedCall = new OpenedCallView(this.sender);
  private readonly placeholder = h("div", { id: "placeholder" });
  private readonly announcement = h("div", { class: "unseen", role: "status" });
  private readonly view = new ReportView({
    onSelect: (value) => this.sender.edit({ type: "choose", choice: "selection", value }),
    openCall: (address) => this.openedCall.open(address),
  });
  private readonly main = h("main", {}, this.placeholder, this.view.overview, this.policy.element, this.view.details);
  /** Absent while the host has yet to answer an edit. */
  private state?: PanelState;
  private options: Options = { fields: [], targets: [], agents: [] };
  private status?: Status;
  private report?: ShownReport;

  constructor(private readonly editor: WebviewApi<never>) {
    document.body.append(this.toolbar.element, this.main, this.announcement);
    // The toolbar stays on top and grows with its notices. The settings stay just under it.
    const { element: toolbar } = this.toolbar;
    new ResizeObserver(() => this.main.style.setProperty("--toolbar", `${toolbar.offsetHeight}px`)).observe(toolbar);
    this.drawStatus();
  }

  receive(message: ToPage): void {
    switch (message.type) {
      case "state":
        if (message.edits < this.editsSent) return;
        this.state = message.state;
        this.view.choose(message.state.selection);
        return this.drawControls();
      case "options":
        this.options = { ...this.options, ...message.options };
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

  private drawControls(): void {
    if (!this.state) return;
    this.toolbar.showSubject(this.state, this.options.agents);
    this.policy.show(this.state, this.options, this.report);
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
    const { report, view, status = { notices: [], stale: false } } = this;
    this.toolbar.showStatus(status);
    view.overview.hidden = view.details.hidden = !report;
    view.overview.ariaBusy = String(status.progress !== undefined);
    this.main.classList.toggle("stale", status.stale);
    this.placeholder.hidden = report !== undefined;
    fill(this.placeholder, !report && (status.progress || !this.status ? h("p", {}, "Replaying…") : this.invitation()));
  }

  private invitation(): Child {
    return [
      h("h2", { class: "headline" }, "Nothing has been replayed"),
      h(
        "p",
        {},
        "A recording is a log of an agent at work, such as a Claude Code or Codex session, LangChain state, or OpenAI or Anthropic messages. Replay one to see what a policy would save, stop and lose.",
      ),
      h(
        "div",
        { class: "actions" },
        button("choose", "Choose a recording…", () => this.sender.send({ type: "chooseRecording" }), {
          class: "primary",
        }),
        button("example", "Try the example", () => this.sender.send({ type: "useExample" })),
      ),
    ];
  }
}

function parseReport(json: string | undefined): ShownReport | undefined {
  return json === undefined ? undefined : (JSON.parse(json) as ShownReport);
}

const editor = acquireVsCodeApi<never>();
const page = new Page(editor);
const unread: ToPage[] = [];

/** Waits while a button or a row is held down, as a redraw would replace it and lose the click. */
function readMessages(): void {
  if (document.querySelector(":is(button, summary, tr):active")) requestAnimationFrame(readMessages);
  else for (const message of unread.splice(0)) page.receive(message);
}

window.addEventListener("message", (event: MessageEvent<ToPage>) => {
  unread.push(event.data);
  readMessages();
});
editor.postMessage({ type: "ready" } satisfies ToHost);
