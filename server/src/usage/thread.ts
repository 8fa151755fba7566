import type { Rates } from "../prices/prices";
import type { Call, Conversation } from "../recordings/conversation";
import { Amount } from "./amount";
import { CacheWatch } from "./cacheMisses";
import { invokedBy, invokedByUser, type Invocation } from "./invocations";
import type { Carriage } from "./items";
import { Prompt, sumOf, type PartKey } from "./prompt";
import { rateBetween } from "./tariff";

export type Charge = (part: PartKey, tokens: number, dollars: number) => void;

/** One agent's calls, in order: what filled each prompt, and what a token cost to carry. */
export class Thread {
  /** For one token of the standing context, over all the calls so far. */
  readonly standing = new Amount();
  /** The same for one token of the history. */
  private readonly history = new Amount();
  private readonly prompt: Prompt;
  private readonly cache: CacheWatch;
  /** What they bring in is new in the next prompt. */
  private arriving: Invocation[] = [];
  private carried: { invocation: Invocation; first: number; from: Amount }[] = [];
  private lastAsked?: Call["context"];

  /** `invocations` gets each one once its cost is known. */
  constructor(
    conversation: Conversation,
    private readonly invocations: Carriage["invocations"],
  ) {
    this.prompt = new Prompt(conversation.startsMidway);
    this.cache = new CacheWatch(conversation);
  }

  /** For each call with usage, also one that is not charged here. */
  follow(call: Call): ReturnType<CacheWatch["missOf"]> {
    const continues = this.prompt.advance(call.context, call.usage!.input, call.model);
    if (!continues) this.dropHistory();
    return this.cache.missOf(call, continues);
  }

  /** Before the call is charged. */
  noteAsked({ context }: Call): void {
    // A retry sends the same words again.
    if (context !== this.lastAsked) this.arriving.push(...invokedByUser(context));
    this.lastAsked = context;
  }

  noteAnswered({ toolCalls }: Call): void {
    for (const toolCall of toolCalls) this.arriving.push(...invokedBy(toolCall));
  }

  /** Shares the input of the call that was last followed among the parts of its prompt. */
  charge({ usage }: Call, rates: Rates, charge: Charge): void {
    const { standing, history, added } = this.prompt;
    const historyEnd = standing + sumOf(history);
    const standingRate = rateBetween(usage!, rates, 0, standing);
    const historyRate = rateBetween(usage!, rates, standing, historyEnd);
    const addedRate = rateBetween(usage!, rates, historyEnd, usage!.input);
    charge("standing", standing, standing * standingRate);
    for (const [part, tokens] of history) charge(part, tokens, tokens * historyRate);
    for (const [part, tokens] of added) charge(part, tokens, tokens * addedRate);
    this.standing.add(standingRate);
    this.history.add(historyRate);
    const from = this.history.since();
    for (const invocation of this.arriving.splice(0)) this.carried.push({ invocation, first: addedRate, from });
  }

  finish(): void {
    this.dropHistory();
    for (const invocation of this.arriving.splice(0)) this.invocations.push({ invocation, carried: new Amount() });
  }

  private dropHistory(): void {
    for (const { invocation, first, from } of this.carried.splice(0)) {
      this.invocations.push({ invocation, carried: this.history.since(from).add(first) });
    }
  }
}
