const FIRST_SIZE = 1024;

/**
 * The calls that have been counted. It is all that `usage` keeps of every call, so it holds a 52-bit hash of each and
 * no string: among a million calls, two share one about once in 10,000 reports.
 */
export class SeenCalls {
  /** Open addressing, at most half full. An empty slot holds 0. */
  private slots = new Float64Array(FIRST_SIZE);
  private count = 0;

  /** Whether the call is new. Its prompt's size is part of its identity: pi's ids are times, which sessions may share. */
  add(id: string, input = 0): boolean {
    const hash = hashOf(id, input);
    const slot = this.slotOf(hash);
    if (this.slots[slot] === hash) return false;
    this.slots[slot] = hash;
    if (++this.count > this.slots.length / 2) this.grow();
    return true;
  }

  private slotOf(hash: number): number {
    const mask = this.slots.length - 1;
    let slot = hash & mask;
    while (this.slots[slot] !== 0 && this.slots[slot] !== hash) slot = (slot + 1) & mask;
    return slot;
  }

  private grow(): void {
    const old = this.slots;
    this.slots = new Float64Array(2 * old.length);
    for (const hash of old) if (hash !== 0) this.slots[this.slotOf(hash)] = hash;
  }
}

/** Two multiplicative hashes of 32 and 20 bits. Never 0. */
function hashOf(id: string, input: number): number {
  const mix = (hash: number, value: number, odd: number): number => {
    const product = Math.imul(hash ^ value, odd);
    return product ^ (product >>> 15);
  };
  let low = mix(1, input, 0x9e3779b1);
  let high = mix(2, input, 0x85ebca77);
  for (let at = 0; at < id.length; at++) {
    low = mix(low, id.charCodeAt(at), 0x9e3779b1);
    high = mix(high, id.charCodeAt(at), 0x85ebca77);
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0) + 1;
}
