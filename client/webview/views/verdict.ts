import { formatNumber, quantity } from "../../../shared/src/format";
import type { Totals } from "../../../shared/src/replay";
import type { ShownConversation, ShownReport } from "../../../shared/src/shownReport";
import { h, type Child } from "../dom";
import { change, figure, percent } from "./figures";

/** Tokens, cost and loss always stand together: any one alone would recommend the wrong policy. */
export function verdict(report: ShownReport, pinned?: ShownReport): Child {
  const { totals, calls, aborts } = report.summary;
  const against = (key: keyof Totals): Child =>
    pinned && h("dd", { class: "pinned" }, "Pinned: ", figure(pinned.summary.totals[key]));
  const pair = (id: string, label: string, before: keyof Totals, after: keyof Totals, note: string): Child =>
    h(
      "div",
      { id, class: "card", title: note },
      h("dt", {}, label),
      h("dd", { class: "big" }, figure(totals[after]), " ", change(totals[before], totals[after])),
      h("dd", { class: "muted" }, "from ", figure(totals[before])),
      against(after),
    );
  const tone = (count: number, name: string): string => (count > 0 ? `big ${name}` : "big");

  return [
    h("h2", { class: "headline" }, headline(report)),
    h(
      "dl",
      { class: "cards" },
      pair("input", "Input tokens", "input_before", "input_after", "The input of all the calls that were sent"),
      pair("cost", "Cost", "cost_before", "cost_after", "Input priced with the prompt cache, in uncached tokens"),
      pair("peak", "Largest call", "peak_before", "peak_after", "The largest input of one call"),
      h(
        "div",
        { id: "loss", class: "card", title: "Calls that used a path or an identifier which the policy had removed" },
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
        pinned &&
          h(
            "dd",
            { class: "pinned" },
            `Pinned: ${formatNumber(pinned.summary.totals.blocked)}, ${formatNumber(pinned.summary.aborts)}`,
          ),
      ),
    ),
    h(
      "p",
      { class: "muted small" },
      totals.blocked + totals.not_reached > 0 &&
        `The figures leave out ${quantity(totals.blocked + totals.not_reached, "call")} blocked or not reached: a stopped call is no saving. `,
      `${counters(report.transcripts)} `,
      pinned &&
        counterNames(pinned.transcripts).join() !== counterNames(report.transcripts).join() &&
        `The pinned policy was counted differently, with ${counterNames(pinned.transcripts).join(" and ")}. `,
      `Cost is modelled, in uncached input tokens. ${report.caveat}`,
    ),
  ];
}

export function headline({ summary: { totals, aborts }, sent_over_budget }: ShownReport): string {
  const { input_before, input_after, cost_before, cost_after, calls_with_loss, blocked } = totals;
  const moves = (before: number, after: number): string =>
    before === after ? "is unchanged" : `${after < before ? "falls" : "rises"} ${percent(after - before, before)}`;
  const stops = [
    sent_over_budget > 0 && `${quantity(sent_over_budget, "call goes", "calls go")} over a budget`,
    blocked > 0 && `${quantity(blocked, "call is", "calls are")} blocked`,
    aborts > 0 && `${quantity(aborts, "run is", "runs are")} aborted`,
  ].filter((stop) => stop !== false);
  const stopped = stops.length > 0 ? ` ${new Intl.ListFormat("en").format(stops)}.` : "";

  if (input_before === input_after && cost_before === cost_after && calls_with_loss === 0) {
    return stopped ? `Nothing is cut.${stopped}` : "This policy cuts nothing and stops nothing.";
  }
  const link = input_after < input_before && cost_after > cost_before ? ", but" : " and";
  const loss =
    calls_with_loss > 0
      ? `${quantity(calls_with_loss, "call loses a value that it", "calls lose a value that they")} used.`
      : "No call loses a value that it used.";
  return `Input ${moves(input_before, input_after)}${link} cost ${moves(cost_before, cost_after)}. ${loss}${stopped}`;
}

function counterNames(conversations: ShownConversation[]): string[] {
  return [...new Set(conversations.map(({ counter }) => counter))];
}

function counters(conversations: ShownConversation[]): string {
  const sentences = counterNames(conversations).map((name) => {
    if (name === "calibrated") return calibration(conversations.filter(({ counter }) => counter === name));
    if (name === "estimate") return "Counter: estimate, a quarter of the characters. Its error here is unknown.";
    if (name === "count_tokens") return "Counter: the policy's count_tokens strategy.";
    return `Counter: ${name}, an estimate whose error against the provider's count is unknown.`;
  });
  return sentences.join(" ");
}

function calibration(conversations: ShownConversation[]): string {
  const errors = conversations.flatMap(({ fit }) => fit?.error ?? []);
  const [worst] = errors.sort((a, b) => b.median_percent - a.median_percent);
  const counter = "Counter: calibrated on the provider's usage";
  if (!worst) return `${counter}, with too few calls to measure its error.`;
  const error = `${percent(worst.median_percent, 100)} (median) and ${percent(worst.p95_percent, 100)} (95th percentile)`;
  const where = conversations.length > 1 ? " in the worst conversation" : "";
  return `${counter}; its estimates are off by ${error} on ${quantity(worst.calls, "held-out call")}${where}.`;
}
