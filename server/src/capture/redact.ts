import { parseEnv } from "node:util";
import { isObject } from "../../../shared/src/objects";
import { hiddenIn, isSecret, masked, maskedWords } from "../text/secrets";
import { childPath } from "../files/paths";
import type { Workspace } from "../project/workspace";

/** A shorter value would be found in ordinary words. */
const SHORTEST_SECRET = 8;

/** Takes out of a capture the secrets that a program was given, should it repeat one in its prompt or its tools. */
export class Redactor {
  /** From each secret to what stands in for it. */
  private readonly secrets = new Map<string, string>();
  private readonly found = new Set<string>();

  /** It starts with those of our environment, and of the `.env` file in `folder`. */
  constructor(workspace: Workspace, folder: string) {
    this.addValues(parseEnv(workspace.read(childPath(folder, ".env"))?.text ?? ""));
    this.addValues(process.env);
  }

  /** Of variables or headers, those that are secrets. */
  addValues(values: object): void {
    for (const [name, value] of Object.entries(values)) {
      if (typeof value !== "string" || !isSecret(name, value)) continue;
      for (const part of [value, value.replace(/^(?:Bearer|Basic) /i, ""), ...hiddenIn(value, masked(value))])
        this.add(part, name);
    }
  }

  /** Those in a command's arguments, or in an address. */
  addWords(words: readonly string[]): void {
    maskedWords(words).forEach((shown, index) => {
      for (const part of hiddenIn(words[index]!, shown)) this.add(part, "argument");
    });
  }

  add(secret: string, label: string): void {
    if (secret.length >= SHORTEST_SECRET && !this.secrets.has(secret)) this.secrets.set(secret, `<${label}>`);
  }

  /** A copy with no secret in any of its strings. */
  clean<Value>(value: Value): Value {
    const longestFirst = [...this.secrets].sort(([a], [b]) => b.length - a.length);
    const inText = (text: string): string =>
      longestFirst.reduce((kept, [secret, label]) => {
        if (kept.includes(secret)) this.found.add(label);
        return kept.replaceAll(secret, () => label);
      }, text);
    const inValue = (each: unknown): unknown => {
      if (typeof each === "string") return inText(each);
      if (Array.isArray(each)) return each.map(inValue);
      return isObject(each)
        ? Object.fromEntries(Object.entries(each).map(([key, inner]) => [key, inValue(inner)]))
        : each;
    };
    return inValue(value) as Value;
  }

  /** What was taken out, if anything was. */
  remarks(): string[] {
    return this.found.size > 0
      ? [`What is not to be saved is replaced in the text by ${[...this.found].join(", ")}.`]
      : [];
  }
}
