import { getOrMake } from "../../../shared/src/collections";
import { formatNumber, listOf, quantity } from "../../../shared/src/format";
import { hedgeOf, LOAD_PHRASES } from "../../../shared/src/items";
import { amount, tokensIn, type Gauge, type Reading } from "../api/figures";

/** "412 / 350 lines · 5,210 / 5,000 tokens · loads on activation". */
export function describeGauge(gauge: Gauge): string {
  const imports = gauge.parts?.filter(({ kind }) => kind === "instructions") ?? [];
  const inImports = imports.length > 0 ? ` (${formatNumber(tokensIn(imports))} in imports)` : "";
  const readings = gauge.readings.map(
    (each) => describeReading(each, gauge) + (each.unit === "tokens" ? inImports : ""),
  );
  return [...readings, `loads ${LOAD_PHRASES[gauge.item.load]}`].join(" · ");
}

/** With its label. Where runtimes are sent the same instructions at different sizes, each has its own figure. */
export function labelledGauge(gauge: Gauge): string {
  const { item, label, readings, sent = [] } = gauge;
  const byFigure = new Map<string, Set<string>>();
  for (const { reader, items } of item.kind === "instructions" ? sent : []) {
    const figure = hedgeOf(reader.tokenizer) + quantity(tokensIn(items), "token");
    getOrMake(byFigure, figure, () => new Set()).add(reader.runtime.title);
  }
  if (byFigure.size < 2) return `${label}: ${describeGauge(gauge)}`;
  const others = readings.filter(({ unit, limit }) => unit !== "tokens" || limit < Infinity);
  const figures = [...byFigure].map(([figure, titles]) => `${listOf([...titles], 2)}: ${figure}`);
  return [...figures, describeGauge({ ...gauge, readings: others })].join(" · ");
}

export function describeReading({ unit, observed: value, limit }: Reading, { item }: Gauge): string {
  const isCounted = unit === "tokens" || unit === "percent";
  const hedge = isCounted ? hedgeOf({ partial: item.partial, approximate: item.size.tokenizer.approximate }) : "";
  if (unit === "percent")
    return `${hedge}${amount(value, unit)}${limit < Infinity ? ` / ${limit}%` : ""} of the window`;
  return hedge + (limit < Infinity ? `${formatNumber(value)} / ${amount(limit, unit)}` : amount(value, unit));
}

export function isOver({ readings }: Gauge): boolean {
  return readings.some(({ observed, limit }) => observed > limit);
}
