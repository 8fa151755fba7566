import { appendTo } from "../../../../shared/src/collections";

/** Every word is at least this long. */
export const GRAM = 4;
const SLOTS_PER_WORD = 256;
/** Of a long word, only the start is looked at for its anchor. */
const ANCHOR_WITHIN = 96;

interface Anchor {
  word: string;
  /** Where its anchoring characters end in it. */
  end: number;
  /** The last search that found it. */
  foundIn: number;
}

/**
 * Finds which of many words occur in a text, in one quick pass over it. Each word is filed under the four characters
 * of it that the fewest other words have, so that paths which start alike do not pile up in one slot.
 */
export class WordFinder {
  private searches = 0;
  private readonly shift: number;
  private readonly taken: Uint8Array;
  private readonly anchors = new Map<number, Anchor[]>();

  constructor(words: readonly string[]) {
    const bits = Math.min(22, Math.ceil(Math.log2(SLOTS_PER_WORD * (words.length + 1))));
    this.shift = 32 - bits;
    this.taken = new Uint8Array(2 ** bits);
    const sharers = new Uint16Array(2 ** bits);
    const slots = words.map((word) => this.slotsIn(word.slice(0, ANCHOR_WITHIN)));
    for (const ofWord of slots) for (const slot of ofWord) sharers[slot] = Math.min(0xffff, sharers[slot]! + 1);
    for (const [index, word] of words.entries()) {
      const own = slots[index]!;
      const rarest = own.reduce((best, slot, at) => (sharers[slot]! <= sharers[own[best]!]! ? at : best), 0);
      const [slot, anchor] = [own[rarest]!, { word, end: rarest + GRAM, foundIn: 0 }];
      this.taken[slot] = 1;
      appendTo(this.anchors, slot, anchor);
    }
  }

  /** Calls `found` once for each word in `text`. */
  search(text: string, found: (word: string) => void): void {
    const { taken, shift } = this;
    const bytes = lowBytes(text);
    this.searches++;
    for (let at = 0, last = text.length - GRAM; at <= last; at++) {
      const slot = slotOf(bytes.getInt32(at, true), shift);
      if (taken[slot] !== 0) this.verify(text, at + GRAM, slot, found);
    }
  }

  private verify(text: string, offset: number, slot: number, found: (word: string) => void): void {
    for (const anchor of this.anchors.get(slot)!) {
      if (anchor.foundIn === this.searches || !text.startsWith(anchor.word, offset - anchor.end)) continue;
      anchor.foundIn = this.searches;
      found(anchor.word);
    }
  }

  private slotsIn(word: string): number[] {
    const bytes = lowBytes(word);
    const slots: number[] = [];
    for (let at = 0; at + GRAM <= word.length; at++) slots.push(slotOf(bytes.getInt32(at, true), this.shift));
    return slots;
  }
}

const SCRATCH = Buffer.alloc(64 * 1024);
const SCRATCH_VIEW = new DataView(SCRATCH.buffer, SCRATCH.byteOffset);

/** One byte for each code unit, valid until the next call. Reading those is several times quicker than the string. */
function lowBytes(text: string): DataView {
  const bytes = text.length > SCRATCH.length ? Buffer.alloc(text.length) : SCRATCH;
  bytes.write(text, "latin1");
  return bytes === SCRATCH ? SCRATCH_VIEW : new DataView(bytes.buffer, bytes.byteOffset);
}

/** Fibonacci hashing. */
function slotOf(gram: number, shift: number): number {
  return Math.imul(gram, 0x9e3779b1) >>> shift;
}
