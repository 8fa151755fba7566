import { NO_RANK, type Ranks } from "./ranks";

/** Counts a word's tokens: from its single bytes, the neighbours that make the commonest token merge, until none do. */
export class Merger {
  /** A part is known by the offset of its first byte. These give its neighbours. */
  private next = new Int32Array(0);
  private previous = new Int32Array(0);
  /** A binary tree of minima. Its leaves are the rank of each part joined to the next, so a long word stays quick. */
  private least = new Int32Array(0);

  constructor(private readonly ranks: Ranks) {}

  tokensIn(bytes: Uint8Array, start: number, end: number): number {
    const length = end - start;
    if (length === 1 || this.ranks.of(bytes, start, end) !== NO_RANK) return 1;
    const leaves = 1 << (32 - Math.clz32(length));
    if (this.next.length < leaves) this.grow(leaves);
    const { next, previous, least, ranks } = this;
    for (let part = 0; part < leaves; part++) {
      next[part] = part + 1;
      previous[part] = part - 1;
      least[leaves + part] = part + 1 < length ? ranks.of(bytes, start + part, start + part + 2) : NO_RANK;
    }
    for (let node = leaves - 1; node > 0; node--) least[node] = Math.min(least[2 * node]!, least[2 * node + 1]!);

    let parts = length;
    for (; least[1] !== NO_RANK; parts--) {
      const part = this.leftmostLeast(leaves) - leaves;
      const [before, joined] = [previous[part]!, next[part]!];
      const after = (next[part] = next[joined]!);
      previous[after] = part;
      this.setLeaf(leaves + joined, NO_RANK);
      this.setLeaf(leaves + part, after < length ? ranks.of(bytes, start + part, start + next[after]!) : NO_RANK);
      if (before >= 0) this.setLeaf(leaves + before, ranks.of(bytes, start + before, start + after));
    }
    return parts;
  }

  private grow(leaves: number): void {
    this.next = new Int32Array(leaves);
    this.previous = new Int32Array(leaves);
    this.least = new Int32Array(2 * leaves);
  }

  private leftmostLeast(leaves: number): number {
    const { least } = this;
    let node = 1;
    while (node < leaves) node = least[2 * node] === least[1] ? 2 * node : 2 * node + 1;
    return node;
  }

  private setLeaf(leaf: number, rank: number): void {
    const { least } = this;
    least[leaf] = rank;
    for (let node = leaf >> 1; node > 0; node >>= 1) least[node] = Math.min(least[2 * node]!, least[2 * node + 1]!);
  }
}
