import { firstIndexWhere } from "../counting";
import type { Overflow, Tokenizer } from "./tokenizer";

interface Counter {
  name: string;
  count: (text: string) => number;
  mostPerByte: number;
}

const CHUNK_CHARS = 512;
/** No token spans such a line break, so the counts of the pieces between them add up exactly. */
const CLEAN_BREAK = /\n(?=[^\S\r\n]*[^\s/])/g;

/** A tokenizer whose lines can be counted apart, so that a test against a limit may stop early. */
export function lineByLine(counter: Counter): Tokenizer {
  const { name, count, mostPerByte } = counter;
  const mostTokens = (text: string): number => mostPerByte * Buffer.byteLength(text);
  const overflow = (text: string, limit: number): Overflow | undefined => {
    let [tokens, mostLeft] = [0, mostTokens(text)];
    for (let start = 0; tokens + mostLeft > limit;) {
      CLEAN_BREAK.lastIndex = start + CHUNK_CHARS;
      const end = CLEAN_BREAK.test(text) ? CLEAN_BREAK.lastIndex : text.length;
      const chunk = text.slice(start, end);
      const chunkTokens = count(chunk);
      if (tokens + chunkTokens > limit) {
        const lineStarts = [0, ...Array.from(chunk.matchAll(/\n(?!$)/g), ({ index }) => index + 1)];
        const isPast = (line: number): boolean => tokens + count(chunk.slice(0, lineStarts[line + 1])) > limit;
        const offset = start + lineStarts[firstIndexWhere(lineStarts.length - 1, isPast)]!;
        return { tokens: tokens + chunkTokens + count(text.slice(end)), offset };
      }
      [tokens, mostLeft, start] = [tokens + chunkTokens, mostLeft - mostTokens(chunk), end];
    }
    return undefined;
  };
  return { name, count, mostTokens, overflow };
}
