import type { CounterFit, TokenCount } from "../../../../shared/src/replay";
import type { Context } from "../../recordings/context";
import type { Call, Preamble } from "../../recordings/conversation";
import type { Message, Part } from "../../recordings/message";
import { TOKENIZER_NAMES } from "../../text/tokenizers";

export const COUNTER_CHOICES = ["auto", "calibrated", ...TOKENIZER_NAMES] as const;
export type CounterChoice = (typeof COUNTER_CHOICES)[number];

/**
 * Gives each piece of a request a weight, in tokens, so that a request weighs the sum of its pieces.
 * That lets a replay add up cached figures where a live agent would count every request anew.
 */
export interface Scale {
  message(message: Message): number;
  /** Only for sharing a message's weight out among its parts. */
  part(part: Part): number;
  preamble(preamble: Preamble): PreambleWeight;
}

export interface PreambleWeight {
  tools: number;
  system: number;
  /** Those two, and whatever else a request holds beside its messages. */
  total: number;
}

export interface Counter {
  name: string;
  fit: CounterFit | null;
  scale: Scale;
  /**
   * The count of `call`'s request, which weighed `original` and now weighs `reduced`.
   * If turns were dropped, `firstKept` ends with the message that the rest starts with.
   * The thinking in `thinkingGone` has gone, with what the recording does not show of it.
   */
  count(call: Call, original: number, reduced: number, firstKept?: Context, thinkingGone?: Context): TokenCount;
  /** The tokens at the head of the call's prompt that the recording does not show. */
  overhead(call: Call): number;
}

/** A counter that takes a request's weight for its count. */
export function plainCounter(name: string, scale: Scale): Counter {
  return {
    name,
    fit: null,
    scale,
    count: (_call, _original, reduced) => ({ tokens: Math.max(1, Math.ceil(reduced)), estimated: true }),
    overhead: () => 0,
  };
}
