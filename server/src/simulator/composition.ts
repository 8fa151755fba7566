import type { Share } from "../../../shared/src/replay";
import { mergeShares } from "../../../shared/src/replaySummary";
import { toolOf, type Message } from "../recordings/message";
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

  add({ before, after }: PreparedCall): void {
    this.sides[0].add(before);
    this.sides[1].add(after);
  }

  shares(): Share[] {
    return mergeShares(this.sides.flatMap((side) => side.shares()));
  }
}

class Side {
  private readonly tokens = new Map<Share["kind"], Map<string | null, number>>();
  /**
   * By context: the stretches that end with it, less those that start after it. Summed towards the root, they give the
   * requests that hold each message.
   */
  private readonly ends = new Map<Ledger, Float64Array>();

  constructor(
    private readonly measured: Measured,
    private readonly side: "before" | "after",
  ) {}

  add(request: CountedRequest): void {
    const { counter, conversation } = this.measured;
    const { history, count } = request;
    const weight = weightOf(request, counter.scale);
    const shown = counter.fit || weight === 0 ? Math.min(weight, count.tokens) : count.tokens;
    const times = weight === 0 ? 0 : shown / weight;
    const { system, tools } = counter.scale.preamble(request.preamble);
    this.credit("unrecorded", null, count.tokens - shown);
    this.credit("system", null, times * system);
    this.credit("tools", null, times * tools);
    for (const piece of history.pieces) {
      if (piece instanceof Single) {
        this.creditMessage(piece.message, times);
        continue;
      }
      let ends = this.ends.get(piece.ledger);
      if (!ends) this.ends.set(piece.ledger, (ends = new Float64Array(conversation.contexts.length)));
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
        if (message) this.creditMessage(message, times);
        if (context.previous) ends[context.previous.id]! += times;
      }
    }
    this.ends.clear();
    return [...this.tokens].flatMap(([kind, byTool]) =>
      [...byTool].map(([tool, tokens]) => ({ kind, tool, before: 0, after: 0, [this.side]: tokens })),
    );
  }

  private creditMessage(message: Message, times: number): void {
    const { scale } = this.measured.counter;
    const tokens = times * scale.message(message);
    if (message.role !== "tool") return this.credit(message.role, null, tokens);
    // One message may carry the results of several tools.
    const results = message.parts.filter((part) => part.kind === "result");
    if (results.length === 1) return this.credit("tool_result", toolOf(results[0]!.answer), tokens);
    const total = results.reduce((sum, part) => sum + scale.part(part) + 1, 0);
    for (const part of results)
      this.credit("tool_result", toolOf(part.answer), (tokens * (scale.part(part) + 1)) / total);
  }

  private credit(kind: Share["kind"], tool: string | null, tokens: number): void {
    if (tokens === 0) return;
    let byTool = this.tokens.get(kind);
    if (!byTool) this.tokens.set(kind, (byTool = new Map<string | null, number>()));
    byTool.set(tool, (byTool.get(tool) ?? 0) + tokens);
  }
}
