import { formatNumber } from "../../../shared/src/format";
import { LOAD_PHRASES } from "../../../shared/src/items";
import type { Gauge, Reading } from "../inventory/gauges";
import { amount } from "../rules/excess";

/** "412 / 350 lines · 5,210 / 5,000 tokens · loads on activation". */
export function describeGauge(gauge: Gauge): string {
  const readings = gauge.readings.map((reading) => describeReading(reading, gauge));
  return [...readings, `loads ${LOAD_PHRASES[gauge.item.load]}`].join(" · ");
}

export function describeReading({ unit, value, limit }: Reading, { item }: Gauge): string {
  const isCounted = unit === "tokens" || unit === "percent";
  const hedge = !isCounted ? "" : item.partial ? "at least " : item.size.tokenizer.name === "estimate" ? "about " : "";
  if (unit === "percent") return `${hedge}${value}%${limit < Infinity ? ` / ${limit}%` : ""} of the window`;
  return hedge + (limit < Infinity ? `${formatNumber(value)} / ${amount(limit, unit)}` : amount(value, unit));
}

export function isOver({ readings }: Gauge): boolean {
  return readings.some(({ value, limit }) => value > limit);
}
