import { hashOf } from "../recentWords";

/** The rank of bytes that are no token. */
export const NO_RANK = 0x7fffffff;

const SLOT_BITS = 19;
const LAST_SLOT = 2 ** SLOT_BITS - 1;

/** An encoding's tokens as a hash table over their bytes. It makes no string, so it builds in milliseconds. */
export class Ranks {
  private readonly slots = new Int32Array(LAST_SLOT + 1);

  /** `tokens` holds each token's length and then its bytes, commonest first. So a token's offset serves as its rank. */
  constructor(private readonly tokens: Uint8Array) {
    for (let start = 1; start < tokens.length; start += tokens[start - 1]! + 1) {
      let slot = firstSlot(tokens, start, start + tokens[start - 1]!);
      while (this.slots[slot] !== 0) slot = (slot + 1) & LAST_SLOT;
      this.slots[slot] = start;
    }
  }

  of(bytes: Uint8Array, start: number, end: number): number {
    const { slots, tokens } = this;
    const length = end - start;
    for (let slot = firstSlot(bytes, start, end); slots[slot] !== 0; slot = (slot + 1) & LAST_SLOT) {
      const token = slots[slot]!;
      if (tokens[token - 1] !== length) continue;
      let same = 0;
      while (same < length && tokens[token + same] === bytes[start + same]) same++;
      if (same === length) return token;
    }
    return NO_RANK;
  }
}

function firstSlot(bytes: Uint8Array, start: number, end: number): number {
  return hashOf(bytes, start, end) >>> (32 - SLOT_BITS);
}
