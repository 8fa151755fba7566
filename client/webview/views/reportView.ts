import { formatNumber, quantity } from "../../../shared/src/format";
import type { ShownCall, ShownConversation, ShownReport } from "../../../shared/src/shownReport";
import { button, fill, h, type Child } from "../dom";
import { compositionTable, savingsTable } from "./breakdown";
import { callSummary } from "./callSummary";
import { CallChart } from "./chart";
import { limitsOf } from "./chartMarks";
import { agentsTable, conversationNames, conversationsTable, DEFAULT_SORT, type Sort } from "./summaryTables";
import { verdict } from "./verdict";

const MOST_WARNINGS = 50;

/** What the reader has chosen. What is unset falls to the largest. */
export interface Selection {
  /** An index into the report's conversations, as `agent` is into that conversation's agents. */
  conversation?: number;
  agent?: number;
  call?: number;
  conversationSort?: Sort;
  agentSort?: Sort;
  breakDownOne?: boolean;
}

/** What the panel adds to the read-only views. */
export interface ReportExtras {
  onSelect?(selection: Selection): void;
  /** More about the chosen call: under its report, and beside it. */
  aboutCall?(conversation: number, call: ShownCall): { under: Child; beside: Child };
}

/** The read-only views of a replay, which the panel and the HTML report share. */
export class ReportView {
  private readonly chart = new CallChart((call) => this.select({ call }));
  private readonly verdict = h("section", { id: "verdict", "aria-label": "Verdict" });
  private readonly conversations = h("section");
  private readonly chartHeading = h("div");
  private readonly call = h("section", { id: "call" });
  private readonly breakdown = h("section", { id: "breakdown" });
  private readonly warnings = h("section", { id: "warnings" });
  readonly overview = h(
    "div",
    { class: "overview" },
    this.verdict,
    this.conversations,
    h("section", {}, this.chartHeading, this.chart.element),
  );
  readonly details = h("div", { class: "details" }, this.breakdown, this.call, this.warnings);
  private report!: ShownReport;
  private pinned?: ShownReport;

  constructor(
    private selection: Selection = {},
    private readonly extras: ReportExtras = {},
  ) {}

  /** `report` has at least one conversation. */
  show(report: ShownReport, pinned?: ShownReport): void {
    [this.report, this.pinned] = [report, pinned];
    fill(this.verdict, verdict(report, pinned));
    fill(this.warnings, warningsOf(report));
    this.drawSelection();
  }

  forgetSelection(): void {
    this.selection = {};
    this.extras.onSelect?.(this.selection);
  }

  drawCall(): void {
    const { conversation, calls, call, index, agent } = this.chosen();
    this.chart.element.hidden = !call;
    if (!call) return fill(this.call, h("p", { class: "muted" }, "This conversation has no model call."));
    const limits = limitsOf(agent ? [agent] : conversation.agents);
    this.chart.show({ conversation, calls, limits, pinned: this.pinned?.transcripts[index], selected: call.call });

    const at = calls.indexOf(call);
    const jump = (id: string, label: string, target: ShownCall | undefined): Child =>
      button(id, label, () => target && this.select({ call: target.call }), { "aria-disabled": String(!target) });
    const stopped = new Set(conversation.aborts.map((abort) => abort.call));
    const jumpToNext = (id: string, label: string, wanted: (each: ShownCall) => boolean): Child =>
      calls.some(wanted) && jump(id, label, calls.slice(at + 1).find(wanted) ?? calls.find(wanted));
    const more = this.extras.aboutCall?.(index, call);
    fill(
      this.call,
      heading(
        `Call ${formatNumber(call.call)} of ${formatNumber(conversation.calls.length)}`,
        jump("previous-call", "Previous", calls[at - 1]),
        jump("next-call", "Next", calls[at + 1]),
        jumpToNext("next-loss", "Next loss", ({ lost_values }) => lost_values > 0),
        jumpToNext("next-stop", "Next stop", (each) => each.phase === "blocked" || stopped.has(each.call)),
      ),
      h("div", { class: "columns" }, h("div", {}, callSummary(call, conversation), more?.under), more?.beside),
    );
  }

  private select(change: Selection): void {
    this.selection = { ...this.selection, ...change };
    this.extras.onSelect?.(this.selection);
    if (Object.keys(change).join() === "call") this.drawCall();
    else this.drawSelection();
  }

  private drawSelection(): void {
    const { report, selection } = this;
    const { conversation, index } = this.chosen();
    const several = report.transcripts.length > 1;
    const name = conversationNames(report)(conversation);
    fill(
      this.conversations,
      several && [
        heading(quantity(report.transcripts.length, "conversation")),
        conversationsTable(report, {
          open: index,
          sort: selection.conversationSort ?? DEFAULT_SORT,
          onOpen: (opened) => this.select({ conversation: opened, agent: undefined, call: undefined }),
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
          open: selection.agent,
          sort: selection.agentSort ?? DEFAULT_SORT,
          onOpen: (agent) => this.select({ agent: agent === selection.agent ? undefined : agent, call: undefined }),
          onSort: (agentSort) => this.select({ agentSort }),
        }),
    );

    const outcome = selection.breakDownOne ? conversation : report.summary;
    const scope = (id: string, label: string, breakDownOne: boolean): Child =>
      button(id, label, () => this.select({ breakDownOne }), {
        "aria-pressed": String(breakDownOne === (selection.breakDownOne ?? false)),
      });
    fill(
      this.breakdown,
      h(
        "div",
        { class: "columns" },
        h(
          "div",
          {},
          heading("What fills the context", several && [scope("all", "All", false), scope("one", name, true)]),
          compositionTable(outcome.composition, "Input tokens over all calls, by part"),
        ),
        h("div", {}, heading("Which setting saved what"), savingsTable(outcome)),
      ),
    );
    this.drawCall();
  }

  private chosen(): Chosen {
    const { report, selection } = this;
    const conversation =
      report.transcripts[selection.conversation ?? -1] ??
      largest(report.transcripts, ({ calls }) => calls.reduce((sum, call) => sum + call.input_before.tokens, 0))!;
    const agent = conversation.agents[selection.agent ?? -1];
    const calls = agent ? conversation.calls.filter(({ agent_name }) => agent_name === agent.name) : conversation.calls;
    const call =
      calls.find((each) => each.call === selection.call) ?? largest(calls, (each) => each.input_before.tokens);
    return { conversation, index: report.transcripts.indexOf(conversation), agent, calls, call };
  }
}

interface Chosen {
  conversation: ShownConversation;
  index: number;
  agent: ShownConversation["agents"][number] | undefined;
  calls: ShownCall[];
  call: ShownCall | undefined;
}

function largest<T>(items: T[], size: (item: T) => number): T | undefined {
  return items.reduce<T | undefined>((best, item) => (best && size(best) >= size(item) ? best : item), undefined);
}

function heading(title: string, ...beside: Child[]): HTMLElement {
  return h("div", { class: "heading" }, h("h3", {}, title), beside);
}

/** A warning that many conversations share is given once. */
function warningsOf(report: ShownReport): Child {
  const name = conversationNames(report);
  const sources = new Map<string, ShownConversation[]>();
  for (const conversation of report.transcripts) {
    for (const warning of conversation.warnings) sources.set(warning, [...(sources.get(warning) ?? []), conversation]);
  }
  const where = (found: ShownConversation[]): string =>
    found.length > 1 ? quantity(found.length, "conversation") : name(found[0]!);
  const lines = [
    ...report.skipped.map(({ path, reason }) => `Skipped ${path}: ${reason}`),
    ...[...sources].map(([text, found]) => (report.transcripts.length > 1 ? `${text} (${where(found)})` : text)),
  ];
  if (lines.length > MOST_WARNINGS) {
    lines.splice(MOST_WARNINGS, Infinity, `And ${formatNumber(lines.length - MOST_WARNINGS)} more.`);
  }
  return lines.length > 0 && [heading("Warnings"), h("ul", { class: "warnings" }, ...lines.map((l) => h("li", {}, l)))];
}
