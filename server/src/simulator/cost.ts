import { usesAnthropic, type Call, type Conversation } from "../recordings/conversation";
import type { Counter } from "./counters/counter";
import type { Message } from "../recordings/message";
import type { CountedRequest } from "./pipeline";
import { DEFAULT_CACHE_READ, type Policy } from "./policy";
import { Selection, weightOf, type History } from "./request";

const ANTHROPIC_CACHE_WRITE = 1.25;

/** Adds up input in uncached-token equivalents. A prompt is its tools, its system text and its messages, in that order. */
export class CostMeter {
  total = 0;
  private readonly lastOfThread = new Map<string, CountedRequest>();
  private readonly lastOfAgent = new Map<string, CountedRequest>();

  constructor(
    private readonly conversation: Conversation,
    private readonly counter: Counter,
    private readonly prices: Policy["cache"],
  ) {}

  add(call: Call, request: CountedRequest): void {
    const previous = this.lastOfThread.get(call.thread) ?? this.lastOfAgent.get(call.agent);
    this.lastOfThread.set(call.thread, request);
    this.lastOfAgent.set(call.agent, request);
    const { tokens } = request.count;
    const shared = previous ? Math.min(this.sharedTokens(call, previous, request), previous.count.tokens, tokens) : 0;
    const read = this.prices?.read ?? DEFAULT_CACHE_READ;
    const write = this.prices?.write ?? (usesAnthropic(this.conversation, call) ? ANTHROPIC_CACHE_WRITE : 1);
    this.total += read * shared + write * (tokens - shared);
  }

  private sharedTokens(call: Call, previous: CountedRequest, request: CountedRequest): number {
    const { scale } = this.counter;
    const [old, now] = [previous.preamble, request.preamble];
    const overhead = this.counter.overhead(call);
    // Weights are turned into this request's tokens, which a provider or a strategy may have counted.
    const tokensFor = (weight: number): number =>
      overhead + weight * Math.max(0, (request.count.tokens - overhead) / (weightOf(request, scale) || 1));
    if (old.tools.length !== now.tools.length || old.tools.some((tool, index) => tool !== now.tools[index])) return 0;
    if (old.system !== now.system && JSON.stringify(old.system) !== JSON.stringify(now.system)) {
      return tokensFor(scale.preamble(now).tools);
    }
    const shared = this.sharedWeight(previous.history, request.history);
    return shared === "all" ? previous.count.tokens : tokensFor(scale.preamble(now).total + shared);
  }

  private sharedWeight(previous: History, history: History): number | "all" {
    if (history instanceof Selection && history.continues(previous)) return "all";
    const messages = history.messages();
    let weight = 0;
    for (const old of previous.messages()) {
      const next = messages.next();
      if (next.done || !readsTheSame(old, next.value)) return weight;
      weight += this.counter.scale.message(old);
    }
    return "all";
  }
}

function readsTheSame(a: Message, b: Message): boolean {
  if (a === b) return true;
  const alike = a.role === b.role && a.parts.length === b.parts.length;
  return alike && a.parts.every((part, index) => part.kind !== "media" && part.text === b.parts[index]!.text);
}
