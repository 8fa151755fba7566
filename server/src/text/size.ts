import { countLines } from "./counting";
import type { Overflow, Tokenizer } from "./tokenizers";

/** A text's lines and tokens. Tokens are counted when first asked for, since most output needs few of them. */
export class Size {
  private countedTokens?: number;
  private tested?: { limit: number; overflow?: Overflow };

  constructor(
    readonly text: string,
    readonly tokenizer: Tokenizer,
    /** Tokens sent beside the text, whose words we do not hold. */
    private readonly extra = 0,
  ) {}

  get lines(): number {
    return countLines(this.text);
  }

  get tokens(): number {
    return (this.countedTokens ??= this.tokenizer.count(this.text) + this.extra);
  }

  /** Never less than `tokens`, and free to compute. */
  get mostTokens(): number {
    return this.countedTokens ?? this.tokenizer.mostTokens(this.text) + this.extra;
  }

  overflow(limit: number): Overflow | undefined {
    if (this.mostTokens <= limit) return undefined;
    if (this.tested?.limit !== limit) this.learn(limit, this.tokenizer.overflow(this.text, limit));
    return this.tested!.overflow;
  }

  /** Takes the tokenizer's answer for a limit, wherever it was worked out. */
  learn(limit: number, overflow: Overflow | undefined): void {
    this.tested = { limit, overflow };
    this.countedTokens ??= overflow?.tokens;
  }
}
