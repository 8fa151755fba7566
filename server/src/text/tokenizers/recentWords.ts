const ROW_BITS = 16;
export const WORDS_REMEMBERED = 2 ** ROW_BITS;
/** A row holds a word's length, its count of tokens, and its units. */
const ROW_SIZE = 24;
const LENGTH = 0;
const TOKENS = 1;
const UNITS = 2;

export interface WordCounter<Units> {
  tokensIn(units: Units, start: number, end: number): number;
}

/** Most words come again soon. A word takes the row that its hash names from the one before, so memory never grows. */
export class RecentWords<Units extends Uint8Array | Uint16Array> implements WordCounter<Units> {
  private readonly rows = new Uint16Array(ROW_SIZE * WORDS_REMEMBERED);

  constructor(private readonly counter: WordCounter<Units>) {}

  tokensIn(units: Units, start: number, end: number): number {
    const { rows, counter } = this;
    const length = end - start;
    if (length > ROW_SIZE - UNITS) return counter.tokensIn(units, start, end);
    const row = ROW_SIZE * (hashOf(units, start, end) >>> (32 - ROW_BITS));
    let same = 0;
    while (same < length && rows[row + UNITS + same] === units[start + same]) same++;
    if (same < length || rows[row + LENGTH] !== length) {
      for (; same < length; same++) rows[row + UNITS + same] = units[start + same]!;
      rows[row + LENGTH] = length;
      rows[row + TOKENS] = counter.tokensIn(units, start, end);
    }
    return rows[row + TOKENS]!;
  }
}

/** Its high bits are the well mixed ones. */
export function hashOf(units: Uint8Array | Uint16Array, start: number, end: number): number {
  let hash = 0;
  for (let at = start; at < end; at++) hash = (Math.imul(hash, 131) + units[at]!) | 0;
  return Math.imul(hash, 0x9e3779b1);
}
