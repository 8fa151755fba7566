import { formatNumber, formatPercent } from "./format";

export const VERIFY = "contextBudget/verify";
export const PUT_BACK = "contextBudget/putBack";

/** In the order in which a person should read them. */
export const FATES = ["lost", "reworded", "removed", "deferred"] as const;
export type Fate = (typeof FATES)[number];

/** What became of one statement that was sent on every call. */
export interface Difference {
  fate: Fate;
  /** It makes `verify` exit 1. */
  fails: boolean;
  text: string;
  /** What says nearly the same now. */
  now?: string;
  /** Why it fails. */
  why?: string;
  /** Where it is now, if that loads later: the file, and when. */
  to?: { path: string; loads: string };
  /** Where it stood, with its offsets in that version. */
  path: string;
  line: number;
  start: number;
  end: number;
  section: string;
  accounts: string[];
}

export interface VerifiedAccount {
  id: string;
  name: string;
  before: number;
  after: number;
  /** The model's own tokenizer is not public. */
  approximate?: boolean;
}

export interface Verification {
  accounts: VerifiedAccount[];
  /** Those that fail first, then by fate and place. */
  changes: Difference[];
  /** What was not compared, a sentence each. */
  notes: string[];
}

/** With each changed file's earlier text, by its path. */
export type VerifyResult = Verification & { earlier: Record<string, string> };

export interface PutBackParams {
  folder: string;
  change: Difference;
}

export const CAVEAT = "Whether a model obeys the new text as well is not checked.";

/** "9,000 to 4,400 (51.1% fewer)". */
export function describeFall({ before, after, approximate }: VerifiedAccount): string {
  const share = `${formatPercent(Math.abs(before - after), before)} ${after < before ? "fewer" : "more"}`;
  const figures = `${approximate ? "about " : ""}${formatNumber(before)} to ${formatNumber(after)}`;
  return before === after || before === 0 ? figures : `${figures} (${share})`;
}

export function titleOfFate({ fate, fails }: Pick<Difference, "fate" | "fails">): string {
  return fate === "deferred" && fails ? "Orders that may not load" : fate[0]!.toUpperCase() + fate.slice(1);
}
