import { tokenizerOfModel } from "../../text/tokenizers";

/** Sessions share their listings and tools, so each text is counted once in a run. */
export class TextCounts {
  private readonly known = new Map<string, Record<string, number>>();

  of(text: string, model: string): number {
    const tokenizer = tokenizerOfModel(model);
    if (!this.known.has(text)) this.known.set(text, {});
    return (this.known.get(text)![tokenizer.name] ??= tokenizer.count(text));
  }
}
