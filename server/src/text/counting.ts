const SURROGATE_PAIR = /[\uD800-\uDBFF][\uDC00-\uDFFF]/g;

/** A final newline does not start another line. */
export function countLines(text: string): number {
  let lines = text === "" || text.endsWith("\n") ? 0 : 1;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) lines++;
  return lines;
}

/** Characters are Unicode code points. */
export function countChars(text: string): number {
  return text.length - (text.match(SURROGATE_PAIR)?.length ?? 0);
}

/** The offset at which the first `count` characters end. */
export function offsetAfterChars(text: string, count: number): number {
  let offset = 0;
  for (let seen = 0; seen < count && offset < text.length; seen++) offset += text.codePointAt(offset)! > 0xffff ? 2 : 1;
  return offset;
}

/** The first index below `length` for which `holds` is true, or `length`. Once true, `holds` must stay true. */
export function firstIndexWhere(length: number, holds: (index: number) => boolean): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (holds(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The offset at which the first `count` lines end, newline included. */
export function offsetAfterLines(text: string, count: number): number {
  let offset = 0;
  for (let seen = 0; seen < count && offset < text.length; seen++)
    offset = text.indexOf("\n", offset) + 1 || text.length;
  return offset;
}

/** The offset of the first character that does not fit whole in `count` bytes of UTF-8. */
export function offsetAfterBytes(text: string, count: number): number {
  return new TextEncoder().encodeInto(text, new Uint8Array(count)).read;
}
