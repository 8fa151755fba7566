import { createHash } from "node:crypto";
import { getOrMake } from "../../../../shared/src/collections";
import { tokenizerOfModel, type Tokenizer } from "../../text/tokenizers";

/** Tokens, by a hash of the tokenizer's name and the text. */
export type HashedCounts = Record<string, number>;

/** Sessions share their listings and tools, so each text is counted once in a run. */
export class TextCounts {
  /** Those of this run. */
  readonly hashed: HashedCounts = {};
  private readonly known = new Map<string, Record<string, number>>();

  /** With all that it needs among `earlier`, a run loads no vocabulary. */
  constructor(private readonly earlier: HashedCounts = {}) {}

  of(text: string, model: string): number {
    const tokenizer = tokenizerOfModel(model);
    return (getOrMake(this.known, text, () => ({}))[tokenizer.name] ??= this.count(text, tokenizer));
  }

  private count(text: string, tokenizer: Tokenizer): number {
    const hash = createHash("sha1").update(`${tokenizer.name} ${text}`).digest("base64");
    return (this.hashed[hash] = this.earlier[hash] ?? tokenizer.count(text));
  }
}
