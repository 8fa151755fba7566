import { formatNumber, quantity } from "../../../shared/src/format";
import type { Unit } from "../inventory/item";
import { offsetAfterLines } from "../text/counting";
import type { Size } from "../text/size";
import type { SourceText, Span } from "../text/sourceText";
import type { BudgetName, Budgets } from "../project/configuration";
import type { Excess } from "./rule";

const UNIT_NOUNS = { lines: "line", tokens: "token", chars: "character", bytes: "byte" };

/** "1,200 lines". */
export function amount(value: number, unit: Unit): string {
  return unit === "percent" ? `${value}%` : quantity(value, UNIT_NOUNS[unit]);
}

/** "412 lines, over the budget of 350". A token figure names its tokenizer. */
export function overBudget({ unit, observed, limit }: Excess, size?: Size): string {
  const tokenizer = unit === "tokens" && size ? ` (${size.tokenizer.name})` : "";
  return `${amount(observed, unit)}${tokenizer}, over the budget of ${formatNumber(limit)}`;
}

type SizeBudget = { [Name in BudgetName]: Budgets[Name] extends { lines: number; tokens: number } ? Name : never };

/** Each unit in which a text is over its budget, with an offset in its first line past it. Lines are the error. */
export function* excessesOf(
  size: Size,
  budgets: Budgets,
  budget: SizeBudget[BudgetName],
): Generator<{ excess: Excess; offset: number; severity: "error" | "warning" }> {
  const { lines, tokens } = budgets[budget];
  if (size.lines > lines) {
    const excess: Excess = { unit: "lines", limit: lines, observed: size.lines, budget };
    yield { excess, offset: offsetAfterLines(size.text, lines), severity: "error" };
  }
  const overflow = size.overflow(tokens);
  if (overflow) {
    const excess: Excess = { unit: "tokens", limit: tokens, observed: overflow.tokens, budget };
    yield { excess, offset: overflow.offset, severity: "warning" };
  }
}

/** From a cut to the end of its line. */
export function restOfLine(source: SourceText, offset: number): Span {
  return { start: offset, end: source.lineAround(offset).end };
}
