import { countChars, offsetAfterChars } from "../counting";
import type { Tokenizer } from "./tokenizer";

const CHARS_PER_TOKEN = 4;

const count = (text: string): number => Math.ceil(countChars(text) / CHARS_PER_TOKEN);

export const estimate: Tokenizer = {
  name: "estimate",
  approximate: true,
  count,
  mostTokens: count,
  overflow: (text, limit) =>
    count(text) > limit ? { tokens: count(text), offset: offsetAfterChars(text, limit * CHARS_PER_TOKEN) } : undefined,
};
