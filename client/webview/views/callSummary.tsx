import type { ComponentChildren, VNode } from "preact";
import { formatNumber, formatPercent, quantity } from "../../../shared/src/format";
import { isDispatched, type Abort, type Budget } from "../../../shared/src/replay";
import type { ShownCall, ShownConversation } from "../../../shared/src/shownReport";
import { change } from "./figures";

const BUDGET_NAMES: Record<Budget, string> = {
  input_tokens: "max_input_tokens",
  context_window: "context_window",
  model_calls: "max_model_calls",
};

interface CallEvent {
  tone: "bad" | "warn" | "muted";
  text: string;
}

/** One call's report. */
export function CallSummary({ call, conversation }: { call: ShownCall; conversation: ShownConversation }): VNode {
  const count = ({ tokens, estimated }: ShownCall["input_before"]): VNode => (
    <>
      {formatNumber(tokens)} <span class="muted small">{estimated ? "estimated" : "reported"}</span>
    </>
  );
  const recorded = (tokens: number | null): VNode =>
    tokens === null ? <span class="muted">unknown</span> : count({ tokens, estimated: false });
  const removed = [
    call.turns_removed > 0 && quantity(call.turns_removed, "turn"),
    call.messages_removed > 0 && quantity(call.messages_removed, "message"),
    call.tools_removed > 0 && quantity(call.tools_removed, "tool"),
  ].filter(Boolean);
  const changes = [
    removed.length > 0 && `${removed.join(", ")} dropped`,
    call.results_cut > 0 && `${quantity(call.results_cut, "tool result")} cut or cleared`,
  ].filter(Boolean);
  const [before, after] = [call.input_before.tokens, call.input_after.tokens];
  const facts: Record<string, ComponentChildren> = {
    "Input before": count(call.input_before),
    "Input after": isDispatched(call) ? [count(call.input_after), " ", change(before, after, "no change")] : "not sent",
    Cut: changes.join("; ") || (before === after ? "nothing" : "text within messages"),
    "Cache read": recorded(call.cached_input_tokens),
    Output: recorded(call.output_tokens),
  };
  return (
    <>
      <dl class="facts">
        {Object.entries(facts).map(([name, value]) => (
          <div>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      <ul class="events">
        {eventsOf(call, conversation).map(({ tone, text }) => (
          <li class={tone}>{text}</li>
        ))}
      </ul>
    </>
  );
}

/** What is worth knowing about a call besides its size. */
export function eventsOf(call: ShownCall, { aborts, compactions }: ShownConversation): CallEvent[] {
  const { violation, phase } = call;
  const abort = aborts.find((each) => each.call === call.call);
  const exceeded = call.exceeded.filter((budget) => budget !== violation?.budget).map((budget) => BUDGET_NAMES[budget]);
  const events: [CallEvent["tone"], string | false | null | undefined][] = [
    [
      "bad",
      violation &&
        `Blocked: ${formatNumber(violation.observed)} is over the ${BUDGET_NAMES[violation.budget]} of ${formatNumber(violation.limit)}.`,
    ],
    ["bad", abort && describeAbort(abort)],
    ["bad", phase === "not_reached" && "Not reached: its run had been stopped."],
    ["warn", exceeded.length > 0 && `Over ${exceeded.join(" and ")}.`],
    ["warn", call.output_cut && "Its output would have been cut."],
    ["warn", call.lost_values > 0 && `It used ${quantity(call.lost_values, "value")} that the policy had removed.`],
    ["warn", call.lost_quotes > 0 && "It quotes text that it could not have seen."],
    [
      "muted",
      call.side_input_tokens > 0 && `A model read ${quantity(call.side_input_tokens, "token")} to write its summary.`,
    ],
    ["muted", phase === "error" && "It was recorded as failed."],
    ["muted", compactions.includes(call.call) && "The context was compacted before it."],
  ];
  return events.flatMap(([tone, text]) => (text ? [{ tone, text }] : []));
}

export function describeSize(call: ShownCall): string {
  const after = isDispatched(call) ? `${formatNumber(call.input_after.tokens)} after` : "not sent";
  return `${formatNumber(call.input_before.tokens)} tokens before, ${after}`;
}

function describeAbort({ reason, limit, observed }: Abort): string {
  return reason === "run_tokens"
    ? `The guard aborted the run at ${formatNumber(observed)} tokens; its limit is ${formatNumber(limit)}.`
    : `The guard aborted the run at ${formatPercent(observed, 100)} of the window; its limit is ${limit}%.`;
}
