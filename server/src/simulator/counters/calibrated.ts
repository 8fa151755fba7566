import type { CounterFit } from "../../../../shared/src/replay";
import { usesAnthropic, type Call, type Conversation, type Preamble } from "../../recordings/conversation";
import { tokenizerFor, tokenizerOfModel, type TokenizerName } from "../../text/tokenizers";
import { byContext, type ByContext } from "../byContext";
import type { Counter } from "./counter";
import { fitDrift, fitRates, type Rates, type Step } from "./fit";
import { unseenReasoning } from "./reasoning";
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
  const encoding = calibratedEncoding(conversation);
  const text = tokenScale(encoding, 1, 0);
  const inMessages = byContext(conversation.contexts, ({ message }, earlier) => earlier + text.message(message));
  const sizes: Sizes = {
    conversation,
    tokens: (call) => text.preamble(preambleOf(call)).total + inMessages(call.context),
    reasoning: unseenReasoning(conversation, tokenizerFor(encoding)),
  };
  const reported = conversation.calls.filter(reportedSize);
  const model = new Calibration(sizes, reported);
  const { scale, perMessage } = model.rates;
  return {
    name: "calibrated",
    scale: tokenScale(encoding, scale, perMessage),
    fit: {
      tokenizer: encoding,
      reported_calls: reported.length,
      overhead: Math.round(model.overhead(conversation.calls[0]!)),
      per_message: rounded(perMessage, 1),
      scale: rounded(scale, 3),
      error: heldOutError(sizes, reported),
    },
    overhead: (call) => model.overhead(call),
    count(call, original, reduced, firstKept, thinkingGone) {
      const before = reportedSize(call) ?? model.predict(call);
      if (reduced === original) return { tokens: before, estimated: !reportedSize(call) };
      const overhead = model.overhead(call) < before ? model.overhead(call) : 0;
      const unseen = Math.max(0, sizes.reasoning({ ...call, context: thinkingGone }));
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

/** What the recording tells of each request, in our tokens. */
interface Sizes {
  conversation: Conversation;
  /** Its text. */
  tokens(call: Call): number;
  /** What reasoning adds to that. */
  reasoning(call: Call): number;
}

/** What the `reported` calls teach. It reads no other call's usage, so it can be tested on the others. */
class Calibration {
  readonly rates: Rates;
  /** How far the provider's figure is from the fit, going by the nearest reported call within the context. */
  readonly unexplained: ByContext;
  private readonly overheads = new Map<string, number>();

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
    this.unexplained = byContext(conversation.contexts, (context, earlier) => {
      const call = callAt.get(context);
      return call ? this.surplus(call) - this.overhead(call) : earlier + drift;
    });
  }

  /** Each agent has a prompt and tools of its own. One with no reported call is taken to be like the first. */
  overhead({ agent }: Call): number {
    return this.overheads.get(agent) ?? this.overheads.values().next().value ?? 0;
  }

  predict(call: Call): number {
    return Math.max(1, Math.round(this.overhead(call) + this.priced(call) + this.unexplained(call.context)));
  }

  private priced(call: Call): number {
    const { scale, perMessage } = this.rates;
    return scale * this.sizes.tokens(call) + perMessage * (call.context?.length ?? 0) + this.sizes.reasoning(call);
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
        reported: reportedSize(call)! - reportedSize(last)! - (this.sizes.reasoning(call) - this.sizes.reasoning(last)),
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
