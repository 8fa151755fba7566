import { formatNumber, quantity } from "../../../shared/src/format";
import type { ShownCall, ShownConversation, ShownReport } from "../../../shared/src/shownReport";
import type { Share } from "../../../shared/src/replay";
import { sameSettings } from "../../../shared/src/settingsTree";
import type { CallAddress } from "../../../shared/src/simulatorMessages";
import { button, fill, h, type Child } from "../dom";
import { compositionTable, savingsTable } from "./breakdown";
import { callSummary } from "./callSummary";
import { CallChart } from "./chart";
import { limitsOf } from "./chartMarks";
import { chosenIn, idOf, type Selection } from "./selection";
import { agentsTable, conversationNames, conversationsTable, DEFAULT_SORT } from "./summaryTables";
import { verdict } from "./verdict";
import { warningsOf } from "./warnings";

/** What the panel adds to the read-only views. */
export interface ReportExtras {
  onSelect?(selection: Selection): void;
  /** More about the chosen call. Call `drawCall` when more of it has arrived. */
  openCall?(address: CallAddress): { content: Child; composition?: Share[] };
}

/** The read-only views of a replay, which the panel and the HTML report share. */
export class ReportView {
  private readonly chart = new CallChart((call) => this.select({ call }));
  private readonly verdict = h("section", { id: "verdict", "aria-label": "Verdict" });
  private readonly conversations = h("section");
  private readonly chartHeading = h("div");
  private readonly call = h("section", { id: "call" });
  private readonly breakdown = h("section", { id: "breakdown", class: "columns" });
  readonly overview = h(
    "div",
    { class: "overview" },
    this.verdict,
    this.conversations,
    h("section", {}, this.chartHeading, this.chart.element),
  );
  readonly details = h("div", { class: "details" }, this.call, this.breakdown);
  private report!: ShownReport;
  private pinned?: ShownReport;
  private selection: Selection = {};

  constructor(private readonly extras: ReportExtras = {}) {}

  /** `report` has at least one conversation. */
  show(report: ShownReport, pinned?: ShownReport): void {
    [this.report, this.pinned] = [report, pinned];
    fill(this.verdict, verdict(report, pinned), warningsOf(report));
    this.drawSelection();
    // Another policy may move the open row.
    const row = this.conversations.querySelector<HTMLElement>(".open");
    const table = row?.closest(".scrolls");
    if (row && table) table.scrollTop = row.offsetTop - table.clientHeight / 2;
  }

  choose(selection: Selection): void {
    if (sameSettings(selection, this.selection)) return;
    this.selection = selection;
    if (this.report) this.drawSelection();
  }

  drawCall(): void {
    const { conversation, calls, call, index, agent } = chosenIn(this.report, this.selection);
    const limits = limitsOf(agent ? [agent] : conversation.agents);
    this.chart.show({ conversation, calls, limits, pinned: this.pinned?.transcripts[index], selected: call.call });

    const at = calls.indexOf(call);
    const jump = (id: string, label: string, target: ShownCall | undefined): Child =>
      button(id, label, () => target && this.select({ call: target.call }), { "aria-disabled": String(!target) });
    const stopped = new Set(conversation.aborts.map((abort) => abort.call));
    const jumpToNext = (id: string, label: string, wanted: (each: ShownCall) => boolean): Child =>
      calls.some(wanted) && jump(id, label, calls.slice(at + 1).find(wanted) ?? calls.find(wanted));
    const more = this.extras.openCall?.({ conversation: index, call: call.call });
    fill(
      this.call,
      heading(
        `Call ${formatNumber(call.call)} of ${formatNumber(conversation.calls.length)}`,
        h("span", { class: "muted small" }, `run ${formatNumber(call.run)}, ${call.agent_name}`),
        jump("previous-call", "Previous", calls[at - 1]),
        jump("next-call", "Next", calls[at + 1]),
        jumpToNext("next-loss", "Next loss", ({ lost_values }) => lost_values > 0),
        jumpToNext("next-stop", "Next stop", (each) => each.phase === "blocked" || stopped.has(each.call)),
      ),
      callSummary(call, conversation),
      more?.content,
    );
    this.drawBreakdown(conversation, call, more?.composition);
  }

  private select(change: Selection): void {
    const { conversation, agent } = chosenIn(this.report, this.selection);
    this.selection = { ...this.selection, conversation: idOf(conversation), agent: agent?.name, ...change };
    this.extras.onSelect?.(this.selection);
    if (Object.keys(change).join() === "call") this.drawCall();
    else this.drawSelection();
  }

  private drawSelection(): void {
    const { report, selection } = this;
    const { conversation, index, agent } = chosenIn(this.report, this.selection);
    const several = report.transcripts.length > 1;
    const name = conversationNames(report)(conversation);
    fill(
      this.conversations,
      several && [
        heading(quantity(report.transcripts.length, "conversation")),
        conversationsTable(report, {
          open: index,
          sort: selection.conversationSort ?? DEFAULT_SORT,
          onOpen: (opened) =>
            this.select({ conversation: idOf(report.transcripts[opened]!), agent: undefined, call: undefined }),
          onSort: (conversationSort) => this.select({ conversationSort }),
        }),
      ],
    );

    const { format, model, turns, calls, agents } = conversation;
    const about = [format, model, quantity(turns, "turn"), quantity(calls.length, "call")].filter(Boolean).join(" · ");
    fill(
      this.chartHeading,
      heading(several ? `Input per call in ${name}` : "Input per call", h("span", { class: "muted small" }, about)),
      agents.length > 1 &&
        agentsTable(agents, {
          open: agent && agents.indexOf(agent),
          sort: selection.agentSort ?? DEFAULT_SORT,
          onOpen: (opened) =>
            this.select({ agent: agents[opened] === agent ? undefined : agents[opened]!.name, call: undefined }),
          onSort: (agentSort) => this.select({ agentSort }),
        }),
    );
    this.drawCall();
  }

  private drawBreakdown(conversation: ShownConversation, call: ShownCall, ofCall: Share[] | undefined): void {
    const { report } = this;
    const { scope = "all" } = this.selection;
    const several = report.transcripts.length > 1;
    const outcome = scope === "all" ? report.summary : conversation;
    const composition = scope === "call" ? ofCall : outcome.composition;
    const choice = (id: Selection["scope"], label: string): Child =>
      button(`scope-${id}`, label, () => this.select({ scope: id }), { "aria-pressed": String(id === scope) });
    const narrower = [
      several && choice("conversation", "Conversation"),
      this.extras.openCall && choice("call", `Call ${formatNumber(call.call)}`),
    ].filter(Boolean);
    const savedIn = scope === "all" ? "in all" : `in ${conversationNames(report)(conversation)}`;
    // The page keeps its height while a call's composition is on its way.
    this.breakdown.style.minHeight = composition ? "" : `${this.breakdown.offsetHeight}px`;
    fill(
      this.breakdown,
      h(
        "div",
        {},
        heading("What fills the context", narrower.length > 0 && [choice("all", "All"), narrower]),
        composition && compositionTable(composition),
      ),
      h(
        "div",
        {},
        heading("Which setting saved what", several && h("span", { class: "muted small" }, savedIn)),
        savingsTable(outcome),
      ),
    );
  }
}

function heading(title: string, ...beside: Child[]): HTMLElement {
  return h("div", { class: "heading" }, h("h3", {}, title), beside);
}
