import { sumOf } from "../../../../shared/src/collections";
import { formatDollars, formatNumber, formatPercent, quantity } from "../../../../shared/src/format";
import { isDispatched } from "../../../../shared/src/replay";
import { titleOfPromptPart } from "../../../../shared/src/promptParts";
import type { ConversationReport, ReplayReport, ReplaySummary } from "../../../../shared/src/replay";
import { mergeShares, savingsOf, warningsIn } from "../../../../shared/src/replaySummary";
import { describeCost, describeCounters, headline } from "../../../../shared/src/replayWords";
import { withTotals } from "../../../../shared/src/shownReport";
import { colors, printable } from "../terminal";
import { eventSections } from "./eventsText";
import { conversationName, more, paragraphs, shortName, table, titled, wrapped } from "./layout";

const MOST_ROWS = 10;
const BAR_CELLS = 20;

interface View {
  report: ReplayReport;
  /** No policy was given, so there is no "after". */
  observing: boolean;
}

/** The verdict first, then where the tokens go, then the calls that need a look, then what the replay cannot know. */
export function replayAsText(report: ReplayReport, { observing }: { observing: boolean }): string {
  const view = { report, observing };
  const { summary, transcripts: reports } = report;
  const columns = Math.min(process.stdout.columns || 110, 110);
  const paragraph = (text: string): string[] => wrapped(text, columns);
  const closing = observing
    ? "Add --policy or --tier to see what limits would save, or let `tune --fit` find them."
    : report.caveat;
  const sections = [
    [...paragraph(observing ? observation(summary) : headline(summary)).map(colors.bold), colors.dim(subject(report))],
    figures(view),
    savings(summary),
    composition(view),
    agents(view),
    conversations(view),
    ...eventSections(report),
    describeWarnings(reports).flatMap((warning) => paragraph(`Warning: ${warning}`).map(colors.yellow)),
    [...describeCounters(reports), `${describeCost(summary)} ${observing ? report.caveat : ""}`, closing]
      .flatMap((text) => paragraph(text.trim()))
      .map(colors.dim),
  ];
  return paragraphs(sections);
}

/** Each warning once, however many conversations have it. */
export function describeWarnings(reports: readonly ConversationReport[]): string[] {
  const lines = warningsIn(reports, (report) => conversationName(report, reports))
    .sort((a, b) => b.count - a.count)
    .map(({ text }) => printable(text));
  const rest = lines.length - MOST_ROWS;
  return rest > 1 ? [...lines.slice(0, MOST_ROWS), `${rest} more are in --format json.`] : lines;
}

function observation({ calls, totals }: ReplaySummary): string {
  const sent = `${quantity(calls, "call")} sent ${quantity(totals.input_before, "input token")}`;
  return `${sent}, at most ${formatNumber(totals.peak_before)} at once. With no policy, nothing is cut.`;
}

function subject({ transcripts: reports, summary }: ReplayReport): string {
  const [first] = reports as [ConversationReport];
  const files = new Set(reports.map(({ path }) => path)).size;
  const formats = [...new Set(reports.map(({ format }) => format))].join(", ");
  const compactions = sumOf(reports, (report) => report.compactions.length);
  const single = reports.length === 1;
  const facts = [
    !single && quantity(reports.length, "conversation"),
    quantity(summary.calls, "call"),
    quantity(summary.turns, "human turn"),
    compactions > 0 && quantity(compactions, "compaction"),
  ];
  const name = single
    ? conversationName(first, reports)
    : files === 1
      ? printable(first.path)
      : quantity(files, "file");
  const model = single && first.model ? `, ${shortName(first.model)}` : "";
  return `${name} (${formats}${model}): ${facts.filter(Boolean).join(", ")}`;
}

function figures({ report: { summary, transcripts: reports }, observing }: View): string[] {
  const { totals, aborts } = summary;
  const { dollars_before: dollarsBefore, dollars_after: dollarsAfter } = totals;
  const windows = new Set(reports.map(({ agents }) => agents[0]!.window));
  const [window] = windows.size === 1 ? windows : [];
  const ofWindow =
    window && totals.peak_after > 0
      ? colors.dim(`${formatPercent(totals.peak_after, window)} of the ${formatNumber(window)} window`)
      : "";
  const pair = (label: string, before: number, after: number, note = "", format = formatNumber): string[] =>
    observing ? [label, format(before), note] : [label, format(before), format(after), change(before, after), note];
  const count = (label: string, figure: number, tone: (text: string) => string): string[][] =>
    observing ? [] : [[label, "0", figure > 0 ? tone(formatNumber(figure)) : "0"]];
  const stopped = totals.blocked + totals.not_reached;
  const rows = [
    ...(observing ? [] : [["", "before", "after", "", ""].map((cell) => cell && colors.dim(cell))]),
    pair("Input tokens", totals.input_before, totals.input_after),
    pair("Cost", totals.cost_before, totals.cost_after),
    ...(dollarsBefore === null || dollarsAfter === null
      ? []
      : [pair("Cost in dollars", dollarsBefore, dollarsAfter, "", formatDollars)]),
    pair("Largest call", totals.peak_before, totals.peak_after, ofWindow),
    ...count("Calls with loss", totals.calls_with_loss, colors.yellow),
    ...count("Calls blocked", totals.blocked, colors.red),
    ...(aborts > 0 ? count("Runs aborted", aborts, colors.red) : []),
    ...(totals.not_reached > 0 ? count("Calls not reached", totals.not_reached, colors.red) : []),
  ];
  const note = `  Both columns leave out the ${quantity(stopped, "call")} stopped: a stopped call is no saving.`;
  return [...table(rows, observing ? [0, 2] : [0, 4]), ...(stopped > 0 ? [colors.dim(note)] : [])];
}

function change(before: number, after: number): string {
  if (before === after) return "";
  if (before === 0) return colors.red("new");
  const size = formatPercent(Math.abs(after - before), before);
  if (size.startsWith("<")) return colors.dim(size);
  return after < before ? colors.green(`-${size}`) : colors.red(`+${size}`);
}

function savings(summary: ReplaySummary): string[] {
  const rows = savingsOf(summary).map(({ stage, saved, share }) => [stage, formatNumber(saved), share]);
  return titled("Tokens saved, by setting", table(rows));
}

function composition({ report: { summary }, observing }: View): string[] {
  const named = new Set(summary.composition.filter(({ tool }) => tool !== null).slice(0, MOST_ROWS - 4));
  const shares = mergeShares(summary.composition.map((share) => (named.has(share) ? share : { ...share, tool: null })));
  const whole = summary.totals.input_before;
  const rows = shares.map(({ kind, tool, before, after }) => {
    const cells = (tokens: number): number =>
      Math.min(BAR_CELLS, Math.ceil((BAR_CELLS * tokens) / (shares[0]!.before || 1)));
    return [
      titleOfPromptPart(kind, tool && shortName(tool, 32)),
      "█".repeat(cells(after)) + colors.dim("░".repeat(Math.max(0, cells(before) - cells(after)))),
      formatPercent(before, whole),
      formatNumber(before),
      ...(observing ? [] : [formatNumber(after), change(before, after)]),
    ];
  });
  return titled(observing ? "What fills the input" : "What fills the input, before and after", table(rows, [0, 1]));
}

function agents({ report: { transcripts: reports }, observing }: View): string[] {
  const [conversation] = reports as [ConversationReport];
  const { agents } = conversation;
  if (reports.length > 1 || agents.length === 1) return [];
  const rows = agents.slice(0, MOST_ROWS).map((agent) => {
    const { name, calls, not_sent, input_before: before, input_after: after } = withTotals(agent, conversation);
    return [
      shortName(name),
      quantity(calls - not_sent, "call"),
      formatNumber(before),
      ...(observing ? [] : [formatNumber(after), change(before, after)]),
    ];
  });
  return [colors.bold("Input by agent"), ...table(rows), ...more(agents.length - rows.length)];
}

function conversations({ report: { transcripts: reports }, observing }: View): string[] {
  if (reports.length === 1) return [];
  const stops = ({ totals, aborts }: ConversationReport): number => totals.blocked + aborts.length;
  const shown = reports
    .toSorted(
      (a, b) =>
        stops(b) - stops(a) ||
        b.totals.calls_with_loss - a.totals.calls_with_loss ||
        b.totals.input_before - a.totals.input_before,
    )
    .slice(0, MOST_ROWS);
  const rows = shown.map((report) => {
    const { input_before, input_after, cost_before, cost_after, peak_after, calls_with_loss } = report.totals;
    const effects = [
      change(input_before, input_after),
      change(cost_before, cost_after),
      ...[calls_with_loss, stops(report)].map(formatNumber),
    ];
    const sizes = [report.calls.filter(isDispatched).length, input_after, peak_after].map(formatNumber);
    return [shortName(conversationName(report, reports), 40), ...sizes, ...(observing ? [] : effects)];
  });
  const heading = [
    "",
    observing ? "calls" : "calls sent",
    "input",
    "largest",
    ...(observing ? [] : ["change", "cost", "loss", "stops"]),
  ];
  return [
    colors.bold(observing ? "Conversations, largest first" : "Conversations after the policy, worst hit first"),
    ...table([heading.map((cell) => cell && colors.dim(cell)), ...rows]),
    ...more(reports.length - shown.length),
  ];
}
