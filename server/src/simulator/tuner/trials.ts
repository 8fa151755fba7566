import type { CallReport } from "../../../../shared/src/replay";
import { Pace } from "../../pace";
import type { Conversation } from "../../recordings/conversation";
import type { Policy } from "../policy";
import { Simulation, type ReplayOptions } from "../simulation";

/** A hundredth of the calls with loss weighs as much as five hundredths of the cost. */
const LOSS_WEIGHT = 5;

export interface Measurement {
  /** The largest request of each agent. */
  peaks: Map<string, number>;
  costBefore: number;
  costAfter: number;
  /** Of the calls with which the agent would fetch again what it lost. */
  costOfFetching: number;
  calls: number;
  losses: number;
}

/** Replays the same conversations under policy after policy. */
export class Trials {
  /** From 0 to 1. */
  progress = 0;
  private readonly pace: Pace;

  constructor(
    private readonly conversations: readonly Conversation[],
    private readonly options: ReplayOptions,
  ) {
    this.pace = new Pace({ signal: options.signal, onProgress: () => options.onProgress?.(this.progress) });
  }

  async measure(policy: Policy): Promise<Measurement> {
    return (await this.measureUnless(policy, () => false))!;
  }

  /** `isHopeless` sees the figures so far after each call, and ends the trial early with nothing. */
  async measureUnless(
    policy: Policy,
    isHopeless: (soFar: Measurement, agent: string) => boolean,
  ): Promise<Measurement | undefined> {
    const unstopped = withoutStops(policy);
    const soFar: Measurement = {
      peaks: new Map(),
      costBefore: 0,
      costAfter: 0,
      costOfFetching: 0,
      calls: 0,
      losses: 0,
    };
    let hopeless = false;
    for (const conversation of this.conversations) {
      const { costBefore, costAfter } = soFar;
      const simulation = await Simulation.start(conversation, unstopped, this.options, this.pace);
      await simulation.run(({ call, report }) => {
        const { agent } = call;
        soFar.peaks.set(agent, Math.max(soFar.peaks.get(agent) ?? 0, report.input_after.tokens));
        soFar.costBefore = costBefore + simulation.cost.before.tokens;
        soFar.costAfter = costAfter + simulation.cost.after.tokens;
        soFar.calls++;
        if (report.lost.length > 0) {
          soFar.losses++;
          soFar.costOfFetching += simulation.cost.ofExtraCall(call, report.input_after.tokens, usualCut(report));
        }
        hopeless = isHopeless(soFar, agent);
        return hopeless ? "stop" : undefined;
      });
      if (hopeless) return undefined;
    }
    return soFar;
  }
}

/** The mean size of what the request lost at one place. */
function usualCut({ input_before, input_after, results_cut, messages_removed }: CallReport): number {
  return Math.max(0, input_before.tokens - input_after.tokens) / Math.max(1, results_cut + messages_removed);
}

/** Less is better. `whole` is any finished measurement, so that the score of one that is under way can only rise. */
export function scoreOf({ costAfter, costOfFetching, losses }: Measurement, whole: Measurement): number {
  return (costAfter + costOfFetching) / (whole.costBefore || 1) + (LOSS_WEIGHT * losses) / whole.calls;
}

/** A call that is stopped does not fit, so the search stops none. */
function withoutStops({ guard: _guard, ...policy }: Policy): Policy {
  const agents = Object.entries(policy.agents ?? {}).map(
    ([name, own]) => [name, own && { ...own, enforce: false }] as const,
  );
  return { ...policy, enforce: false, agents: Object.fromEntries(agents) };
}
