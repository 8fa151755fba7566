/** Code units are folded into this many, which keeps the transition keys small integers. A hit is then checked. */
const ALPHABET = 128;

/** Finds which of many words occur in a text, in one pass over it (Aho–Corasick). */
export class WordFinder {
  private readonly next = new Map<number, number>();
  /** By state: the state of its longest proper suffix. */
  private readonly fallback = [0];
  /** By state: the words that end there. */
  private readonly endings: (string[] | undefined)[] = [undefined];
  /** By state: the nearest state, itself or among its suffixes, at which a word ends. Zero is none. */
  private readonly nearestEnding = [0];

  constructor(words: Iterable<string>) {
    // Level by level, so that every suffix has its state before it is needed.
    let growing = Array.from(words, (word) => ({ word, state: 0 }));
    for (let depth = 0; growing.length > 0; depth++) {
      const firstNew = this.fallback.length;
      for (const item of growing) {
        item.state = this.childOf(item.state, item.word.charCodeAt(depth) % ALPHABET);
        if (item.word.length === depth + 1) (this.endings[item.state] ??= []).push(item.word);
      }
      for (let state = firstNew; state < this.fallback.length; state++) {
        this.nearestEnding.push(this.endings[state] ? state : this.nearestEnding[this.fallback[state]!]!);
      }
      growing = growing.filter(({ word }) => word.length > depth + 1);
    }
  }

  addWordsIn(text: string, found: Set<string>): void {
    for (let at = 0, state = 0; at < text.length; at++) {
      state = this.step(state, text.charCodeAt(at) % ALPHABET);
      for (let end = this.nearestEnding[state]!; end !== 0; end = this.nearestEnding[this.fallback[end]!]!) {
        for (const word of this.endings[end]!) if (text.endsWith(word, at + 1)) found.add(word);
      }
    }
  }

  private childOf(parent: number, code: number): number {
    let child = this.next.get(parent * ALPHABET + code);
    if (child === undefined) {
      child = this.fallback.length;
      this.fallback.push(parent === 0 ? 0 : this.step(this.fallback[parent]!, code));
      this.endings.push(undefined);
      this.next.set(parent * ALPHABET + code, child);
    }
    return child;
  }

  private step(from: number, code: number): number {
    for (let state = from; ; state = this.fallback[state]!) {
      const next = this.next.get(state * ALPHABET + code);
      if (next !== undefined || state === 0) return next ?? 0;
    }
  }
}
