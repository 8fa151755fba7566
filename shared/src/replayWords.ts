// A replay's verdict in words, the same on a terminal, in the panel and in the HTML report.
import { groupBy } from "./collections";
import { formatDollars, formatPercent, listed, quantity } from "./format";
import type { ConversationReport, ReplaySummary } from "./replay";

/** Tokens, cost and loss always stand together: any one alone would recommend the wrong policy. */
export function headline(summary: ReplaySummary): string {
  const { totals, aborts, sent_over_budget: over, outputs_cut: outputs } = summary;
  const { input_before, input_after, cost_before, cost_after, calls_with_loss, blocked } = totals;
  const stops = [
    blocked > 0 && `${quantity(blocked, "call is", "calls are")} blocked`,
    aborts > 0 && `${quantity(aborts, "run is", "runs are")} aborted`,
  ].filter(Boolean);
  const events = [
    stops.length > 0 && `${stops.join(" and ")}.`,
    outputs > 0 && `${quantity(outputs, "response")} would be cut.`,
    // A budget that is not enforced stops nothing, and must not pass for one that is met.
    over > 0 && `${quantity(over, "call is", "calls are")} sent over budget.`,
  ].filter(Boolean);
  const isUnchanged = input_before === input_after && cost_before === cost_after && calls_with_loss === 0;
  if (isUnchanged && summary.calls_with_cut_results === 0) {
    return events.length > 0
      ? ["No input is cut.", ...events].join(" ")
      : "This policy cuts nothing and stops nothing.";
  }
  return [describeSaving(summary), describeLoss(summary), ...events].join(" ");
}

function describeSaving({ totals }: ReplaySummary): string {
  const { input_before, input_after, cost_before, cost_after, dollars_before, dollars_after } = totals;
  const moves = (before: number, after: number): string =>
    before === after
      ? "is unchanged"
      : `${after < before ? "falls" : "rises"} ${formatPercent(Math.abs(after - before), before)}`;
  const link = input_after < input_before && cost_after > cost_before ? ", but" : " and";
  const saving = `Input ${moves(input_before, input_after)}${link} cost ${moves(cost_before, cost_after)}`;
  if (dollars_before === null || dollars_after === null || dollars_before === dollars_after) return `${saving}.`;
  const dollars = `from ${formatDollars(dollars_before)} to ${formatDollars(dollars_after)}`;
  // A model's cache may be priced otherwise than the policy's `cache` says.
  const agrees = Math.abs(dollars_after / dollars_before - cost_after / cost_before) < 0.01;
  return agrees
    ? `${saving}, ${dollars}.`
    : `${saving}. At list prices it ${moves(dollars_before, dollars_after)}, ${dollars}.`;
}

function describeLoss({ totals, calls_with_lost_quotes: quoting, calls_with_cut_results: cut }: ReplaySummary): string {
  const { calls_with_loss: losing } = totals;
  const quotes =
    quoting > 0 ? `: ${quantity(quoting, "would quote text that it", "would quote text that they")} could not see` : "";
  const loss =
    losing > 0
      ? `${quantity(losing, "call loses a value that it", "calls lose a value that they")} used${quotes}.`
      : "No call loses a value that it used.";
  return cut > 0 ? `${loss} ${quantity(cut, "call gets", "calls get")} cut or cleared tool results.` : loss;
}

/** What the cost is, and why it has no dollars where it has none. */
export function describeCost({ totals, unpriced }: ReplaySummary): string {
  const cost = "Cost is input alone, in uncached tokens: as billed where that is recorded, else with a perfect cache.";
  if (totals.dollars_before !== null) return `${cost} Dollars are at API list prices.`;
  if (unpriced.length === 0)
    return `${cost} It has no dollars, as not every call names its model: set model in context-budget.yaml.`;
  return `${cost} It has no dollars, as ${listed(unpriced)} has no price: add one under prices in context-budget.yaml.`;
}

type Counted = Pick<ConversationReport, "counter" | "fit">;

/** A sentence for each counter in use, with what is known of its error. */
export function describeCounters(conversations: readonly Counted[]): string[] {
  return [...groupBy(conversations, ({ counter }) => counter)].map(([name, counted]) => {
    if (name === "calibrated") return calibration(counted);
    if (name === "estimate") return "Counter: estimate, a quarter of the characters. Its error here is unknown.";
    if (name === "count_tokens") return "Counter: the policy's count_tokens strategy.";
    return `Counter: ${name}, an estimate whose error against the provider's count is unknown.`;
  });
}

function calibration(conversations: readonly Counted[]): string {
  const errors = conversations.flatMap(({ fit }) => fit?.error ?? []);
  const [worst] = errors.sort((a, b) => b.median_percent - a.median_percent);
  const tokenizers = new Set(conversations.flatMap(({ fit }) => fit?.tokenizer ?? []));
  const counter = `Counter: ${[...tokenizers].join(" and ")}, calibrated on the provider's usage`;
  if (!worst) return `${counter}, with too few calls to measure its error.`;
  const error = `${formatPercent(worst.median_percent, 100)} (median) and ${formatPercent(worst.p95_percent, 100)} (95th percentile)`;
  const where = conversations.length > 1 ? " in the worst conversation" : "";
  return `${counter}; its estimates are off by ${error} on ${quantity(worst.calls, "held-out call")}${where}.`;
}
