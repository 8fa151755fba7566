import { sumOf, maxOf, appendTo } from "./collections";
import { formatPercent, quantity } from "./format";
import {
  REPLAY_CAVEAT,
  isDispatched,
  type CallReport,
  type ConversationReport,
  type Outcome,
  type ReplayReport,
  type ReplaySummary,
  type Share,
  type SkippedFile,
  type Totals,
} from "./replay";

/** The whole report on some conversations. */
export function replayReport(reports: ConversationReport[], skipped: SkippedFile[] = []): ReplayReport {
  return { version: 1, transcripts: reports, summary: summarize(reports), skipped, caveat: REPLAY_CAVEAT };
}

function summarize(reports: readonly ConversationReport[]): ReplaySummary {
  const total = (key: keyof Totals): number => sumOf(reports, ({ totals }) => totals[key]!);
  const peak = (key: keyof Totals): number => maxOf(reports, ({ totals }) => totals[key]!);
  const ifKnown = (key: keyof Totals): number | null =>
    reports.some(({ totals }) => totals[key] === null) ? null : total(key);
  const sent = (holds: (call: CallReport) => boolean): number =>
    sumOf(reports, ({ calls }) => calls.filter((call) => isDispatched(call) && holds(call)).length);
  const stages = Object.keys(reports[0]?.saved_by_stage ?? {});
  return {
    conversations: reports.length,
    calls: sumOf(reports, ({ calls }) => calls.length),
    turns: sumOf(reports, ({ turns }) => turns),
    aborts: sumOf(reports, ({ aborts }) => aborts.length),
    sent_over_budget: sent(({ exceeded }) => exceeded.length > 0),
    outputs_cut: sent(({ output_cut }) => output_cut),
    calls_with_cut_results: sent(({ results_cut }) => results_cut > 0),
    calls_with_lost_quotes: sent(({ lost_quotes }) => lost_quotes > 0),
    totals: {
      input_before: total("input_before"),
      input_after: total("input_after"),
      peak_before: peak("peak_before"),
      peak_after: peak("peak_after"),
      cost_before: total("cost_before"),
      cost_after: total("cost_after"),
      dollars_before: ifKnown("dollars_before"),
      dollars_after: ifKnown("dollars_after"),
      blocked: total("blocked"),
      not_reached: total("not_reached"),
      calls_with_loss: total("calls_with_loss"),
    },
    unpriced: [...new Set(reports.flatMap(({ unpriced }) => unpriced))],
    saved_by_stage: Object.fromEntries(
      stages.map((stage) => [stage, sumOf(reports, (report) => report.saved_by_stage[stage]!)]),
    ),
    composition: mergeShares(reports.flatMap(({ composition }) => composition)),
  };
}

/** Of calls that were dispatched. */
export function inputOf(sent: readonly CallReport[]): Pick<Totals, `${"input" | "peak"}_${"before" | "after"}`> {
  return {
    input_before: sumOf(sent, (call) => call.input_before.tokens),
    input_after: sumOf(sent, (call) => call.input_after.tokens),
    peak_before: maxOf(sent, (call) => call.input_before.tokens),
    peak_after: maxOf(sent, (call) => call.input_after.tokens),
  };
}

/** The stages that changed something, with the tokens that each saved and their share of the input. */
export function savingsOf({ saved_by_stage, totals }: Outcome): { stage: string; saved: number; share: string }[] {
  return Object.entries(saved_by_stage).flatMap(([stage, saved]) => {
    const share = `${saved < 0 ? "adds " : ""}${formatPercent(Math.abs(saved), totals.input_before)}`;
    return saved === 0 ? [] : { stage, saved, share };
  });
}

/** Each warning once, with the number of conversations that have it. Among several, its text says which. */
export function warningsIn<Report extends Pick<ConversationReport, "warnings">>(
  reports: readonly Report[],
  nameOf: (report: Report) => string,
): { text: string; count: number }[] {
  const holders = new Map<string, Report[]>();
  for (const report of reports) {
    for (const warning of report.warnings) appendTo(holders, warning, report);
  }
  return Array.from(holders, ([warning, found]) => {
    const where = found.length > 1 ? quantity(found.length, "conversation") : nameOf(found[0]!);
    return { text: reports.length > 1 ? `${warning} (${where})` : warning, count: found.length };
  });
}

/** One share for each kind and tool, in whole tokens, largest first. */
export function mergeShares(shares: Iterable<Share>): Share[] {
  const merged = new Map<string, Share>();
  for (const share of shares) {
    const key = `${share.kind} ${share.tool}`;
    const { before, after } = merged.get(key) ?? { before: 0, after: 0 };
    merged.set(key, { ...share, before: before + share.before, after: after + share.after });
  }
  return [...merged.values()]
    .map((share) => ({ ...share, before: Math.round(share.before), after: Math.round(share.after) }))
    .filter(({ before, after }) => before > 0 || after > 0)
    .sort((a, b) => b.before - a.before);
}
