import { Kind, kindOf, normalised } from "./characters";

/** Private-use characters are dropped from a text, so they are free to stand for the marks. */
export const MARKS = { bow: 0xe000, eow: 0xe001, shift: 0xe002, caps: 0xe003 };

export interface Spelling {
  foldsQuotes: boolean;
  /** A word of four capitals or more is lowered, behind ⟨caps⟩. */
  marksCapitals: boolean;
}

const [SPACE, APOSTROPHE, LOWER_A, LOWER_Z] = [0x20, 0x27, 0x61, 0x7a];
const CONTRACTION = /^(?:[stdm]|ll|re|ve)$/;
const CAPITALISED = /^[\p{Lu}\u2160-\u216f\u24b6-\u24cf]\P{Lu}*$/u;
const CAPITALS = /^\p{Lu}{4,}$/u;

/** The code units that the pieces must cover: the text with each word's ends and case marked. Valid until the next call. */
export function marked(typed: string, { foldsQuotes, marksCapitals }: Spelling): Uint16Array {
  const text = normalised(typed, foldsQuotes);
  const units = new Units(text.length);
  let followsLoneApostrophe = false;
  for (let start = 0, end = 0; start < text.length; start = end) {
    const kind = kindOf(text.charCodeAt(start));
    do end++;
    while (end < text.length && kindOf(text.charCodeAt(end)) === kind);

    const isLoneApostrophe = end - start === 1 && text.charCodeAt(start) === APOSTROPHE;
    if (kind === Kind.space || kind === Kind.unmarked) units.copy(text, start, end);
    else if (kind === Kind.word) {
      if (followsLoneApostrophe && CONTRACTION.test(text.slice(start, end))) units.copy(text, start, end);
      else addWord(units, text, start, end, marksCapitals);
      units.add(MARKS.eow);
    } else {
      const opensWord = isLoneApostrophe && end < text.length && kindOf(text.charCodeAt(end)) === Kind.word;
      if (start > 0 && text.charCodeAt(start - 1) === SPACE && !opensWord) units.open();
      units.copy(text, start, end);
      if (text.startsWith(" ", end) && !text.startsWith("  ", end)) units.add(MARKS.eow);
    }
    followsLoneApostrophe = isLoneApostrophe;
  }
  return units.all;
}

function addWord(units: Units, text: string, start: number, end: number, marksCapitals: boolean): void {
  const first = text.charCodeAt(start);
  const word = first >= LOWER_A && first <= LOWER_Z ? "" : text.slice(start, end);
  const caseMark = word && (CAPITALISED.test(word) ? MARKS.shift : marksCapitals && CAPITALS.test(word) && MARKS.caps);
  const lowered = caseMark ? word.toLowerCase() : "";
  // A capital such as İ has no lower case of its own length, and stays as it is.
  if (caseMark && lowered.length === word.length) {
    units.open(caseMark);
    units.copy(lowered, 0, lowered.length);
  } else {
    units.open();
    units.copy(text, start, end);
  }
}

const SCRATCH = new Uint16Array(2 ** 16);

class Units {
  private readonly units: Uint16Array;
  private length = 0;

  /** A character takes at most three marks. */
  constructor(characters: number) {
    this.units = 4 * characters > SCRATCH.length ? new Uint16Array(4 * characters) : SCRATCH;
  }

  get all(): Uint16Array {
    return this.units.subarray(0, this.length);
  }

  add(unit: number): void {
    this.units[this.length++] = unit;
  }

  copy(text: string, start: number, end: number): void {
    for (let at = start; at < end; at++) this.add(text.charCodeAt(at));
  }

  /** Begins a word. A single space after the end of another is implied by the two marks. */
  open(caseMark?: number): void {
    const { units, length } = this;
    if (length > 1 && units[length - 1] === SPACE && units[length - 2] === MARKS.eow) this.length--;
    if (caseMark) this.add(caseMark);
    this.add(MARKS.bow);
  }
}
