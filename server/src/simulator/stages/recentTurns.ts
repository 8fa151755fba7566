import type { Context } from "../../recordings/context";

/**
 * The prefix of `context` that ends with the first message to keep, or nothing if all stay. As in Harnest, a request
 * with no more than `keep` turns stays whole. Where a result came a turn after its call, the cut moves back to keep both.
 */
export function firstKept(context: Context | undefined, keep: number | null | undefined): Context | undefined {
  if (!context || !keep || context.turns <= keep) return undefined;
  const turn = context.safeCut(context.turns - keep + 1);
  return turn > 1 ? context.startOfTurn(turn) : undefined;
}
