import { formatNumber } from "../../../shared/src/format";
import { h } from "../dom";

const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const MILLIONS = new Intl.NumberFormat("en", {
  notation: "compact",
  minimumSignificantDigits: 3,
  maximumSignificantDigits: 3,
});

/** 45,200,000 as "45.2M". */
export function compact(value: number): string {
  return COMPACT.format(value);
}

/** Short where it is long, and exact on hover. */
export function figure(value: number): HTMLElement {
  const exact = formatNumber(value);
  return h("data", { value: Math.round(value), title: exact }, value < 1_000_000 ? exact : MILLIONS.format(value));
}

/** A share that is neither nothing nor all is never rounded to either. */
export function percent(part: number, whole: number): string {
  const share = Math.abs(part / whole) * 100;
  if (part === 0) return "0%";
  if (share < 0.1) return "<0.1%";
  if (share > 99 && share < 100) return ">99%";
  return `${share < 10 ? Number(share.toFixed(1)) : formatNumber(share)}%`;
}

/** "−46%", coloured on the rule that less is better. */
export function change(before: number, after: number): HTMLElement {
  if (before === after) return h("span", { class: "muted" }, "no change");
  const size = before === 0 ? formatNumber(after) : percent(after - before, before);
  return h("span", { class: after < before ? "good" : "bad" }, `${after < before ? "−" : "+"}${size}`);
}

export function baseName(path: string): string {
  return path.split(/[\\/]/).at(-1)!;
}
