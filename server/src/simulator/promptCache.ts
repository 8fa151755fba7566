import type { Call } from "../recordings/conversation";
import type { Counter } from "./counters/counter";
import { weightOf, type CountedRequest } from "./request";

/** How a perfect cache would see a request. */
export interface CacheView {
  tokens: number;
  /** Its start, which it shares with the same agent's previous request. */
  shared: number;
  /** All that comes before its messages. */
  head: number;
}

/** A cache that never expires. A prompt is its tools, its system text and its messages, in that order. */
export class PromptCache {
  private readonly lastOfThread = new Map<string, CountedRequest>();
  private readonly lastOfAgent = new Map<string, CountedRequest>();

  constructor(private readonly counter: Counter) {}

  send(call: Call, request: CountedRequest): CacheView {
    const previous = this.lastOfThread.get(call.thread) ?? this.lastOfAgent.get(call.agent);
    this.lastOfThread.set(call.thread, request);
    this.lastOfAgent.set(call.agent, request);
    const { scale } = this.counter;
    const { tokens } = request.count;
    const overhead = this.counter.overhead(call);
    // Weights are turned into this request's tokens, which a provider or a strategy may have counted.
    const tokensFor = (weight: number): number =>
      overhead + weight * Math.max(0, (tokens - overhead) / (weightOf(request, scale) || 1));
    const shared = previous ? Math.min(this.shared(previous, request, tokensFor), previous.count.tokens, tokens) : 0;
    return { tokens, shared, head: tokensFor(scale.preamble(request.preamble).total) };
  }

  private shared(previous: CountedRequest, request: CountedRequest, tokensFor: (weight: number) => number): number {
    const { scale } = this.counter;
    const [old, now] = [previous.preamble, request.preamble];
    if (old.tools.length !== now.tools.length || old.tools.some((tool, index) => tool !== now.tools[index])) return 0;
    if (old.system !== now.system && JSON.stringify(old.system) !== JSON.stringify(now.system)) {
      return tokensFor(scale.preamble(now).tools);
    }
    const shared = request.history.sharedWith(previous.history, scale);
    return shared === "all" ? previous.count.tokens : tokensFor(scale.preamble(now).total + shared);
  }
}
