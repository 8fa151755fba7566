import type { CounterFit } from "../../../../shared/src/replay";
import type { Context } from "../context";
import { usesAnthropic, type Call, type Conversation, type Preamble } from "../conversation";
import type { Counter } from "./counter";
import { fitRates, type Rates, type Step } from "./fit";
import { FRAMING_TOKENS, tokenScale } from "./tokens";

/** Anthropic's tokenizer is finer than `o200k_base`, and its tool calls carry more framing. */
const FIRST_GUESS = { anthropic: { scale: 1.12, perMessage: 40 }, other: { scale: 1, perMessage: FRAMING_TOKENS } };
const FEWEST_TO_TEST = 4;

export function reportedSize(call: Call): number | undefined {
  return call.usage?.input || undefined;
}

/** Takes the provider's figure where a call has one, and learns from those calls how to price everything else. */
export function calibratedCounter(conversation: Conversation, preambleOf: (call: Call) => Preamble): Counter {
  const recording = new Sizes(conversation, preambleOf);
  const reported = conversation.calls.filter(reportedSize);
  const model = new Calibration(recording, reported);
  const { scale, perMessage } = model.rates;
  return {
    name: "calibrated",
    scale: tokenScale("o200k_base", scale, perMessage),
    fit: {
      reported_calls: reported.length,
      overhead: Math.round(model.overhead(conversation.calls[0]!)),
      per_message: rounded(perMessage, 1),
      scale: rounded(scale, 3),
      error: heldOutError(recording, reported),
    },
    overhead: (call) => model.overhead(call),
    count(call, original, reduced, firstKept) {
      const before = reportedSize(call) ?? model.predict(call);
      if (reduced === original) return { tokens: before, estimated: !reportedSize(call) };
      const overhead = model.overhead(call) < before ? model.overhead(call) : 0;
      const unexplained = before - overhead - original;
      // What the fit cannot explain goes when the turn in which it appeared goes. A shortfall is spread evenly.
      const rest =
        unexplained >= 0
          ? reduced + unexplained - Math.min(unexplained, Math.max(0, model.unexplained(firstKept?.previous)))
          : ((before - overhead) * reduced) / original;
      return { tokens: Math.max(1, Math.round(overhead + rest)), estimated: true };
    },
  };
}

/** Each request's text, in `o200k_base` tokens. */
class Sizes {
  private readonly text = tokenScale("o200k_base", 1, 0);
  private readonly totals: Float64Array;

  constructor(
    readonly conversation: Conversation,
    private readonly preambleOf: (call: Call) => Preamble,
  ) {
    this.totals = new Float64Array(conversation.contexts.length);
    for (const { id, previous, message } of conversation.contexts) {
      this.totals[id] = (previous ? this.totals[previous.id]! : 0) + this.text.message(message);
    }
  }

  tokens(call: Call): number {
    return this.text.preamble(this.preambleOf(call)).total + (call.context ? this.totals[call.context.id]! : 0);
  }
}

/** What the `reported` calls teach. It reads no other call's usage, so it can be tested on the others. */
class Calibration {
  readonly rates: Rates;
  private readonly overheads = new Map<string, number>();
  /** By context: how far the provider's figure was from the fit, at the nearest reported call within it. */
  private readonly misses: Float64Array;
  /** By context: that call. */
  private readonly lastReported: (Call | undefined)[] = [];

  constructor(
    private readonly sizes: Sizes,
    reported: readonly Call[],
  ) {
    const { conversation } = sizes;
    const guess = usesAnthropic(conversation, reported[0]!) ? FIRST_GUESS.anthropic : FIRST_GUESS.other;
    this.rates = fitRates(this.steps(reported), guess);
    const callAt = new Map(reported.map((call) => [call.context, call]));
    for (const call of reported) {
      if (!this.overheads.has(call.agent)) this.overheads.set(call.agent, Math.max(0, this.surplus(call)));
    }
    this.misses = new Float64Array(conversation.contexts.length);
    for (const context of conversation.contexts) {
      const call = callAt.get(context);
      this.misses[context.id] = call ? this.surplus(call) - this.overhead(call) : this.unexplained(context.previous);
      this.lastReported[context.id] = call ?? (context.previous && this.lastReported[context.previous.id]);
    }
  }

  /** Each agent has a prompt and tools of its own. One with no reported call is taken to be like the first. */
  overhead({ agent }: Call): number {
    return this.overheads.get(agent) ?? this.overheads.values().next().value ?? 0;
  }

  unexplained(context: Context | undefined): number {
    return context ? this.misses[context.id]! : 0;
  }

  predict(call: Call): number {
    const last = call.context && this.lastReported[call.context.id];
    const unseen = this.overhead(call) + this.unexplained(call.context) + (last ? hiddenReasoning(last, call) : 0);
    return Math.max(1, Math.round(this.priced(call) + unseen));
  }

  private priced(call: Call): number {
    return this.rates.scale * this.sizes.tokens(call) + this.rates.perMessage * (call.context?.length ?? 0);
  }

  private surplus(call: Call): number {
    return reportedSize(call)! - this.priced(call);
  }

  private steps(reported: readonly Call[]): Step[] {
    const lastOfThread = new Map<string, Call>();
    return reported.flatMap((call) => {
      const last = lastOfThread.get(call.thread);
      lastOfThread.set(call.thread, call);
      if (!last?.context || !call.context?.startsWith(last.context)) return [];
      return {
        tokens: this.sizes.tokens(call) - this.sizes.tokens(last),
        messages: call.context.length - last.context.length,
        reported: reportedSize(call)! - reportedSize(last)! - hiddenReasoning(last, call),
      };
    });
  }
}

/** Encrypted reasoning goes back to the model for the rest of the run. Only its call's usage tells its size. */
function hiddenReasoning(earlier: Call, later: Call): number {
  const encrypted = earlier.response.some(({ raw }) => raw.encrypted_content);
  return encrypted && earlier.run === later.run && earlier.number < later.number ? (earlier.usage?.reasoning ?? 0) : 0;
}

function heldOutError(sizes: Sizes, reported: readonly Call[]): CounterFit["error"] {
  if (reported.length < FEWEST_TO_TEST) return null;
  const half = Math.ceil(reported.length / 2);
  const model = new Calibration(sizes, reported.slice(0, half));
  const errors = reported
    .slice(half)
    .map((call) => (100 * Math.abs(model.predict(call) - reportedSize(call)!)) / reportedSize(call)!)
    .sort((a, b) => a - b);
  const quantile = (share: number): number => rounded(errors[Math.floor(errors.length * share)]!, 2);
  return { calls: errors.length, median_percent: quantile(0.5), p95_percent: quantile(0.95) };
}

function rounded(value: number, decimals: number): number {
  return Number(value.toFixed(decimals));
}
