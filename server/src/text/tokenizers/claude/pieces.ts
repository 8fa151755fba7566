import { MARKS } from "./marking";

/** Groups of pieces, with marks written as `⟨bow⟩`. */
export interface Vocabulary extends Record<string, string[]> {
  /** Starts of a character's UTF-8, in hex, that are one token. */
  bytes_fallback: string[];
  contractions: string[];
}

/** A vocabulary as a trie. Its edges are one hash table in typed arrays, which builds in milliseconds. */
export class Pieces {
  /** Two numbers a slot: the node that the edge leaves, and its code unit. The slot's index is the node it leads to. */
  private readonly edges: Int32Array;
  private readonly endsPiece: Uint8Array;
  private readonly root: number;
  private readonly bytePrefixes: Set<string>;
  private readonly byteCosts = new Map<number, number>();
  /** For the last so many units of the word in hand. */
  private fewest = new Int32Array(0);

  constructor({ bytes_fallback, ...groups }: Vocabulary) {
    const pieces = [...Object.values(groups).flat(), ...groups.contractions.map((piece) => `${piece}⟨eow⟩`)];
    // Pieces share their starts, so there are under three nodes a piece, and the table stays half empty.
    this.root = 2 ** Math.ceil(Math.log2(6 * pieces.length));
    this.edges = new Int32Array(2 * this.root);
    this.endsPiece = new Uint8Array(this.root);
    this.bytePrefixes = new Set(bytes_fallback);
    for (const piece of pieces) this.add(piece);
  }

  /** The fewest pieces that cover those units. */
  tokensIn(units: Uint16Array, from: number, to: number): number {
    if (this.fewest.length <= to - from) this.fewest = new Int32Array(2 * (to - from));
    const { fewest, edges, endsPiece, root } = this;
    fewest[0] = 0;
    for (let start = to - 1; start >= from; start--) {
      let best = 0;
      for (let node = root, end = start; end < to;) {
        node = this.slotOf(node, units[end++]!);
        if (edges[2 * node + 1] === 0) break;
        if (endsPiece[node] && (best === 0 || fewest[to - end]! < best)) best = fewest[to - end]! + 1;
      }
      fewest[to - start] = best || this.inBytes(units, start, to);
    }
    return fewest[to - from]!;
  }

  private add(piece: string): void {
    let node = this.root;
    for (let at = 0; at < piece.length; at++) {
      const close = piece[at] === "⟨" ? piece.indexOf("⟩", at) : -1;
      const unit = close < 0 ? piece.charCodeAt(at) : MARKS[piece.slice(at + 1, close) as keyof typeof MARKS];
      const slot = this.slotOf(node, unit);
      this.edges[2 * slot] = node;
      this.edges[2 * slot + 1] = unit;
      node = slot;
      at = Math.max(at, close);
    }
    this.endsPiece[node] = 1;
  }

  /** Where that edge is, or the empty slot where it would go. */
  private slotOf(node: number, unit: number): number {
    const { edges, root } = this;
    let slot = (Math.imul(Math.imul(node, 0x10001) + unit, 0x9e3779b1) >>> 11) & (root - 1);
    while (edges[2 * slot + 1] !== 0 && (edges[2 * slot] !== node || edges[2 * slot + 1] !== unit)) {
      slot = (slot + 1) & (root - 1);
    }
    return slot;
  }

  /** The fewest tokens from `start` on, where no piece starts with that character. */
  private inBytes(units: Uint16Array, start: number, to: number): number {
    const point = String.fromCharCode(units[start]!, units[start + 1] ?? 0).codePointAt(0)!;
    let cost = this.byteCosts.get(point);
    if (cost === undefined) {
      const bytes = Buffer.from(String.fromCodePoint(point));
      const prefix = [3, 2].find(
        (size) => size <= bytes.length && this.bytePrefixes.has(bytes.toString("hex", 0, size)),
      );
      this.byteCosts.set(point, (cost = bytes.length - (prefix ?? 1) + 1));
    }
    return cost + this.fewest[to - start - (point > 0xffff ? 2 : 1)]!;
  }
}
