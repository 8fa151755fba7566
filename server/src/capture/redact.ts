import { isObject } from "../../../shared/src/objects";
import { hasSecretName } from "../text/secrets";
import type { Variables } from "./envFiles";
import type * as KeyShapes from "./keyShapes";

/** A shorter value would be found in ordinary text. */
const SHORTEST = 8;
const SHORTEST_NAMED_SECRET = 4;
/** A pattern cannot hold a value as long as a pasted document. */
const LONGEST_IN_PATTERN = 4000;
/** What every client sends, whoever runs it. */
const COMMON_HEADER =
  /^(?:accept|content-|connection|host|user-agent|transfer-|sec-|x-stainless-|anthropic-(?:ver|beta))/;

/** Takes every value that a program was given out of what it says, whether or not that value looks secret. */
export class Redactor {
  /** From each value to what stands in for it. */
  private readonly labels = new Map<string, string>();
  private readonly found = new Set<string>();
  private pattern?: RegExp;

  /** It starts with `given`, whose names are the ones to use, and our own environment. */
  constructor(given: Iterable<Variables>) {
    for (const values of given) this.addValues(values);
    for (const [name, value = ""] of Object.entries(process.env)) {
      for (const each of [value, /:([^:/@]+)@/.exec(value)?.[1] ?? ""]) this.add(each, name);
    }
  }

  addHeaders(headers: object): void {
    this.addValues(Object.fromEntries(Object.entries(headers).filter(([name]) => !COMMON_HEADER.test(name))));
  }

  /** Those of a command's words that `shown` hides. */
  addWords(words: readonly string[], shown: readonly string[]): void {
    words.forEach((word, index) => {
      if (word === shown[index]) return;
      const value = word.slice(shown[index]!.indexOf("***"));
      // It may be a whole line for a shell. The plain words of a question may well be in a prompt too.
      const inner = value.split(/[\s"']+/).filter((each) => /[\d=]/.test(each));
      for (const each of [value, ...inner]) this.addWithParts(each, "argument");
    });
  }

  add(value: string, name: string): void {
    if (value.trim().length < (hasSecretName(name) ? SHORTEST_NAMED_SECRET : SHORTEST) || this.labels.has(value))
      return;
    this.labels.set(value, `<${name}>`);
    this.pattern = undefined;
  }

  /** A copy with no such value in any of its strings, and nothing in the shape of a key. A tool keeps its name. */
  async clean<Value>(value: Value): Promise<Value> {
    const texts: string[] = [];
    mapStrings(value, (text) => String(texts.push(text)));
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- The patterns are read only once they are needed.
    for (const key of await (require("./keyShapes") as typeof KeyShapes).keysIn(texts.join("\n"))) this.add(key, "key");
    return mapStrings(value, (text) => this.replaced(text, this.found)) as Value;
  }

  /** For text that comes in pieces. What may be the start of a value waits for the next piece, or for the end. */
  stream(): (piece: string | undefined) => string {
    let held = "";
    return (piece) => {
      const text = held + (piece ?? "");
      const cut = piece === undefined ? text.length : this.safeLength(text);
      held = text.slice(cut);
      return this.replaced(text.slice(0, cut));
    };
  }

  /** What `clean` took out, if it took anything. */
  remarks(): string[] {
    return this.found.size > 0
      ? [`What is not to be saved is replaced in the text by ${[...this.found].join(", ")}.`]
      : [];
  }

  private addValues(values: object): void {
    for (const [name, value] of Object.entries(values)) if (typeof value === "string") this.addWithParts(value, name);
  }

  /** A program may repeat only the token of a header, one field of some JSON or the password in an address. */
  private addWithParts(value: string, name: string): void {
    this.add(value, name);
    const inner = value.matchAll(/(?<=(?:[:=]\s?["']?|\b(?:Bearer|Basic|Token) ))(?!Bearer |Basic )[^\s"',;&@:=/]+/gi);
    const steps = URL.canParse(value) ? value.split(/[/?#@]/).filter((step) => /\d/.test(step)) : [];
    for (const part of [value.replace(/^.*\b(?:Bearer|Basic) /i, ""), ...[...inner].flat(), ...steps])
      this.add(part, name);
  }

  private replaced(text: string, found?: Set<string>): string {
    const labelOf = (value: string): string => {
      const label = this.labels.get(value)!;
      found?.add(label);
      return label;
    };
    const long = [...this.labels.keys()].filter(({ length }) => length > LONGEST_IN_PATTERN);
    return long.reduce((kept, value) => kept.replaceAll(value, labelOf), text).replace(this.values(), labelOf);
  }

  /** The longest first. A value that is one word is not looked for inside other words. */
  private values(): RegExp {
    const sources = (): string[] =>
      [...this.labels.keys()]
        .filter(({ length }) => length <= LONGEST_IN_PATTERN)
        .sort((a, b) => b.length - a.length)
        .map((value) => (/^[a-z]+$/i.test(value) ? `\\b${value}\\b` : value.replace(/[^\w\s]/g, "\\$&")));
    return (this.pattern ??= new RegExp([...sources(), "(?!)"].join("|"), "g"));
  }

  private safeLength(text: string): number {
    const lastMatch = [...text.matchAll(this.values())].at(-1);
    const from = lastMatch ? lastMatch.index + lastMatch[0].length : 0;
    let length = text.length;
    for (const value of this.labels.keys()) {
      for (let at = Math.max(from, text.length - value.length + 1); at < length; at++) {
        if (text[at] === value[0] && value.startsWith(text.slice(at))) length = at;
      }
    }
    return length;
  }
}

/** But for the names by which a model and a tool are called. */
function mapStrings(value: unknown, change: (text: string) => string, depth = 0): unknown {
  if (typeof value === "string") return change(value);
  if (Array.isArray(value)) return value.map((each) => mapStrings(each, change, depth));
  if (!isObject(value)) return value;
  const isName = (key: string): boolean => key === (depth === 0 ? "model" : depth === 1 && "name");
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [key, isName(key) ? inner : mapStrings(inner, change, depth + 1)]),
  );
}
