import { sumOf } from "../../../shared/src/collections";
import type { TokenCount } from "../../../shared/src/replay";
import type { Prices } from "../prices/prices";
import type { Call } from "../recordings/conversation";
import { asObject } from "../recordings/json/values";
import type { Message } from "../recordings/message";
import { windowOf, type AgentRules } from "./agentRules";
import { History } from "./history";
import type { Measured } from "./measured";
import { weightOf, type CountedRequest, type Request } from "./request";
import { STAGES } from "./stages";
import type { Occasion, Reducer, StageScope } from "./stages/stage";
import type { AgentStrategies } from "./strategies";

/** A call's request before and after the reductions. They are one object if nothing changed it. */
export interface PreparedCall {
  before: CountedRequest;
  after: CountedRequest;
  /** For each stage that changed the request. */
  savings: Saving[];
}

interface Saving {
  stage: string;
  tokens: number;
}

/** Counts, reduces and counts again one agent's requests, which must come in order. */
export class Pipeline {
  private readonly reducers: { stage: string; reducer: Reducer }[];

  constructor(
    private readonly measured: Measured,
    agent: string,
    readonly rules: AgentRules,
    readonly strategies: AgentStrategies,
    prices: Prices,
  ) {
    const tier = rules.runtime.tier ?? undefined;
    const scope: StageScope = { measured, agent, tier, prices, strategies };
    this.reducers = STAGES.flatMap((stage) => {
      const reducer = stage.open(stage.owner === "agent" ? rules.own : rules.runtime, scope);
      return reducer ? { stage: stage.name, reducer } : [];
    });
  }

  async prepare(call: Call): Promise<PreparedCall> {
    const { counter, original: ledger } = this.measured;
    const original = { preamble: this.measured.preambleOf(call), history: History.recorded(ledger, call.context) };
    const weight = weightOf(original, counter.scale);
    const countBuiltIn = (request: Request): TokenCount => {
      if (request.replayed) return { tokens: request.replayed.tokens, estimated: true };
      const { dropped } = request.history;
      const firstKept = dropped > 0 ? call.context?.prefix(dropped + 1) : undefined;
      return counter.count(call, weight, weightOf(request, counter.scale), firstKept, request.thinkingGone);
    };
    const byStrategy = this.strategies.has("count_tokens");
    let count = countBuiltIn(original);
    const before = counted(original, byStrategy ? await this.countByStrategy(original, call) : count);
    const occasion: Occasion = {
      call,
      recordedTokens: before.count.tokens,
      window: windowOf(this.rules, call),
      count: (request) =>
        byStrategy ? this.countByStrategy(request, call).then(({ tokens }) => tokens) : countBuiltIn(request).tokens,
    };

    let request: Request = original;
    const savings: Saving[] = [];
    for (const { stage, reducer } of this.reducers) {
      const answer = reducer.reduce(request, occasion);
      const reduced = answer instanceof Promise ? await answer : answer;
      if (reduced === request) continue;
      const left = countBuiltIn(reduced);
      savings.push({ stage, tokens: count.tokens - left.tokens });
      [request, count] = [reduced, left];
    }
    if (request === original) return { before, after: before, savings };
    if (!byStrategy) return { before, after: counted(request, count), savings };
    const after = counted(request, await this.countByStrategy(request, call));
    return { before, after, savings: scaledTo(before.count.tokens - after.count.tokens, savings) };
  }

  /** What a tool's result adds to the context, once it is reduced. */
  weighResult(result: Message): number {
    const reduced = this.reducers.reduce(
      (message, { reducer }) => reducer.editResult?.(message, result) ?? message,
      result,
    );
    return this.measured.counter.scale.message(reduced);
  }

  warnings(): string[] {
    return this.reducers.flatMap(({ reducer }) => [...(reducer.warnings?.() ?? [])]);
  }

  private countByStrategy(request: Request, call: Call): Promise<TokenCount> {
    return this.strategies.ask("count_tokens", request, call, (returned) => {
      const { tokens, estimated = true } = asObject(returned);
      if (typeof tokens !== "number" || !Number.isSafeInteger(tokens) || tokens < 0 || typeof estimated !== "boolean") {
        throw new Error("it must return { tokens, estimated }: a whole number from 0, and true or false");
      }
      return { tokens: Math.max(1, tokens), estimated };
    });
  }
}

function counted({ preamble, history, sideInput, replayed }: Request, count: TokenCount): CountedRequest {
  return { preamble, history, sideInput, replayed, count };
}

/** A strategy counts whole requests only, so its saving is shared among the stages as the built-in counter's is. */
function scaledTo(total: number, savings: readonly Saving[]): Saving[] {
  const whole = sumOf(savings, ({ tokens }) => tokens);
  const shareOf = (tokens: number): number => (whole === 0 ? 1 / savings.length : tokens / whole);
  return savings.map(({ stage, tokens }) => ({ stage, tokens: total * shareOf(tokens) }));
}
