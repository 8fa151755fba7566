import type * as Encoding from "gpt-tokenizer/encoding/o200k_base";
import { countChars } from "./counting";

export const TOKENIZER_NAMES = ["o200k_base", "cl100k_base", "estimate"] as const;
export type TokenizerName = (typeof TOKENIZER_NAMES)[number];

export interface Tokenizer {
  readonly name: TokenizerName;
  count(text: string): number;
}

/** An encoding loads when it first counts, so asking for a tokenizer costs nothing. */
export function tokenizerFor(name: TokenizerName): Tokenizer {
  return TOKENIZERS[name];
}

/* eslint-disable @typescript-eslint/no-require-imports -- `import()` would make every count asynchronous. */
const TOKENIZERS: Record<TokenizerName, Tokenizer> = {
  o200k_base: bytePair("o200k_base", () => require("gpt-tokenizer/encoding/o200k_base") as typeof Encoding),
  cl100k_base: bytePair("cl100k_base", () => require("gpt-tokenizer/encoding/cl100k_base") as typeof Encoding),
  estimate: { name: "estimate", count: (text) => Math.ceil(countChars(text) / 4) },
};
/* eslint-enable @typescript-eslint/no-require-imports */

const SPECIAL_TOKENS_AS_TEXT = { disallowedSpecial: new Set<string>() };

function bytePair(name: TokenizerName, load: () => typeof Encoding): Tokenizer {
  let encoding: typeof Encoding | undefined;
  return {
    name,
    count(text) {
      encoding ??= load();
      let tokens = 0;
      for (const part of cutEnormousWords(text)) tokens += encoding.countTokens(part, SPECIAL_TOKENS_AS_TEXT);
      return tokens;
    },
  };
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
