import { sum } from "../../../../shared/src/collections";
import { contextRulesOf } from "../../runtimes/runtimes";
import type { SizedThread } from "./sizes";

/** What recordings cannot tell about a run that never happened. docs/plan.md gives the source of each. */
export interface Assumptions {
  /** Tokens that a compaction's summary call writes. */
  summary: number;
  isSummaryCached: boolean;
  /** What the next prompt holds beside the standing context: tokens, and a share of the history. */
  keeps: { tokens: number; share: number };
  /** Tokens that the agent then reads again, and the calls that it takes. */
  readAgain: number;
  catchUpCalls: number;
  /** The share of cut results that the agent fetches again. */
  fetchedBack: number;
  /** How often a break of under an hour misses a one-hour cache. */
  hourMisses: number;
}

/** `low` is the case in which a change saves least. */
export type Cases<Value> = Record<"expected" | "low" | "high", Value>;

export const EXPECTED: Assumptions = {
  summary: 4000,
  isSummaryCached: true,
  keeps: { tokens: 11_000, share: 0 },
  readAgain: 13_000,
  catchUpCalls: 2,
  fetchedBack: 0.25,
  hourMisses: 0.14,
};
const LOW = {
  ...EXPECTED,
  isSummaryCached: false,
  readAgain: 21_400,
  catchUpCalls: 4,
  fetchedBack: 0.5,
  hourMisses: 0.28,
};
const HIGH = { ...EXPECTED, readAgain: 5300, fetchedBack: 0, hourMisses: 0 };

/** A smaller prompt was compacted as a trial, and tells nothing. */
const LEAST_COMPACTED = 30_000;
const ENOUGH_COMPACTIONS = 10;
/** Most of what is read again is read within so many calls. */
const CALLS_AROUND = 20;

/** For one runtime: the usual figures, or the user's own where their sessions have compacted often enough to tell. */
export function assumptionsFor(runtime: string, threads: readonly SizedThread[]): Cases<Assumptions> {
  const [kept, reread]: [number[], number[]] = [[], []];
  for (const { calls } of threads) {
    calls.forEach(({ restart, usage, standing }, at) => {
      if (restart !== "compaction" || calls[at - 1]!.usage.input < LEAST_COMPACTED) return;
      kept.push(usage.input - standing);
      const around = calls.slice(Math.max(0, at - CALLS_AROUND), at + CALLS_AROUND + 1);
      if (at <= CALLS_AROUND || around.length <= 2 * CALLS_AROUND || around.filter((call) => call.restart).length > 1)
        return;
      const size = (offset: number): number => calls[at + offset]!.usage.input;
      reread.push(size(CALLS_AROUND) - size(0) - (size(-1) - size(-CALLS_AROUND - 1)));
    });
  }
  // What a runtime keeps is much the same each time, where what an agent reads again is not.
  const usualKeeps = contextRulesOf(runtime)?.keeps ?? EXPECTED.keeps;
  const keeps = kept.length > 0 ? { tokens: median(kept), share: 0 } : usualKeeps;
  const more = reread.length < ENOUGH_COMPACTIONS ? 0 : sum(reread) / reread.length - EXPECTED.readAgain;
  const learnt = (usual: Assumptions): Assumptions => ({
    ...usual,
    keeps,
    readAgain: Math.max(0, usual.readAgain + more),
  });
  return { expected: learnt(EXPECTED), low: learnt(LOW), high: learnt(HIGH) };
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}
