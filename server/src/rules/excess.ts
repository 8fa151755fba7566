import { formatNumber, formatPercent, quantity } from "../../../shared/src/format";
import type { Severity } from "../../../shared/src/rules";
import type { Unit } from "../inventory/item";
import type { Measure } from "../inventory/measures/measure";

const UNIT_NOUNS = { lines: "line", tokens: "token", chars: "character", bytes: "byte" };

/** "1,200 lines". */
export function amount(value: number, unit: Unit): string {
  return unit === "percent" ? formatPercent(value, 100) : quantity(value, UNIT_NOUNS[unit]);
}

/** "412 lines, over the budget of 350". A token figure names its tokenizer. */
export function overBudget({ unit, observed, limit, item }: Measure): string {
  const tokenizer = unit === "tokens" ? ` (${item.size.tokenizer.name})` : "";
  return `${amount(observed, unit)}${tokenizer}, over the budget of ${formatNumber(limit)}`;
}

/** Tokens differ by model, so only lines are an error. */
export function severityOfSize({ unit }: Measure): Severity {
  return unit === "lines" ? "error" : "warning";
}

/** "2,300 characters, and Claude Code cuts it at 2,048". */
export function pastCut({ observed, unit, limit, reader }: Measure): string {
  return `${amount(observed, unit)}, and ${reader!.runtime.title} cuts it at ${formatNumber(limit)}`;
}
