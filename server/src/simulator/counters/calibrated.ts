import type { CounterFit } from "../../../../shared/src/replay";
import type { Context } from "../../recordings/context";
import { usesAnthropic, type Call, type Conversation, type Preamble } from "../../recordings/conversation";
import { tokenizerFor, tokenizerOfModel, type TokenizerName } from "../../text/tokenizers";
import type { Counter, Scale } from "./counter";
import { fitDrift, fitRates, type Rates, type Step } from "./fit";
import { Reasoning } from "./reasoning";
import { FRAMING_TOKENS, tokenScale } from "./tokens";

/** Anthropic's tool calls carry more framing. */
const FIRST_GUESS = { anthropic: { scale: 1, perMessage: 40 }, other: { scale: 1, perMessage: FRAMING_TOKENS } };
const FEWEST_TO_TEST = 4;

export function reportedSize(call: Call): number | undefined {
  return call.usage?.input || undefined;
}

/** The tokenizer of the first model that reported a size. The fit scales its counts to the provider's. */
export function calibratedEncoding({ calls }: Conversation): TokenizerName {
  return tokenizerOfModel(calls.find(reportedSize)?.model).name as TokenizerName;
}

/** Takes the provider's figure where a call has one, and learns from those calls how to price everything else. */
export function calibratedCounter(conversation: Conversation, preambleOf: (call: Call) => Preamble): Counter {
  const recording = new Sizes(conversation, preambleOf);
  const reported = conversation.calls.filter(reportedSize);
  const model = new Calibration(recording, reported);
  const { scale, perMessage } = model.rates;
  return {
    name: "calibrated",
    scale: tokenScale(calibratedEncoding(conversation), scale, perMessage),
    fit: {
      tokenizer: calibratedEncoding(conversation),
      reported_calls: reported.length,
      overhead: Math.round(model.overhead(conversation.calls[0]!)),
      per_message: rounded(perMessage, 1),
      scale: rounded(scale, 3),
      error: heldOutError(recording, reported),
    },
    overhead: (call) => model.overhead(call),
    count(call, original, reduced, firstKept, thinkingGone) {
      const before = reportedSize(call) ?? model.predict(call);
      if (reduced === original) return { tokens: before, estimated: !reportedSize(call) };
      const overhead = model.overhead(call) < before ? model.overhead(call) : 0;
      const unseen = Math.max(0, recording.reasoning.beyondText({ ...call, context: thinkingGone }));
      const messages = Math.max(0, before - overhead - unseen);
      const unexplained = messages - original;
      // What the fit cannot explain goes when the turn in which it appeared goes. A shortfall is spread evenly.
      const rest =
        unexplained >= 0
          ? reduced + unexplained - Math.min(unexplained, Math.max(0, model.unexplained(firstKept?.previous)))
          : (messages * reduced) / original;
      return { tokens: Math.max(1, Math.round(overhead + rest)), estimated: true };
    },
  };
}

/** Each request's text, in our tokens. */
class Sizes {
  readonly reasoning: Reasoning;
  private readonly text: Scale;
  private readonly totals: Float64Array;

  constructor(
    readonly conversation: Conversation,
    private readonly preambleOf: (call: Call) => Preamble,
  ) {
    const encoding = calibratedEncoding(conversation);
    this.text = tokenScale(encoding, 1, 0);
    this.reasoning = new Reasoning(conversation, tokenizerFor(encoding));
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
  /** By context: how far the provider's figure is from the fit, going by the nearest reported call within it. */
  private readonly misses: Float64Array;

  constructor(
    private readonly sizes: Sizes,
    reported: readonly Call[],
  ) {
    const { conversation } = sizes;
    const guess = usesAnthropic(conversation, reported[0]!) ? FIRST_GUESS.anthropic : FIRST_GUESS.other;
    const steps = this.steps(reported);
    this.rates = fitRates(steps, guess);
    const drift = fitDrift(steps, this.rates);
    // The first prompt of a session that starts midway holds the missing history too, which a compaction then removes.
    const restarts = conversation.startsMidway ? afterCompactions(conversation, reported) : undefined;
    for (const call of reported) {
      const known = this.overheads.get(call.agent);
      if (known !== undefined && !restarts?.has(call)) continue;
      this.overheads.set(call.agent, Math.max(0, Math.min(known ?? Infinity, this.surplus(call))));
    }
    const callAt = new Map(reported.map((call) => [call.context, call]));
    this.misses = new Float64Array(conversation.contexts.length);
    for (const context of conversation.contexts) {
      const call = callAt.get(context);
      const expected = this.unexplained(context.previous) + drift;
      this.misses[context.id] = call ? this.surplus(call) - this.overhead(call) : expected;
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
    return (
      scale * this.sizes.tokens(call) + perMessage * (call.context?.length ?? 0) + this.sizes.reasoning.beyondText(call)
    );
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
        reported:
          reportedSize(call)! -
          reportedSize(last)! -
          (this.sizes.reasoning.beyondText(call) - this.sizes.reasoning.beyondText(last)),
      };
    });
  }
}

/** A compaction brings back files and reminders that may not be recorded, so only usage tells the size after it. */
function afterCompactions({ compactions }: Conversation, reported: readonly Call[]): Set<Call> {
  const isFirstAfter = ({ number }: Call, index: number): boolean =>
    compactions.some((first) => first <= number && first > (reported[index - 1]?.number ?? 0));
  return new Set(reported.filter(isFirstAfter));
}

function heldOutError(sizes: Sizes, reported: readonly Call[]): CounterFit["error"] {
  if (reported.length < FEWEST_TO_TEST) return null;
  const half = Math.ceil(reported.length / 2);
  const restarts = afterCompactions(sizes.conversation, reported);
  const isKnown = (call: Call, index: number): boolean => index < half || restarts.has(call);
  const model = new Calibration(sizes, reported.filter(isKnown));
  const errors = reported
    .filter((call, index) => !isKnown(call, index))
    .map((call) => (100 * Math.abs(model.predict(call) - reportedSize(call)!)) / reportedSize(call)!)
    .sort((a, b) => a - b);
  if (errors.length === 0) return null;
  const quantile = (share: number): number => rounded(errors[Math.floor(errors.length * share)]!, 2);
  return { calls: errors.length, median_percent: quantile(0.5), p95_percent: quantile(0.95) };
}

function rounded(value: number, decimals: number): number {
  return Number(value.toFixed(decimals));
}
