// OpenAI's tokens. The build takes the ranks from gpt-tokenizer, and the tests hold these counts to its own.
import { readPackageFile } from "../../../packageFiles";
import { lineByLine } from "../lineByLine";
import { RecentWords } from "../recentWords";
import type { Tokenizer } from "../tokenizer";
import { Merger } from "./merging";
import { Ranks } from "./ranks";

// JavaScript's \s takes in the BOM and leaves out U+0085, unlike the encodings' own.
const SPACE = String.raw`\p{White_Space}`;
const LEAD = String.raw`[^\r\n\p{L}\p{N}]?`;
const UPPER = String.raw`[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]`;
const LOWER = String.raw`[\p{Ll}\p{Lm}\p{Lo}\p{M}]`;
const CONTRACTION = "'(?:[sSſtTdDmM]|[lL]{2}|[rRvV][eE])";
const DIGITS = String.raw`\p{N}{1,3}`;
const SYMBOLS = String.raw` ?[^${SPACE}\p{L}\p{N}]+`;
const GAPS = String.raw`${SPACE}*[\r\n]|${SPACE}+(?![^${SPACE}])|${SPACE}`;

export const o200k = bytePair("o200k_base", [
  `${LEAD}${UPPER}*${LOWER}+(?:${CONTRACTION})?`,
  `${LEAD}${UPPER}+${LOWER}*(?:${CONTRACTION})?`,
  DIGITS,
  String.raw`${SYMBOLS}[\r\n/]*`,
  GAPS,
]);
export const cl100k = bytePair("cl100k_base", [
  CONTRACTION,
  String.raw`${LEAD}\p{L}+`,
  DIGITS,
  String.raw`${SYMBOLS}[\r\n]*`,
  `${SPACE}+$`,
  GAPS,
]);

/** No token spans two words. Between them, the shapes of a word match any character. */
function bytePair(name: string, wordShapes: string[]): Tokenizer {
  let loaded: { word: RegExp; words: RecentWords<Uint8Array> } | undefined;
  const count = (text: string): number => {
    loaded ??= {
      word: new RegExp(wordShapes.join("|"), "uy"),
      words: new RecentWords(new Merger(new Ranks(readPackageFile(`dist/${name}.tokens`)))),
    };
    let tokens = 0;
    for (const part of cutEnormousWords(text)) tokens += countWords(part, loaded.word, loaded.words);
    return tokens;
  };
  return lineByLine({ name, count, mostPerByte: 1 });
}

function countWords(text: string, word: RegExp, words: RecentWords<Uint8Array>): number {
  const bytes = Buffer.from(text);
  let tokens = 0;
  word.lastIndex = 0;
  for (let unit = 0, start = 0, end = 0; word.test(text); start = end) {
    // The pattern moves by UTF-16 units. A character's first byte tells its length in both measures.
    for (const last = word.lastIndex; unit < last; unit++) {
      const first = bytes[end]!;
      end += first < 0x80 ? 1 : first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
      if (first >= 0xf0) unit++;
    }
    tokens += words.tokensIn(bytes, start, end);
  }
  return tokens;
}

const LONGEST_WORD = 8192;
const ENORMOUS_WORD = new RegExp(`[^\\s\\p{N}]{${LONGEST_WORD}}`, "uy");
const ONE_KIND = /^(?:[\p{L}\p{M}]+|[^\p{L}]+)$/u;
const ENORMOUS_GAP = new RegExp(`\\s{${LONGEST_WORD}}`, "y");

/** One word of megabytes would overflow the pattern's stack. A cut inside it moves the count by about one token. */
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
