import { asText, given, labelOf, TOO_LARGE, type Text, type Value } from "./values";

/** The keywords are as we write them. Through `json_schema_extra`, an inner schema may have anything there. */
export interface Schema {
  [keyword: string]: unknown;
  $ref?: string;
  $defs?: Record<string, Schema>;
  properties?: Record<string, Schema>;
  required?: string[];
  anyOf?: Schema[];
}

/** Shared schemas can double a descriptor with each line of source, so the work on one tool is bounded. */
const MAX_STEPS = 20_000;
const MAX_CHARS = 4_000_000;
const MAX_DEPTH = 100;

/** Turns values into the data of one tool's descriptor, and keeps a list of what the source does not tell. */
export class Gaps {
  private readonly found = new Set<string>();
  private steps = 0;
  private chars = 0;
  private depth = 0;

  get phrases(): string[] {
    return [...this.found];
  }

  add(phrase: string): void {
    this.found.add(phrase);
  }

  /** `what` reads before the value's name: "the type", "the text of". */
  addValue(what: string, value: Value): void {
    this.add(value === TOO_LARGE ? labelOf(value) : `${what} ${labelOf(value)}`);
  }

  /** Runs one level of a recursive walk, or gives `fallback` once the walk has gone too far. */
  descend<T>(fallback: T, walk: () => T): T {
    if (++this.steps > MAX_STEPS || this.chars > MAX_CHARS || this.depth >= MAX_DEPTH) {
      this.addValue("", TOO_LARGE);
      return fallback;
    }
    this.depth++;
    const result = walk();
    this.depth--;
    return result;
  }

  /** Counts text that goes into the descriptor towards the bound. */
  spend(text: string): string {
    this.chars += text.length;
    return text;
  }

  /** As much of a string as is known. */
  text(value: Value | undefined): Text | undefined {
    if (!value || !given(value)) return undefined;
    const text = asText(value);
    if (text.missing) this.addValue("the text of", text.missing);
    this.spend(text.text);
    return text;
  }

  /** A value as JSON data, less what is not known. `convert` may give the data for any other kind of value. */
  data(value: Value, convert?: (value: Value) => unknown): unknown {
    return this.descend<unknown>(undefined, () => {
      if (value.kind === "constant") return value.value;
      if (value.kind === "text") return this.text(value)?.text;
      if (value.kind === "list") {
        if (value.rest) this.addValue("the items of", value.rest);
        return value.items.map((item) => this.data(item, convert)).filter((item) => item !== undefined);
      }
      if (value.kind === "record") {
        for (const rest of value.rest) this.addValue("the entries of", rest.value);
        const entries = [...value.entries].map(([key, each]) => [this.spend(key), this.data(each, convert)]);
        return Object.fromEntries(entries.filter(([, each]) => each !== undefined)) as Schema;
      }
      const converted = convert?.(value);
      if (converted === undefined) this.addValue("the value of", value);
      return converted;
    });
  }

  /** A JSON Schema that the source spells out. */
  schema(value: Value): Schema {
    if (value.kind !== "record") this.addValue("the schema", value);
    return (value.kind === "record" && (this.data(value) as Schema | undefined)) || {};
  }
}
