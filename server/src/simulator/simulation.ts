import { getOrMake, sumOf } from "../../../shared/src/collections";
import type { Abort, CallReport } from "../../../shared/src/replay";
import { Pace, type Control } from "../pace";
import type { Prices } from "../prices/prices";
import type { AgentPrompt, Call, Conversation } from "../recordings/conversation";
import { rulesFor } from "./agentRules";
import { admit, outputCeiling } from "./budgets";
import { CostMeter } from "./cost";
import { tokenScale } from "./counters/tokens";
import { Guard } from "./guard";
import { LossIndex } from "./loss/lost";
import type { UsedValue } from "./loss/usedValues";
import { counterName, Measured } from "./measured";
import { Pipeline, type PreparedCall } from "./pipeline";
import type { Policy } from "./policy";
import { AgentStrategies, type Strategies } from "./strategies";

export interface ReplayOptions extends Control {
  /** Supplies the system prompt and the tools, each only where the recording lacks it. */
  agent?: AgentPrompt;
  /** From `loadStrategies`. Without it no module runs, and the report says so. */
  strategies?: Strategies;
  /** The configured one. Its tokenizer counts a recording without usage, and its price holds for a call that names none. */
  model?: string;
  /** Default: the bundled ones. */
  prices?: Prices;
}

export interface Step {
  call: Call;
  pipeline: Pipeline;
  prepared: PreparedCall;
  report: CallReport;
  lost?: UsedValue[];
  abort?: Abort;
}

/** Tokenising is most of a first replay. */
const COUNTING_SHARE = 0.8;

/** Takes a conversation's calls, in order, through a policy. */
export class Simulation {
  /** By agent. */
  readonly pipelines = new Map<string, Pipeline>();
  /** Of the calls dispatched so far. */
  readonly cost: CostMeter;
  readonly strategies: Strategies | undefined;
  private current = { run: 0, stopped: false, guard: new Guard(), callsByAgent: new Map<string, number>() };
  private lossIndex?: LossIndex;

  /** Work that runs many simulations gives them one `pace`. */
  static async start(
    conversation: Conversation,
    policy: Policy,
    options: ReplayOptions,
    pace = new Pace(options),
  ): Promise<Simulation> {
    const counter = counterName(conversation, policy.counter, options.model);
    const measured = await Measured.of(conversation, counter, options.agent, { pace, share: COUNTING_SHARE });
    return new Simulation(measured, policy, options, pace);
  }

  private constructor(
    readonly measured: Measured,
    readonly policy: Policy,
    { strategies, model, prices }: ReplayOptions,
    private readonly pace: Pace,
  ) {
    this.strategies = strategies;
    this.cost = new CostMeter(measured, policy.cache, prices, model);
  }

  /** The one loop over calls. `visit` sees each, and may say "stop". Gives the last step that was taken. */
  async run(visit: (step: Step) => "stop" | void | Promise<void>): Promise<Step> {
    let step: Step | undefined;
    for (const call of this.measured.conversation.calls) {
      step = await this.step(call);
      if ((await visit(step)) === "stop") break;
    }
    return step!;
  }

  private async step(call: Call): Promise<Step> {
    const { conversation } = this.measured;
    const progress = COUNTING_SHARE + ((1 - COUNTING_SHARE) * call.number) / conversation.calls.length;
    if (this.pace.due()) await this.pace.pause(progress);
    if (call.run !== this.current.run) {
      this.current = { run: call.run, stopped: false, guard: new Guard(), callsByAgent: new Map() };
    }
    const { current: run } = this;
    const pipeline = this.pipelineFor(call.agent);
    const prepared = await pipeline.prepare(call);
    const { before, after } = prepared;
    const report = describeCall(call, prepared, run.callsByAgent.get(call.agent) ?? 0);
    if (run.stopped) return { call, pipeline, prepared, report };

    const { exceeded, violation, modelCalls } = admit(pipeline.rules.own, after.count.tokens, report.model_calls);
    run.callsByAgent.set(call.agent, modelCalls);
    report.model_calls = modelCalls;
    report.exceeded = exceeded.map(({ budget }) => budget);
    report.violation = violation ?? null;
    report.phase = violation ? "blocked" : call.failed ? "error" : "after";
    if (violation) {
      run.stopped = true;
      return { call, pipeline, prepared, report };
    }

    this.cost.add(call, prepared);
    const ceiling = outputCeiling(pipeline.rules.own, after.preamble.settings);
    report.output_cut = ceiling < Infinity && outputOf(call) > ceiling;
    let lost: UsedValue[] | undefined;
    if (after !== before && call.toolCalls.length > 0) {
      this.lossIndex ??= await LossIndex.of(conversation, this.pace, progress);
      lost = this.lossIndex.lost(call, prepared);
      if (lost.length > 0) report.lost = [...new Set(lost.map(({ text, quote }) => quote ?? text))];
      report.lost_quotes = lost.filter(({ quote }) => quote).length;
    }
    const abort = run.guard.check(call, before.count.tokens - after.count.tokens, pipeline);
    run.stopped = abort !== undefined;
    return { call, pipeline, prepared, report, lost, abort };
  }

  private pipelineFor(agent: string): Pipeline {
    return getOrMake(this.pipelines, agent, () => {
      const { conversation } = this.measured;
      const rules = rulesFor(this.policy, agent, agent === conversation.calls[0]!.agent);
      const module = rules.own.strategies;
      const strategies = new AgentStrategies(conversation, module, this.strategies?.get(module ?? ""));
      return new Pipeline(this.measured, agent, rules, strategies, this.cost.prices);
    });
  }
}

/** The report on a call that was not reached. */
function describeCall(call: Call, { before, after }: PreparedCall, earlierCalls: number): CallReport {
  const { usage } = call;
  return {
    call: call.number,
    run: call.run,
    agent_name: call.agent,
    phase: "not_reached",
    model_calls: earlierCalls,
    input_before: before.count,
    input_after: after.count,
    exceeded: [],
    violation: null,
    messages_removed: Math.max(0, before.history.length - after.history.length),
    turns_removed: Math.max(0, before.history.turns - after.history.turns),
    tools_removed: before.preamble.tools.length - after.preamble.tools.length,
    results_cut: after.history.cutResults,
    side_input_tokens: Math.round(after.sideInput ?? 0),
    output_cut: false,
    lost: [],
    lost_quotes: 0,
    input_tokens: usage?.input || null,
    output_tokens: usage?.output ?? null,
    total_tokens: usage?.input && usage.output !== undefined ? usage.input + usage.output : null,
    cached_input_tokens: usage?.cacheRead ?? null,
    reasoning_tokens: usage?.reasoning ?? null,
  };
}

/** The provider's figure or, where that is missing or may be a placeholder, the tokens of the recorded response. */
function outputOf({ usage, response }: Call): number {
  if (usage?.output !== undefined && !usage.outputIsLowerBound) return usage.output;
  const text = tokenScale("o200k_base", 1, 0);
  return Math.max(
    usage?.output ?? 0,
    sumOf(response, (message) => text.message(message)),
  );
}
