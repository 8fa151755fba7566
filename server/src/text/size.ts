import { countLines } from "./counting";
import type { Overflow, Tokenizer } from "./tokenizer";

/** A text's lines and tokens. Tokens are counted when first asked for, since most output needs few of them. */
export class Size {
  private countedTokens?: number;

  constructor(
    readonly text: string,
    readonly tokenizer: Tokenizer,
  ) {}

  get lines(): number {
    return countLines(this.text);
  }

  get tokens(): number {
    return (this.countedTokens ??= this.tokenizer.count(this.text));
  }

  /** Never less than `tokens`, and free to compute. */
  get mostTokens(): number {
    return this.countedTokens ?? Buffer.byteLength(this.text);
  }

  overflow(limit: number): Overflow | undefined {
    if (this.mostTokens <= limit) return undefined;
    const overflow = this.tokenizer.overflow(this.text, limit);
    this.countedTokens ??= overflow?.tokens;
    return overflow;
  }
}
