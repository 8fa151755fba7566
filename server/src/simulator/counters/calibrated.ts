import type { CounterFit } from "../../../../shared/src/replay";
import type { Context } from "../../recordings/context";
import { usesAnthropic, type Call, type Conversation, type Preamble } from "../../recordings/conversation";
import type { Message } from "../../recordings/message";
import { charactersLeftOut } from "../../recordings/media";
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
  private readonly reasoning: Float64Array;

  constructor(
    readonly conversation: Conversation,
    private readonly preambleOf: (call: Call) => Preamble,
  ) {
    this.totals = new Float64Array(conversation.contexts.length);
    this.reasoning = new Float64Array(conversation.contexts.length);
    for (const { id, previous, message } of conversation.contexts) {
      const earlierInTurn = previous && !message.startsTurn ? this.reasoning[previous.id]! : 0;
      this.reasoning[id] = earlierInTurn + reasoningTokens(message);
      this.totals[id] = (previous ? this.totals[previous.id]! : 0) + this.text.message(message);
    }
  }

  /** The provider's tokens of encrypted reasoning, which stays in the prompt until the turn ends. */
  hidden({ context }: Call): number {
    return context ? this.reasoning[context.id]! : 0;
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
    return Math.max(1, Math.round(this.overhead(call) + this.priced(call) + this.unexplained(call.context)));
  }

  private priced(call: Call): number {
    const { scale, perMessage } = this.rates;
    return scale * this.sizes.tokens(call) + perMessage * (call.context?.length ?? 0) + this.sizes.hidden(call);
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
        reported: reportedSize(call)! - reportedSize(last)! - (this.sizes.hidden(call) - this.sizes.hidden(last)),
      };
    });
  }
}

/** OpenAI's ciphertext is a fixed envelope and then grows evenly with the reasoning, as measured on Codex rollouts. */
const CIPHERTEXT = { envelope: 940, charsPerToken: 5.65 };

function reasoningTokens({ raw: { type, encrypted_content: ciphertext } }: Message): number {
  if (type !== "reasoning" || typeof ciphertext !== "string") return 0;
  const length = ciphertext.length + charactersLeftOut(ciphertext);
  return Math.max(0, length - CIPHERTEXT.envelope) / CIPHERTEXT.charsPerToken;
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
