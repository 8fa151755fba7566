import { formatNumber, formatPercent, quantity } from "../../../shared/src/format";
import { PROMPT_PARTS } from "../../../shared/src/promptParts";
import type { Outcome, Share } from "../../../shared/src/replay";
import { savingsOf } from "../../../shared/src/replaySummary";
import { h, type Child } from "../dom";
import { change } from "./figures";

const MOST_TOOLS = 8;

export function compositionTable(composition: Share[]): Child {
  if (composition.length === 0) return h("p", { class: "muted" }, "No call was sent.");
  const minor = composition.filter(({ tool }) => tool !== null).slice(MOST_TOOLS);
  const rows: { name: Child; before: number; after: number }[] = composition
    .filter((share) => !minor.includes(share))
    .map((share) => ({
      ...share,
      name: share.tool === null ? PROMPT_PARTS[share.kind] : ["Results of ", h("code", {}, share.tool)],
    }));
  if (minor.length > 0) {
    const sum = (key: "before" | "after"): number => minor.reduce((total, share) => total + share[key], 0);
    rows.push({ name: quantity(minor.length, "other tool"), before: sum("before"), after: sum("after") });
  }
  const largest = Math.max(...rows.flatMap(({ before, after }) => [before, after]));
  return table(
    "Input tokens by part",
    ["Part", "Before", "After", "Change"],
    rows.map(({ name, before, after }) => [
      [h("div", { class: "name" }, name), bars({ before: before / largest, after: after / largest })],
      formatNumber(before),
      formatNumber(after),
      before === after ? h("span", { class: "muted" }, "–") : change(before, after),
    ]),
  );
}

export function savingsTable(outcome: Outcome): Child {
  const stages = savingsOf(outcome);
  if (stages.length === 0) return h("p", { class: "muted" }, "No setting removed anything.");
  const largest = Math.max(...stages.map(([, saved]) => saved));
  return [
    table(
      "Tokens saved by each setting",
      ["Setting", "Saved", "Of input"],
      stages.map(([stage, saved]) => [
        [h("div", { class: "name" }, h("code", {}, stage)), bars({ saved: Math.max(0, saved / largest) })],
        formatNumber(saved),
        `${saved < 0 ? "adds " : ""}${formatPercent(Math.abs(saved), outcome.totals.input_before)}`,
      ]),
    ),
    stages.length > 1 &&
      h("p", { class: "muted small" }, "Settings run in this order, each on what the last one left."),
  ];
}

function table(label: string, columns: string[], rows: Child[][]): HTMLElement {
  return h(
    "table",
    { class: "shares", "aria-label": label },
    h("thead", {}, h("tr", {}, ...columns.map((column) => h("th", { scope: "col" }, column)))),
    h(
      "tbody",
      {},
      rows.map(([name, ...cells]) =>
        h("tr", {}, h("th", { scope: "row" }, name), ...cells.map((cell) => h("td", {}, cell))),
      ),
    ),
  );
}

/** Bars drawn over each other, by class name and share of the width. */
function bars(shares: Record<string, number>): HTMLElement {
  const drawn = Object.entries(shares).map(([name, share]) => {
    const bar = h("span", { class: name });
    bar.style.width = `${share * 100}%`;
    return bar;
  });
  return h("div", { class: "bars", "aria-hidden": "true" }, drawn);
}
