import type * as Encoding from "gpt-tokenizer/encoding/o200k_base";
import { lineByLine } from "./lineByLine";
import type { Tokenizer } from "./tokenizer";

const SPECIAL_TOKENS_AS_TEXT = { disallowedSpecial: new Set<string>() };
/** A word in the library's cache is a slice, which keeps alive the whole version of the file that it came from. */
const MOST_CACHED_CHARS = 4_000_000;

/* eslint-disable @typescript-eslint/no-require-imports -- `import()` would make every count asynchronous. */
export const o200k = bytePair("o200k_base", () => require("gpt-tokenizer/encoding/o200k_base") as typeof Encoding);
export const cl100k = bytePair("cl100k_base", () => require("gpt-tokenizer/encoding/cl100k_base") as typeof Encoding);
/* eslint-enable @typescript-eslint/no-require-imports */

function bytePair(name: string, load: () => typeof Encoding): Tokenizer {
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
  return lineByLine({ name, count, mostPerByte: 1 });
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
