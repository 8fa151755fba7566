import type { Message } from "./message";

/** A tool result that came one or more turns after its call. */
interface LateResult {
  callTurn: number;
  resultTurn: number;
  earlier?: LateResult;
}

/**
 * A list of messages, known by its last one. Lists that start alike share those links, so every call of a conversation
 * can have its own context, branches included, for the price of each message once.
 */
export class Context {
  readonly length: number;
  /** How many of its messages start a turn. */
  readonly turns: number;
  /** The model has not spoken in it yet. */
  readonly isOpening: boolean;
  /** A far ancestor, placed so that any ancestor is a logarithmic number of steps away (skew-binary jump pointers). */
  private readonly jump: Context;
  private readonly late?: LateResult;

  /** `id` is its index in `Conversation.contexts`. `callTurn` is the earliest turn whose tool call `message` answers. */
  constructor(
    readonly id: number,
    readonly message: Message,
    readonly previous?: Context,
    callTurn = Infinity,
  ) {
    this.length = (previous?.length ?? 0) + 1;
    this.turns = (previous?.turns ?? 0) + Number(message.startsTurn);
    this.isOpening = (previous?.isOpening ?? true) && message.role !== "assistant";
    this.late = callTurn < this.turns ? { callTurn, resultTurn: this.turns, earlier: previous?.late } : previous?.late;
    const far = previous?.jump;
    const even = far && previous.length - far.length === far.length - far.jump.length;
    this.jump = even ? far.jump : (previous ?? this);
  }

  /** Its first `length` messages. */
  prefix(length: number): Context {
    return Context.shortest(this, (context) => context.length >= length);
  }

  startsWith(other: Context | undefined): boolean {
    return !other || this.prefix(other.length) === other;
  }

  /** The prefix that ends with the first message of `turn`, counted from 1. */
  startOfTurn(turn: number): Context {
    return Context.shortest(this, (context) => context.turns >= turn);
  }

  /** The latest turn, up to `turn`, before which a cut parts no tool call from its result. */
  safeCut(turn: number): number {
    let cut = turn;
    for (let late = this.late; late && late.resultTurn >= cut; late = late.earlier) cut = Math.min(cut, late.callTurn);
    return cut;
  }

  /** Its messages, without the first `skipped`. */
  messages(skipped = 0): Message[] {
    const messages = this.length > skipped ? [this.message] : [];
    for (let link = this.previous; link && link.length > skipped; link = link.previous) messages.push(link.message);
    return messages.reverse();
  }

  private static shortest(from: Context, holds: (context: Context) => boolean): Context {
    let found = from;
    while (found.previous && holds(found.previous)) found = holds(found.jump) ? found.jump : found.previous;
    return found;
  }
}
