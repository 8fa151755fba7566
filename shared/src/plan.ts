import { sumOf } from "./collections";
import { formatPercent, quantity } from "./format";
import type { Cost } from "./usage";

/** In dollars at list prices. `low` and `high` span what the recordings cannot tell. */
export interface Saves {
  dollars: number;
  low: number;
  high: number;
}

export interface Step {
  id: string;
  kind: "hide" | "setting" | "text";
  /** In the imperative. */
  title: string;
  /** The model would have read all that it used. */
  safe: boolean;
  /** What the user gives up, in a sentence with figures. */
  loses: string | null;
  /** The names that it hides. */
  items: string[];
  files: string[];
  /** Off every call, for the runtime that gains most. */
  tokens: number;
  /** After the steps before it. Null without sessions or prices. */
  saves: Saves | null;
  /** For a setting with a size: each that was tried, the smallest first. */
  curve?: { size: number; value: unknown; isChosen: boolean; saves: Saves }[];
}

export interface AppliedStep {
  id: string;
  title: string;
  /** Since it was applied. */
  sessions: number;
  /** Null until enough of them tell. */
  holds: boolean | null;
}

export interface Plan extends Cost {
  version: 1;
  sessions: number;
  /** The safe ones first. */
  steps: Step[];
  saves: Saves | null;
  /** What only the user can do. They are in no total. */
  habits: { title: string; saves: Saves }[];
  applied: AppliedStep[];
  /** What is left out, a sentence each. */
  notes: string[];
}

/** "11.4% (2.8% to 13.3%)" of a bill. */
export function describeSaves({ dollars, low, high }: Saves, bill: number): string {
  const [share, least, most] = [dollars, low, high].map((each) => formatPercent(each, bill));
  return least === most ? share! : `${share} (${least} to ${most})`;
}

export function describeHolding({ holds, sessions }: AppliedStep): string {
  const since = quantity(sessions, "session");
  return holds === null ? `too soon to tell after ${since}` : `${holds ? "held" : "did not hold"} over ${since}`;
}

export function largestFirst(a: Step, b: Step): number {
  return (b.saves?.dollars ?? 0) - (a.saves?.dollars ?? 0) || b.tokens - a.tokens;
}

export function sumOfSaves(all: readonly (Saves | null)[]): Saves | null {
  const known = all.filter((each) => each !== null);
  const sum = (key: keyof Saves): number => sumOf(known, (each) => each[key]);
  return known.length > 0 ? { dollars: sum("dollars"), low: sum("low"), high: sum("high") } : null;
}
