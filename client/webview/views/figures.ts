import { formatNumber, formatPercent } from "../../../shared/src/format";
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

/** "−46%", coloured on the rule that less is better. */
export function change(before: number, after: number): HTMLElement {
  if (before === after) return h("span", { class: "muted" }, "no change");
  const size = before === 0 ? formatNumber(after) : formatPercent(Math.abs(after - before), before);
  if (size.startsWith("<")) return h("span", { class: "muted" }, size);
  return h("span", { class: after < before ? "good" : "bad" }, `${after < before ? "−" : "+"}${size}`);
}

export function baseName(path: string): string {
  return path.split(/[\\/]/).at(-1)!;
}
