import type { Abort } from "../../../shared/src/replay";
import { windowOf } from "./agentRules";
import type { Call } from "../recordings/conversation";
import type { Pipeline } from "./pipeline";

/** pi's Token Guard, over one run. It acts on reported usage alone: a call without any is no reason to abort. */
export class Guard {
  private runTokens = 0;

  /** Looks after the call's response and after each of its results. `removed` is what the reductions took off its prompt. */
  check(call: Call, removed: number, pipeline: Pipeline): Abort | undefined {
    const { usage, run, number } = call;
    if (!usage) return undefined;
    let context = Math.max(0, usage.input - removed) + (usage.output ?? 0);
    this.runTokens += context;
    if (!pipeline.rules.guard) return undefined;

    const { maxRunTokens, maxPercent } = pipeline.rules.guard;
    if (maxRunTokens > 0 && this.runTokens >= maxRunTokens) {
      return { run, call: number, reason: "run_tokens", limit: maxRunTokens, observed: this.runTokens };
    }
    const window = windowOf(pipeline.rules, call);
    if (!window || usage.input === 0) return undefined;
    const isFull = (): boolean => context * 100 >= maxPercent * window;
    for (const result of call.results) if (!isFull()) context += pipeline.weighResult(result);
    if (!isFull()) return undefined;
    const observed = Math.round((context * 10_000) / window) / 100;
    return { run, call: number, reason: "context_percent", limit: maxPercent, observed };
  }
}
