import { sumOf } from "../../../shared/src/collections";
import { quantity } from "../../../shared/src/format";
import {
  isDispatched,
  type Abort,
  type AgentReport,
  type CallReport,
  type ConversationReport,
  type ModelRequest,
  type ReplayReport,
  type SkippedFile,
  type Totals,
  type UsageTotals,
} from "../../../shared/src/replay";
import { inputOf, replayReport } from "../../../shared/src/replaySummary";
import type { OpenedCall } from "../../../shared/src/simulatorMessages";
import { InputError } from "../errors";
import { Pace } from "../pace";
import type { Call, Conversation } from "../recordings/conversation";
import { RepeatedCalls } from "../recordings/repeatedCalls";
import { windowOf } from "./agentRules";
import { Composition } from "./composition";
import type { CostMeter } from "./cost";
import { placesOfLoss } from "./loss/lostValues";
import { commonestModel } from "./measured";
import type { Policy } from "./policy";
import { writeRequest } from "./request";
import { requestDiff } from "./requestDiff";
import { Simulation, type ReplayOptions, type Step } from "./simulation";
import { STAGES } from "./stages";
import { callStrategy, describeThrown } from "./strategies";
import { absentAgents, warningsOf } from "./warnings";

/** Conversations as they are read, and the files that could not be. */
export interface ConversationSource {
  conversations(): AsyncIterable<Replayable> | Iterable<Replayable>;
  skipped: SkippedFile[];
}

export interface Replayable {
  conversation: Conversation;
  /** Takes the share of this conversation's replay that is done. */
  progress: (share: number) => void;
}

/** It holds the recording's text. */
export interface InspectedCall extends OpenedCall {
  report: CallReport;
  before: ModelRequest;
  after: ModelRequest;
  diff(): string;
}

/** The one loop over conversations. Only their reports are kept. */
export async function replayAll(
  source: ConversationSource,
  policy: Policy,
  options: ReplayOptions = {},
): Promise<ReplayReport> {
  const reports: ConversationReport[] = [];
  const repeated = new RepeatedCalls();
  const pace = new Pace({ signal: options.signal });
  for await (const { conversation, progress: onProgress } of source.conversations()) {
    // Each of many short conversations is too quick to pause by itself.
    if (pace.due()) await pace.pause(0).then(() => onProgress(0));
    reports.push(repeated.flag(await replay(conversation, policy, { ...options, onProgress }), conversation));
  }
  const absent = absentAgents(policy, reports);
  if (absent) for (const { warnings } of reports) warnings.push(absent);
  return replayReport(reports, source.skipped);
}

/** Replays a conversation under a policy. Counts stay cached with the conversation, so the next policy is quick. */
export async function replay(
  conversation: Conversation,
  policy: Policy,
  options: ReplayOptions = {},
): Promise<ConversationReport> {
  const simulation = await Simulation.start(conversation, policy, options);
  const { counter } = simulation.measured;
  const composition = new Composition(simulation.measured);
  const observerFailures: string[] = [];
  const saved = new Map(STAGES.map(({ name }) => [name, 0]));
  const calls: CallReport[] = [];
  const aborts: Abort[] = [];
  await simulation.run((step) => {
    const { report, prepared, abort, pipeline } = step;
    calls.push(report);
    if (abort) aborts.push(abort);
    if (isDispatched(report)) {
      composition.add(step.call, prepared);
      for (const { stage, tokens } of prepared.savings) saved.set(stage, saved.get(stage)! + tokens);
    }
    return pipeline.strategies.has("observer") ? observe(step, observerFailures) : undefined;
  });
  const countedByStrategy = [...simulation.pipelines.values()].some(({ strategies }) => strategies.has("count_tokens"));
  return {
    path: conversation.path,
    conversation: conversation.number,
    format: conversation.format,
    model: commonestModel(conversation),
    counter: countedByStrategy ? "count_tokens" : counter.name,
    fit: countedByStrategy ? null : counter.fit,
    turns: conversation.turns,
    usage: usageOf([...conversation.calls, ...conversation.sideCalls]),
    agents: describeAgents(simulation),
    calls,
    aborts,
    compactions: conversation.compactions,
    totals: totalsOf(calls, simulation.cost),
    unpriced: [...simulation.cost.unpriced],
    saved_by_stage: Object.fromEntries([...saved].map(([stage, tokens]) => [stage, Math.round(tokens)])),
    composition: composition.shares(),
    warnings: warningsOf(simulation, observerFailures),
  };
}

/** Call `number`'s request before and after the reductions. It shares objects with the conversation: do not change it. */
export async function inspectCall(
  conversation: Conversation,
  policy: Policy,
  number: number,
  options: ReplayOptions = {},
): Promise<InspectedCall> {
  const { calls, path } = conversation;
  const call = calls[number - 1];
  if (!call) throw new InputError(`${path}: there is no call ${number}, as it has ${quantity(calls.length, "call")}`);
  const simulation = await Simulation.start(conversation, policy, options);
  const { report, prepared, lost = [] } = await simulation.run((step) => (step.call === call ? "stop" : undefined));
  const composition = new Composition(simulation.measured);
  composition.add(call, prepared);
  return {
    report,
    lost: placesOfLoss(lost, prepared),
    before: writeRequest(prepared.before, conversation, call),
    after: writeRequest(prepared.after, conversation, call),
    composition: composition.shares(),
    diff: () => requestDiff(prepared.before, prepared.after),
  };
}

async function observe({ pipeline, report }: Step, failures: string[]): Promise<void> {
  if (pipeline.rules.own.observe === false) return;
  const { lost: _content, ...withoutContent } = report;
  try {
    await callStrategy(pipeline.strategies.module.observer!, withoutContent);
  } catch (error) {
    failures.push(`call ${report.call}: ${describeThrown(error)}`);
  }
}

function totalsOf(calls: readonly CallReport[], cost: CostMeter): Totals {
  const dispatched = calls.filter(isDispatched);
  return {
    ...inputOf(dispatched),
    cost_before: Math.round(cost.before.tokens),
    cost_after: Math.round(cost.after.tokens),
    dollars_before: cost.isPriced ? cost.before.dollars : null,
    dollars_after: cost.isPriced ? cost.after.dollars : null,
    blocked: calls.filter(({ phase }) => phase === "blocked").length,
    not_reached: calls.filter(({ phase }) => phase === "not_reached").length,
    calls_with_loss: dispatched.filter(({ lost }) => lost.length > 0).length,
  };
}

function usageOf(calls: readonly Pick<Call, "usage">[]): UsageTotals | null {
  const usages = calls.flatMap(({ usage }) => usage ?? []);
  if (usages.length === 0) return null;
  const total = (key: "input" | "cacheRead" | "cacheWrite" | "output"): number =>
    sumOf(usages, (usage) => usage[key] ?? 0);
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
