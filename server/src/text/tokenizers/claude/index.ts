// Claude's tokens, by the model and the vocabularies that Sander Land measured (vocabulary/LICENSE).
import { lineByLine } from "../lineByLine";
import { RecentWords } from "../recentWords";
import type { Tokenizer } from "../tokenizer";
import { MARKS, marked, type Spelling } from "./marking";
import { Pieces, type Vocabulary } from "./pieces";

/** A lone capital is one byte, and may take its case mark and both of a word's ends as tokens of their own. */
const MOST_PER_BYTE = 4;

/* eslint-disable @typescript-eslint/no-require-imports -- `import()` would make every count asynchronous. */
export const claude3 = claude(
  "claude-3",
  { foldsQuotes: true, marksCapitals: true },
  () => require("./vocabulary/claude-3.json") as Vocabulary,
);
export const claude47 = claude(
  "claude-4.7",
  { foldsQuotes: false, marksCapitals: false },
  () => require("./vocabulary/claude-4.7.json") as Vocabulary,
);
/* eslint-enable @typescript-eslint/no-require-imports */

function claude(name: string, spelling: Spelling, load: () => Vocabulary): Tokenizer {
  let words: RecentWords<Uint16Array> | undefined;
  const count = (text: string): number =>
    countWords(marked(text, spelling), (words ??= new RecentWords(new Pieces(load()))));
  return lineByLine({ name, count, mostPerByte: MOST_PER_BYTE });
}

/** No piece goes on past the end of a word. */
function countWords(units: Uint16Array, words: RecentWords<Uint16Array>): number {
  let tokens = 0;
  for (let start = 0, end = 1; end <= units.length; end++) {
    if (units[end - 1] !== MARKS.eow && end < units.length) continue;
    tokens += words.tokensIn(units, start, end);
    start = end;
  }
  return tokens;
}
