import { getOrMake, countUp } from "../../../shared/src/collections";
import type { Share } from "../../../shared/src/replay";
import { mergeShares } from "../../../shared/src/replaySummary";
import type { Context } from "../recordings/context";
import type { Call } from "../recordings/conversation";
import { kindAndName, splitMessage, type PartKey } from "../recordings/parts";
import type { Ledger } from "./ledger";
import type { Measured } from "./measured";
import { Single } from "./pieces";
import type { PreparedCall } from "./pipeline";
import { weightOf, type CountedRequest } from "./request";

/** Adds up what fills the requests, before and after the reductions. */
export class Composition {
  private readonly sides: [Side, Side];

  constructor(measured: Measured) {
    this.sides = [new Side(measured, "before"), new Side(measured, "after")];
  }

  add(call: Call, { before, after }: PreparedCall): void {
    this.sides[0].add(call, before);
    this.sides[1].add(call, after);
  }

  shares(): Share[] {
    return mergeShares(this.sides.flatMap((side) => side.shares()));
  }
}

class Side {
  private readonly tokens = new Map<PartKey, number>();
  /**
   * By context: the stretches that end with it, less those that start after it. Summed towards the root, they give the
   * requests that hold each message.
   */
  private readonly ends = new Map<Ledger, Float64Array>();

  constructor(
    private readonly measured: Measured,
    private readonly side: "before" | "after",
  ) {}

  add(call: Call, request: CountedRequest): void {
    const { counter, conversation } = this.measured;
    const { history, count } = request;
    const weight = weightOf(request, counter.scale);
    const shown = counter.fit || weight === 0 ? Math.min(weight, count.tokens) : count.tokens;
    const times = weight === 0 ? 0 : shown / weight;
    const { system, tools } = counter.scale.preamble(request.preamble);
    // The overhead of a recording that starts midway is mostly history, unless a compaction has shown otherwise.
    const isHistory = conversation.startsMidway && conversation.compactions.length === 0;
    const overhead = isHistory ? 0 : Math.min(count.tokens - shown, counter.overhead(call));
    this.credit("standing", overhead + times * (system + tools));
    this.credit("unrecorded", count.tokens - shown - overhead);
    for (const piece of history.pieces) {
      if (piece instanceof Single) {
        this.creditMessage({ message: piece.message, isOpening: true }, times);
        continue;
      }
      const ends = getOrMake(this.ends, piece.ledger, () => new Float64Array(conversation.contexts.length));
      ends[piece.last.id]! += times;
      if (piece.before) ends[piece.before.id]! -= times;
    }
  }

  shares(): Share[] {
    for (const [ledger, ends] of this.ends) {
      for (const context of this.measured.conversation.contexts.toReversed()) {
        const times = ends[context.id]!;
        if (times === 0) continue;
        const { message } = ledger.entryFor(context);
        if (message) this.creditMessage({ message, isOpening: context.isOpening }, times);
        if (context.previous) ends[context.previous.id]! += times;
      }
    }
    this.ends.clear();
    return [...this.tokens].map(([key, tokens]) => {
      const [kind, tool] = kindAndName<Share["kind"]>(key);
      return { kind, tool, before: 0, after: 0, [this.side]: tokens };
    });
  }

  private creditMessage(sent: Pick<Context, "message" | "isOpening">, times: number): void {
    const { scale } = this.measured.counter;
    splitMessage(sent, times * scale.message(sent.message), (part) => scale.part(part), this.credit);
  }

  private readonly credit = (key: PartKey, tokens: number): void => {
    countUp(this.tokens, key, tokens);
  };
}
