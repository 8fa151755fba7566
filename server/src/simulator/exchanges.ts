import type { Context } from "../recordings/context";
import type { Conversation } from "../recordings/conversation";
import type { Answer, Message, ToolCall } from "../recordings/message";
import { remembered } from "../remembered";
import { firstIndexWhere } from "../text/counting";
import { byContext, type ByContext } from "./byContext";

export const exchangesOf = remembered((conversation: Conversation) => new Exchanges(conversation));

/** An exchange is a response with the results of its tool calls. A history can be cut only between two. */
class Exchanges {
  readonly resultsIn: ByContext;
  /** The last position within a context at which a cut parts no exchange, not even one that ends later. */
  private readonly lastCutIn: ByContext;
  private readonly answered = new Set<ToolCall>();

  constructor({ contexts, calls }: Conversation) {
    this.resultsIn = byContext(contexts, ({ message }, earlier) => earlier + answersIn(message).length);
    const continuations = new Set(calls.flatMap(({ response }) => response.slice(1)));
    const positions = new Map<ToolCall, number>();
    // By context: the first position that a later message needs.
    const needed = new Float64Array(contexts.length).fill(Infinity);
    for (const { message, length, previous } of contexts) {
      const answers = answersIn(message);
      for (const part of message.parts) if (part.kind === "call") positions.set(part, length);
      for (const { call } of answers) if (call) this.answered.add(call);
      // A result that names no call answers the message before it.
      const needs = answers.map(({ call }) => (call && positions.get(call)) ?? length - 1);
      if (continuations.has(message)) needs.push(length - 1);
      if (previous) needed[previous.id] = needs.reduce((a, b) => Math.min(a, b), needed[previous.id]!);
    }
    for (const { id, previous } of contexts.toReversed()) {
      if (previous) needed[previous.id] = Math.min(needed[previous.id]!, needed[id]!);
    }
    this.lastCutIn = byContext(contexts, ({ id, length }, earlier) => (needed[id]! > length ? length : earlier));
  }

  /** `position`, moved back to the start of the exchange that it lies in. */
  cutAt(context: Context, position: number): number {
    return position > 0 ? this.lastCutIn(context.prefix(position)) : 0;
  }

  /** The position of the message that holds result `number`, counted from 1. Past the end, if there is none. */
  positionOfResult(context: Context, number: number): number {
    return 1 + firstIndexWhere(context.length, (index) => this.resultsIn(context.prefix(index + 1)) >= number);
  }

  isAnswered(call: ToolCall): boolean {
    return this.answered.has(call);
  }
}

export type { Exchanges };

/** One for each result in the message, in order. */
export function answersIn({ role, parts }: Message): Answer[] {
  return role === "tool" ? [...new Set(parts.flatMap((part) => (part.kind === "result" ? part.answer : [])))] : [];
}
