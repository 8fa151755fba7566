import type * as Encoding from "gpt-tokenizer/encoding/o200k_base";
import { countChars, firstIndexWhere, offsetAfterChars } from "../counting";

export const TOKENIZER_NAMES = ["o200k_base", "cl100k_base", "estimate"] as const;
export type TokenizerName = (typeof TOKENIZER_NAMES)[number];

export interface Tokenizer {
  readonly name: TokenizerName;
  count(text: string): number;
  /** Nothing if `text` is within `limit`, which is often known without counting all of it. */
  overflow(text: string, limit: number): Overflow | undefined;
}

export interface Overflow {
  /** Of the whole text. */
  tokens: number;
  /** In the first line past the limit. */
  offset: number;
}

/** An encoding loads when it first counts, so asking for a tokenizer costs nothing. */
export function tokenizerFor(name: TokenizerName): Tokenizer {
  return TOKENIZERS[name];
}

/* eslint-disable @typescript-eslint/no-require-imports -- `import()` would make every count asynchronous. */
const TOKENIZERS: Record<TokenizerName, Tokenizer> = {
  o200k_base: bytePair("o200k_base", () => require("gpt-tokenizer/encoding/o200k_base") as typeof Encoding),
  cl100k_base: bytePair("cl100k_base", () => require("gpt-tokenizer/encoding/cl100k_base") as typeof Encoding),
  estimate: {
    name: "estimate",
    count: estimate,
    overflow: (text, limit) =>
      estimate(text) > limit ? { tokens: estimate(text), offset: offsetAfterChars(text, limit * 4) } : undefined,
  },
};
/* eslint-enable @typescript-eslint/no-require-imports */

const SPECIAL_TOKENS_AS_TEXT = { disallowedSpecial: new Set<string>() };
/** A word in the library's cache is a slice, which keeps alive the whole version of the file that it came from. */
const MOST_CACHED_CHARS = 4_000_000;

function estimate(text: string): number {
  return Math.ceil(countChars(text) / 4);
}

function bytePair(name: TokenizerName, load: () => typeof Encoding): Tokenizer {
  let encoding: typeof Encoding | undefined;
  let cachedChars = 0;
  const count = (text: string): number => {
    encoding ??= load();
    if ((cachedChars += text.length) > MOST_CACHED_CHARS) {
      encoding.clearMergeCache();
      cachedChars = text.length;
    }
    let tokens = 0;
    for (const part of cutEnormousWords(text)) tokens += encoding.countTokens(part, SPECIAL_TOKENS_AS_TEXT);
    return tokens;
  };
  return { name, count, overflow: (text, limit) => findOverflow(text, limit, count) };
}

const CHUNK_CHARS = 512;
/** No token spans such a line break, so the counts of the pieces between them add up exactly. */
const CLEAN_BREAK = /\n(?=[^\S\r\n]*[^\s/])/g;

function findOverflow(text: string, limit: number, count: (text: string) => number): Overflow | undefined {
  // A token holds at least one byte.
  let [tokens, bytesLeft] = [0, Buffer.byteLength(text)];
  for (let start = 0; tokens + bytesLeft > limit;) {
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
    [tokens, bytesLeft, start] = [tokens + chunkTokens, bytesLeft - Buffer.byteLength(chunk), end];
  }
  return undefined;
}

const LONGEST_WORD = 8192;
const ENORMOUS_WORD = new RegExp(`[^\\s\\p{N}]{${LONGEST_WORD}}`, "uy");
const ONE_KIND = /^(?:[\p{L}\p{M}]+|[^\p{L}]+)$/u;
const ENORMOUS_GAP = new RegExp(`\\s{${LONGEST_WORD}}`, "y");

/** Merging one word of megabytes takes minutes and gigabytes. A cut inside it moves the count by about one token. */
function* cutEnormousWords(text: string): Generator<string> {
  let start = 0;
  for (let probe = LONGEST_WORD; probe < text.length; probe += LONGEST_WORD) {
    ENORMOUS_WORD.lastIndex = ENORMOUS_GAP.lastIndex = probe;
    const word = ENORMOUS_WORD.exec(text);
    if (word ? ONE_KIND.test(word[0]) : ENORMOUS_GAP.test(text)) {
      const cut = word?.index ?? probe;
      yield text.slice(start, cut);
      start = cut;
    }
  }
  yield text.slice(start);
}
