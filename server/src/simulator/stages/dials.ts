/** How large the recordings to tune on are. */
export interface Extent {
  /** The most tokens that a request may have, or has. */
  tokens: number;
  /** The smallest size at which the target can act. */
  leastSize: number;
  turns: number;
  /** In characters. */
  longestResult: number;
}

export interface Dial {
  path: string[];
  /** From the loosest to the tightest. Undefined leaves the setting out. */
  values: (number | boolean | undefined)[];
  /** Tighter still, and of so little use that they are tried only if nothing else fits. */
  lastResort?: number[];
}

/** Round numbers from `most` down to `least`, each about `ratio` of the last. */
export function descending(most: number, least: number, ratio: number): number[] {
  const values = new Set<number>();
  for (let value = most; value > least; value *= ratio) values.add(roundedDown(value));
  return most < least ? [] : [...values.add(least)].filter((value) => value >= least);
}

/** The sizes of a request at which a stage might act, so as to keep it within `tokens`. */
export function sizesWithin({ tokens }: Extent): number[] {
  return [...new Set([tokens, ...descending(tokens, Math.max(1, roundedDown(tokens / 5)), 0.95)])];
}

/** To a whole number of so many digits. */
export function roundedDown(value: number, digits = 2): number {
  const unit = 10 ** Math.max(0, Math.floor(Math.log10(value)) + 1 - digits);
  return Math.floor(value / unit) * unit;
}
