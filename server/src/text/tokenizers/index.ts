import { remembered } from "../../remembered";
import { cl100k, o200k } from "./bytePair";
import { claude3, claude47 } from "./claude";
import { estimate } from "./estimate";
import type { Tokenizer } from "./tokenizer";

export type { Overflow, Tokenizer } from "./tokenizer";

const TOKENIZERS = { o200k_base: o200k, cl100k_base: cl100k, "claude-3": claude3, "claude-4.7": claude47, estimate };

export type TokenizerName = keyof typeof TOKENIZERS;
export const TOKENIZER_NAMES = Object.keys(TOKENIZERS) as TokenizerName[];

/** A vocabulary loads when it first counts, so asking for a tokenizer costs nothing. */
export function tokenizerFor(name: TokenizerName, asStandIn = false): Tokenizer {
  return asStandIn ? standIn(TOKENIZERS[name]) : TOKENIZERS[name];
}

const standIn = remembered((tokenizer: Tokenizer): Tokenizer => ({ ...tokenizer, approximate: true }));

/** The model's own tokenizer. Where we lack it, `o200k_base` stands in, and is marked `approximate`. */
export function tokenizerOfModel(model: string | null | undefined): Tokenizer {
  const name = model?.toLowerCase() ?? "";
  if (/claude|(?:^|[/:])(?:opus|sonnet|haiku)\b/.test(name)) {
    // A date such as 20250514 is no part of the version. An alias with no version means a current model.
    const [, major = Infinity, minor = 0] =
      /(?:claude|opus|sonnet|haiku)\D*?(\d)(?:[-._](\d\d?))?(?!\d)/.exec(name) ?? [];
    return +major < 4 || (+major === 4 && +minor < 7) ? claude3 : claude47;
  }
  if (/gpt-(?:4o|4\.\d|5|oss)|(?:^|[/:])(?:o\d|codex)\b/.test(name)) return o200k;
  return /gpt-(?:4|3\.?5)/.test(name) ? cl100k : standIn(o200k);
}
