import { formatNumber } from "../../../shared/src/format";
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
