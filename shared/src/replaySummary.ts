import {
  REPLAY_CAVEAT,
  STAGES,
  isDispatched,
  type ConversationReport,
  type ReplayReport,
  type ReplaySummary,
  type Share,
  type SkippedFile,
  type Stage,
  type Totals,
} from "./replay";

/** The whole report on some conversations. */
export function replayReport(transcripts: ConversationReport[], skipped: SkippedFile[] = []): ReplayReport {
  return { version: 1, transcripts, summary: summarize(transcripts), skipped, caveat: REPLAY_CAVEAT };
}

export function summarize(reports: readonly ConversationReport[]): ReplaySummary {
  const sum = (figure: (report: ConversationReport) => number): number =>
    reports.reduce((total, report) => total + figure(report), 0);
  const total = (key: keyof Totals): number => sum(({ totals }) => totals[key]);
  const peak = (key: keyof Totals): number => reports.reduce((most, { totals }) => Math.max(most, totals[key]), 0);
  return {
    conversations: reports.length,
    calls: sum(({ calls }) => calls.length),
    turns: sum(({ turns }) => turns),
    aborts: sum(({ aborts }) => aborts.length),
    sent_over_budget: sum(({ calls }) => calls.filter((call) => isDispatched(call) && call.exceeded.length > 0).length),
    totals: {
      input_before: total("input_before"),
      input_after: total("input_after"),
      peak_before: peak("peak_before"),
      peak_after: peak("peak_after"),
      cost_before: total("cost_before"),
      cost_after: total("cost_after"),
      blocked: total("blocked"),
      not_reached: total("not_reached"),
      calls_with_loss: total("calls_with_loss"),
    },
    saved_by_stage: byStage((stage) => sum(({ saved_by_stage }) => saved_by_stage[stage])),
    composition: mergeShares(reports.flatMap(({ composition }) => composition)),
  };
}

/** Each warning once, with the conversations that have it. */
export function byWarning<Report extends Pick<ConversationReport, "warnings">>(
  reports: readonly Report[],
): Map<string, Report[]> {
  const holders = new Map<string, Report[]>();
  for (const report of reports) {
    for (const warning of report.warnings) if (!holders.get(warning)?.push(report)) holders.set(warning, [report]);
  }
  return holders;
}

export function byStage(figure: (stage: Stage) => number): Record<Stage, number> {
  return Object.fromEntries(STAGES.map((stage) => [stage, figure(stage)])) as Record<Stage, number>;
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
