import type { ComponentChildren, VNode } from "preact";
import { formatDollars, formatNumber, quantity } from "../../../shared/src/format";
import type { Totals } from "../../../shared/src/replay";
import { describeCost, describeCounters, headline } from "../../../shared/src/replayWords";
import { unsentInput, type ShownReport } from "../../../shared/src/shownReport";
import { change, figure } from "./figures";
import { Warnings } from "./warnings";

export function Verdict({ report, pinned }: { report: ShownReport; pinned?: ShownReport }): VNode {
  const { totals, calls, aborts } = report.summary;
  const { dollars_before: was, dollars_after: now } = totals;
  const stopped = totals.blocked + totals.not_reached;
  const unsent = unsentInput(report.conversations.flatMap(({ agents }) => agents));
  const against = (key: Exclude<keyof Totals, `dollars_${string}`>, more?: ComponentChildren): ComponentChildren =>
    pinned && (
      <dd class="pinned">
        Pinned: {figure(pinned.summary.totals[key])}
        {more}
      </dd>
    );
  const pair = (id: "input" | "cost" | "peak", label: string, note: string, more?: ComponentChildren): VNode => {
    const [before, after] = [totals[`${id}_before`], totals[`${id}_after`]];
    return (
      <div id={id} class="card" title={note}>
        <dt>{label}</dt>
        <dd class="big">{stopped === calls ? "not sent" : [figure(after), " ", change(before, after, "no change")]}</dd>
        {stopped < calls && <dd class="muted">from {figure(before)}</dd>}
        {more}
        {against(`${id}_after`)}
      </div>
    );
  };
  const dollars = stopped < calls && was !== null && now !== null && (
    <dd class="dollars">
      {formatDollars(now)}
      {was !== now && <span class="muted"> from {formatDollars(was)}</span>}
    </dd>
  );
  return (
    <section id="verdict" aria-label="Verdict">
      <h2 class="headline">{headline(report.summary)}</h2>
      <dl class="cards">
        {pair(
          "input",
          "Input tokens",
          "The input of all the calls that were sent",
          stopped > 0 && <dd class="muted">{figure(unsent)} in stopped calls</dd>,
        )}
        {pair("cost", "Cost", "Input priced with the prompt cache, in uncached tokens", dollars)}
        {pair("peak", "Largest call", "The largest input of one call")}
        <div
          id="loss"
          class="card"
          title="Calls that used a path, an identifier or a long text which the policy had removed"
        >
          <dt>Calls with loss</dt>
          <dd class={totals.calls_with_loss > 0 ? "big warn" : "big"}>{figure(totals.calls_with_loss)}</dd>
          <dd class="muted">of {quantity(calls, "call")}</dd>
          {against("calls_with_loss")}
        </div>
        <div id="stopped" class="card">
          <dt>Calls blocked</dt>
          <dd class={totals.blocked > 0 ? "big bad" : "big"}>{figure(totals.blocked)}</dd>
          <dd class={aborts > 0 ? "bad" : "muted"}>{quantity(aborts, "run")} aborted</dd>
          {against("blocked", pinned?.summary.aborts ? ` and ${formatNumber(pinned.summary.aborts)} aborted` : "")}
        </div>
      </dl>
      <p class="muted small">
        {stopped > 0 &&
          `The figures leave out ${quantity(stopped, "call")} blocked or not reached: a stopped call is no saving. `}
        {describeCounters(report.conversations).join(" ")}
        {pinned &&
          counterNames(pinned) !== counterNames(report) &&
          ` The pinned policy was counted differently, with ${counterNames(pinned)}.`}
        {` ${describeCost(report.summary)} ${report.caveat}`}
      </p>
      <Warnings report={report} />
    </section>
  );
}

function counterNames({ conversations }: ShownReport): string {
  return [...new Set(conversations.map(({ counter }) => counter))].join(" and ");
}
