import type { Span } from "./sourceText";

/** A passage that an earlier one holds too, word for word or nearly. */
export interface Repeat<Owner> {
  span: Span;
  first: { owner: Owner; text: string; span: Span };
}

/** A match starts with this many equal words in a row. */
const SEED_WORDS = 6;
/** An edit of up to this many words does not end a passage. */
const LONGEST_GAP = 30;
/** Of a passage's words, the share that the first copy has, in order. */
const LEAST_LIKENESS = 0.75;
const FEWEST_WORDS = 25;
/** Chinese and Japanese have no spaces, so each character is a word. */
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{M}\p{N}])+/gu;

interface Words {
  text: string;
  hashes: number[];
  starts: number[];
  ends: number[];
}

interface Seed<Owner> {
  owner: Owner;
  words: Words;
  at: number;
}

/** Texts that have been seen. Each word of a new one costs one look-up, so a pass takes linear time. */
export class SeenTexts<Owner> {
  /** The first place of each run of words. */
  private readonly seeds = new Map<number, Seed<Owner>>();

  /** What a text repeats of those seen, or of itself. It is then seen too. */
  add(owner: Owner, text: string): Repeat<Owner>[] {
    const words = wordsOf(text);
    for (let at = 0; at + SEED_WORDS <= words.hashes.length; at++) {
      const key = seedAt(words, at);
      if (!this.seeds.has(key)) this.seeds.set(key, { owner, words, at });
    }
    return this.repeatsIn(words);
  }

  /** What a text repeats of those seen. */
  find(text: string): Repeat<Owner>[] {
    return this.seeds.size > 0 ? this.repeatsIn(wordsOf(text)) : [];
  }

  private repeatsIn(words: Words): Repeat<Owner>[] {
    const repeats: Repeat<Owner>[] = [];
    for (let at = 0; at + SEED_WORDS <= words.hashes.length;) {
      const seed = this.seeds.get(seedAt(words, at));
      const { end, firstEnd, matched } = seed ? align(words, at, seed) : { end: at, firstEnd: 0, matched: 0 };
      const likeness = matched / (end - at);
      if (seed && matched >= FEWEST_WORDS && likeness >= LEAST_LIKENESS && !this.isPattern(words, seed, firstEnd)) {
        const first = { owner: seed.owner, text: seed.words.text, span: spanOf(seed.words, seed.at, firstEnd) };
        repeats.push({ span: spanOf(words, at, end), first });
      }
      at = Math.max(end, at + 1);
    }
    return repeats;
  }

  /** Rows of one form repeat each other all through a table, and none of them is a copy. */
  private isPattern(words: Words, seed: Seed<Owner>, end: number): boolean {
    if (seed.words !== words) return false;
    let fresh = 0;
    for (let at = seed.at; at < end; at++) if (this.seeds.get(seedAt(words, at))?.at === at) fresh++;
    return fresh < LEAST_LIKENESS * (end - seed.at);
  }
}

/** Follows two passages for as long as they agree, and over short edits to either. */
function align(words: Words, start: number, seed: Seed<unknown>): { end: number; firstEnd: number; matched: number } {
  const [own, other] = [words.hashes, seed.words.hashes];
  // Within one text, the first copy ends where the second starts.
  const otherLength = seed.words === words ? start : other.length;
  const agree = (at: number, otherAt: number): boolean =>
    at < own.length && otherAt < otherLength && own[at] === other[otherAt];
  const resumption = (at: number, otherAt: number): [number, number] | undefined => {
    for (let skipped = 1; skipped <= LONGEST_GAP; skipped++) {
      for (let mine = 0; mine <= skipped; mine++) {
        const [from, otherFrom] = [at + mine, otherAt + skipped - mine];
        let length = 0;
        while (length < SEED_WORDS - 2 && agree(from + length, otherFrom + length)) length++;
        if (length === SEED_WORDS - 2) return [from, otherFrom];
      }
    }
    return undefined;
  };

  let [end, firstEnd, matched] = [start, seed.at, 0];
  let next: [number, number] | undefined = [end, firstEnd];
  while (next) {
    for ([end, firstEnd] = next; agree(end, firstEnd); end++, firstEnd++) matched++;
    next = matched > 0 ? resumption(end, firstEnd) : undefined;
  }
  return { end, firstEnd, matched };
}

function wordsOf(text: string): Words {
  const words: Words = { text, hashes: [], starts: [], ends: [] };
  for (const { 0: word, index } of text.matchAll(WORD)) {
    let hash = 0;
    // 0x20 is the bit that tells an ASCII letter's case.
    for (let at = 0; at < word.length; at++) hash = Math.imul(hash ^ (word.charCodeAt(at) | 0x20), 0x01000193);
    words.hashes.push(hash);
    words.starts.push(index);
    words.ends.push(index + word.length);
  }
  return words;
}

function seedAt({ hashes }: Words, start: number): number {
  let key = 0;
  for (let at = start; at < start + SEED_WORDS; at++) key = Math.imul(key, 0x9e3779b1) + hashes[at]!;
  return key >> 1;
}

function spanOf({ starts, ends }: Words, from: number, to: number): Span {
  return { start: starts[from]!, end: ends[to - 1]! };
}
