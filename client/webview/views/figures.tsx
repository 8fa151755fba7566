import type { VNode } from "preact";
import { formatNumber, formatPercent } from "../../../shared/src/format";

const SHORT = { notation: "compact", maximumSignificantDigits: 3 } as const;
const COMPACT = new Intl.NumberFormat("en", SHORT);
const MILLIONS = new Intl.NumberFormat("en", { ...SHORT, minimumSignificantDigits: 3 });

/** 45,200,000 as "45.2M". */
export function compact(value: number): string {
  return COMPACT.format(value);
}

/** Short where it is long, and exact on hover. */
export function figure(value: number): VNode {
  const exact = formatNumber(value);
  return (
    <data value={Math.round(value)} title={exact}>
      {value < 1_000_000 ? exact : MILLIONS.format(value)}
    </data>
  );
}

/** "−46.0%", coloured on the rule that less is better. */
export function change(before: number, after: number, ifNone = "–"): VNode {
  const size = before === 0 ? formatNumber(after) : formatPercent(Math.abs(after - before), before);
  if (before === after || size.startsWith("<")) return <span class="muted">{before === after ? ifNone : size}</span>;
  return after < before ? <span class="good">−{size}</span> : <span class="bad">+{size}</span>;
}

export function baseName(path: string): string {
  return path.split(/[\\/]/).at(-1)!;
}
