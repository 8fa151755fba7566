import { formatDollars, formatNumber, quantity } from "../../../shared/src/format";
import type { Totals } from "../../../shared/src/replay";
import { describeCost, describeCounters, headline } from "../../../shared/src/replayWords";
import type { ShownReport } from "../../../shared/src/shownReport";
import { h, type Child } from "../dom";
import { change, figure } from "./figures";

type Counted = Exclude<keyof Totals, `dollars_${string}`>;

export function verdict(report: ShownReport, pinned?: ShownReport): Child {
  const { totals, calls, aborts } = report.summary;
  const against = (key: Counted): Child =>
    pinned && h("dd", { class: "pinned" }, "Pinned: ", figure(pinned.summary.totals[key]));
  const pair = (id: string, label: string, before: Counted, after: Counted, note: string, more?: Child): Child =>
    h(
      "div",
      { id, class: "card", title: note },
      h("dt", {}, label),
      h("dd", { class: "big" }, figure(totals[after]), " ", change(totals[before], totals[after])),
      h("dd", { class: "muted" }, "from ", figure(totals[before])),
      more,
      against(after),
    );
  const tone = (count: number, name: string): string => (count > 0 ? `big ${name}` : "big");

  return [
    h("h2", { class: "headline" }, headline(report.summary)),
    h(
      "dl",
      { class: "cards" },
      pair("input", "Input tokens", "input_before", "input_after", "The input of all the calls that were sent"),
      pair(
        "cost",
        "Cost",
        "cost_before",
        "cost_after",
        "Input priced with the prompt cache, in uncached tokens",
        dollars(totals),
      ),
      pair("peak", "Largest call", "peak_before", "peak_after", "The largest input of one call"),
      h(
        "div",
        {
          id: "loss",
          class: "card",
          title: "Calls that used a path, an identifier or a long text which the policy had removed",
        },
        h("dt", {}, "Calls with loss"),
        h("dd", { class: tone(totals.calls_with_loss, "warn") }, figure(totals.calls_with_loss)),
        h("dd", { class: "muted" }, `of ${quantity(calls, "call")}`),
        against("calls_with_loss"),
      ),
      h(
        "div",
        { id: "stopped", class: "card" },
        h("dt", {}, "Calls blocked"),
        h("dd", { class: tone(totals.blocked, "bad") }, figure(totals.blocked)),
        h("dd", { class: aborts > 0 ? "bad" : "muted" }, `${quantity(aborts, "run")} aborted`),
        against("blocked"),
        pinned &&
          pinned.summary.aborts > 0 &&
          h("dd", { class: "pinned" }, `and ${formatNumber(pinned.summary.aborts)} aborted`),
      ),
    ),
    h(
      "p",
      { class: "muted small" },
      totals.blocked + totals.not_reached > 0 &&
        `The figures leave out ${quantity(totals.blocked + totals.not_reached, "call")} blocked or not reached: a stopped call is no saving. `,
      `${describeCounters(report.transcripts).join(" ")} `,
      pinned &&
        counterNames(pinned) !== counterNames(report) &&
        `The pinned policy was counted differently, with ${counterNames(pinned)}. `,
      `${describeCost(report.summary)} ${report.caveat}`,
    ),
  ];
}

function dollars({ dollars_before: before, dollars_after: after }: Totals): Child {
  if (before === null || after === null) return undefined;
  return h(
    "dd",
    { class: "dollars" },
    formatDollars(after),
    before !== after && h("span", { class: "muted" }, ` from ${formatDollars(before)}`),
  );
}

function counterNames({ transcripts: reports }: ShownReport): string {
  return [...new Set(reports.map(({ counter }) => counter))].join(" and ");
}
