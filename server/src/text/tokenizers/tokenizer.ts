export interface Tokenizer {
  readonly name: string;
  /** Its counts are shown as "about": it is a rule of thumb, or stands in for a tokenizer that we lack. */
  readonly approximate?: boolean;
  count(text: string): number;
  /** Never less than `count`, and free to compute. */
  mostTokens(text: string): number;
  /** Nothing if `text` is within `limit`, which is often known without counting all of it. */
  overflow(text: string, limit: number): Overflow | undefined;
}

export interface Overflow {
  /** Of the whole text. */
  tokens: number;
  /** In the first line past the limit. */
  offset: number;
}
