import { quantity } from "../../../shared/src/format";
import { STAGES, isDispatched } from "../../../shared/src/replay";
import type {
  Abort,
  AgentReport,
  CallDetail,
  CallReport,
  ConversationReport,
  Totals,
  UsageTotals,
} from "../../../shared/src/replay";
import { byStage } from "../../../shared/src/replaySummary";
import { InputError } from "../errors";
import { windowOf } from "./agentRules";
import { Composition } from "./composition";
import type { Call, Conversation } from "../recordings/conversation";
import { CostMeter } from "./cost";
import type { Policy } from "./policy";
import { writeRequest } from "./request";
import { Simulation, type ReplayOptions, type Step } from "./simulation";
import { callStrategy, describeThrown } from "./strategies";
import { Warnings } from "./warnings";

export type { ReplayOptions };

/** Replays a conversation under a policy. Counts stay cached with the conversation, so the next policy is quick. */
export async function replay(
  conversation: Conversation,
  policy: Policy,
  options: ReplayOptions = {},
): Promise<ConversationReport> {
  const simulation = await Simulation.start(conversation, policy, options);
  const { counter } = simulation.measured;
  const composition = new Composition(simulation.measured);
  const costs = {
    before: new CostMeter(conversation, counter, policy.cache),
    after: new CostMeter(conversation, counter, policy.cache),
  };
  const warnings = new Warnings(simulation);
  const saved = STAGES.map(() => 0);
  const calls: CallReport[] = [];
  const aborts: Abort[] = [];
  for (const call of conversation.calls) {
    const step = await simulation.step(call);
    const { report, prepared, abort } = step;
    calls.push(report);
    if (abort) aborts.push(abort);
    if (step.pipeline.strategies.observer) await observe(step, warnings);
    if (!isDispatched(report)) continue;
    composition.add(prepared);
    costs.before.add(call, prepared.before);
    costs.after.add(call, prepared.after);
    warnings.watch(step);
    for (const [stage, tokens] of prepared.saved.entries()) saved[stage]! += tokens;
  }
  const countedByStrategy = [...simulation.pipelines.values()].some(({ strategies }) => strategies.count_tokens);
  return {
    path: conversation.path,
    conversation: conversation.number,
    format: conversation.format,
    model: commonestModel(conversation.calls),
    counter: countedByStrategy ? "count_tokens" : counter.name,
    fit: countedByStrategy ? null : counter.fit,
    turns: conversation.turns,
    usage: usageOf(conversation.calls),
    agents: describeAgents(simulation),
    calls,
    aborts,
    compactions: conversation.compactions,
    totals: totalsOf(calls, costs.before.total, costs.after.total),
    saved_by_stage: byStage((stage) => Math.round(saved[STAGES.indexOf(stage)]!)),
    composition: composition.shares(),
    warnings: warnings.all(),
  };
}

/** Call `number`'s request before and after the reductions. It shares objects with the conversation: do not change it. */
export async function inspectCall(
  conversation: Conversation,
  policy: Policy,
  number: number,
  options: ReplayOptions = {},
): Promise<CallDetail> {
  const { calls, path } = conversation;
  const call = calls[number - 1];
  if (!call) throw new InputError(`${path}: there is no call ${number}, as it has ${quantity(calls.length, "call")}`);
  const simulation = await Simulation.start(conversation, policy, options);
  for (const earlier of calls.slice(0, number - 1)) await simulation.step(earlier);
  const { report, prepared } = await simulation.step(call);
  const composition = new Composition(simulation.measured);
  composition.add(prepared);
  return {
    report,
    before: writeRequest(prepared.before, conversation, call),
    after: writeRequest(prepared.after, conversation, call),
    composition: composition.shares(),
  };
}

async function observe({ pipeline, report }: Step, warnings: Warnings): Promise<void> {
  if (pipeline.rules.own.observe === false) return;
  const { lost: _content, ...withoutContent } = report;
  try {
    await callStrategy(pipeline.strategies.observer!, withoutContent);
  } catch (error) {
    warnings.noteObserverFailure(report.call, describeThrown(error));
  }
}

function totalsOf(calls: readonly CallReport[], costBefore: number, costAfter: number): Totals {
  const dispatched = calls.filter(isDispatched);
  const before = dispatched.map((call) => call.input_before.tokens);
  const after = dispatched.map((call) => call.input_after.tokens);
  return {
    input_before: sum(before),
    input_after: sum(after),
    peak_before: before.reduce((a, b) => Math.max(a, b), 0),
    peak_after: after.reduce((a, b) => Math.max(a, b), 0),
    cost_before: Math.round(costBefore),
    cost_after: Math.round(costAfter),
    blocked: calls.filter(({ phase }) => phase === "blocked").length,
    not_reached: calls.filter(({ phase }) => phase === "not_reached").length,
    calls_with_loss: dispatched.filter(({ lost }) => lost.length > 0).length,
  };
}

function usageOf(calls: readonly Call[]): UsageTotals | null {
  const usages = calls.flatMap(({ usage }) => usage ?? []);
  if (usages.length === 0) return null;
  const total = (key: "input" | "cacheRead" | "cacheWrite" | "output"): number =>
    sum(usages.map((usage) => usage[key] ?? 0));
  return {
    uncached_input: total("input") - total("cacheRead") - total("cacheWrite"),
    cache_read: total("cacheRead"),
    cache_write: total("cacheWrite"),
    output: total("output"),
  };
}

function describeAgents({ pipelines, measured }: Simulation): AgentReport[] {
  const lastCalls = new Map(measured.conversation.calls.map((call) => [call.agent, call]));
  return [...pipelines].map(([name, { rules }]) => ({
    name,
    window: windowOf(rules, lastCalls.get(name)!) ?? null,
    max_input_tokens: rules.own.max_input_tokens ?? null,
    max_model_calls: rules.own.max_model_calls ?? null,
    guard_percent: rules.guard?.maxPercent ?? null,
    enforce: rules.own.enforce ?? false,
  }));
}

function commonestModel(calls: readonly Call[]): string | null {
  const counts = new Map<string, number>();
  for (const { model } of calls) if (model) counts.set(model, (counts.get(model) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0] ?? null;
}

function sum(figures: readonly number[]): number {
  return figures.reduce((a, b) => a + b, 0);
}
