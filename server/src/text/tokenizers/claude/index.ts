// Claude's tokens, by the model and the vocabularies that Sander Land measured (vocabulary/LICENSE).
import { lineByLine } from "../lineByLine";
import type { Tokenizer } from "../tokenizer";
import { marked, type Spelling } from "./marking";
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
  let pieces: Pieces | undefined;
  const count = (text: string): number => (pieces ??= new Pieces(load())).fewestCovering(marked(text, spelling));
  return lineByLine({ name, count, mostPerByte: MOST_PER_BYTE });
}
