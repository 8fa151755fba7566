import { countLines } from "./counting";
import type { Overflow, Tokenizer } from "./tokenizers";

/** A tokenizer's answer for a text and a limit. */
export interface Counted {
  limit: number;
  overflow?: Overflow;
  /** Where it counted a text that is within the limit. */
  tokens?: number;
}

/** A text's lines and tokens. Tokens are counted when first asked for, since most output needs few of them. */
export class Size {
  private countedTokens?: number;
  private tested?: Counted;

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
    if (this.tested?.limit !== limit) this.learn({ limit, overflow: this.tokenizer.overflow(this.text, limit) });
    return this.tested!.overflow;
  }

  /** Takes the answer, wherever it was worked out. */
  learn(counted: Counted): void {
    this.tested = counted;
    const tokens = counted.overflow?.tokens ?? counted.tokens;
    if (tokens !== undefined) this.countedTokens ??= tokens + this.extra;
  }
}
