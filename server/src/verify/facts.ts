// The commands, numbers and addresses that a statement holds, and whether any file still does.
import type { Statement } from "../documents/markdown/statements";
import { proseOf } from "../documents/orders";
import { taskCallsIn } from "../documents/tasks";
import { manifestsOver } from "../inventory/instructions/told";
import { filesUnder } from "../project/search";
import type { Workspace } from "../project/workspace";

export interface Fact {
  kind: "command" | "number" | "address";
  text: string;
}

const COMMAND = /^(?:\$ )?((?:[A-Z_]+=\S+ )*(?:\.\/)?[a-z][\w./-]* (?![=:+*|&<>]+ )[^(){};]+)$/;
const ADDRESS = /\b[a-z]+:\/\/[\w.-]+[^\s`<>()"',;]*(?<![.:])|\b[\w.+-]{1,64}@[a-z][\w-]*(?:\.[a-z]+)+\b/g;
const EXAMPLE = /\bexample\.(?:com|org|net)\b/;
/** One digit alone is in every file. */
const NUMBER = /(?<![\w.#/-])\d+(?:[.,]\d+)+|(?<![\w.#/-])\d{2,}/g;
const WORD = /\d+(?:[.,]\d+)+|\d+|[a-z]+/gi;

/** A call of a script or target is none: its manifest tells it, or it no longer exists. */
export function factsIn(workspace: Workspace, path: string, { kind, text, isShell }: Statement): Fact[] {
  const inBackticks = (): string[] => Array.from(text.matchAll(/`([^`]+)`/g), ([, code]) => code!);
  const code = kind !== "code" ? inBackticks() : isShell ? [text.replace(/(?:^| )#.*/, "")] : [];
  const isTold = (command: string): boolean =>
    taskCallsIn(command).some(
      ({ runner, end }) => end === command.length && manifestsOver(workspace, path, runner).length > 0,
    );
  const commands = code.flatMap((each) => COMMAND.exec(each)?.[1] ?? []).filter((command) => !isTold(command));
  const addresses = (text.match(ADDRESS) ?? []).filter((address) => !EXAMPLE.test(address));
  const numbers = kind === "code" || kind === "heading" ? [] : (proseOf(text).match(NUMBER) ?? []);
  return [
    ...commands.map((each): Fact => ({ kind: "command", text: each })),
    ...addresses.map((each): Fact => ({ kind: "address", text: each })),
    ...numbers.map((each): Fact => ({ kind: "number", text: each })),
  ];
}

/** The texts of those that neither the `likely` files nor any other of the project holds. Each file is read once. */
export function inNoFile(workspace: Workspace, root: string, facts: readonly Fact[], likely: string[]): Set<string> {
  const wordsIn = (text: string): string[] => text.match(WORD) ?? [];
  const keyOf = (text: string): string => ` ${wordsIn(text).join(" ")}`;
  const missing = new Set(facts.map(({ text }) => keyOf(text)));
  const starts = new Set<string>();
  for (const key of missing) for (const { index } of key.matchAll(/(?<=\S)(?: |$)/g)) starts.add(key.slice(0, index));
  for (const path of missing.size > 0 ? new Set([...likely, ...filesUnder(workspace, root)]) : []) {
    const words = wordsIn(workspace.glanceAt(path).text ?? "");
    for (let first = 0; first < words.length; first++) {
      for (let last = first, key = ` ${words[first]!}`; starts.has(key); key += ` ${words[++last] ?? ""}`)
        missing.delete(key);
    }
    if (missing.size === 0) break;
  }
  return new Set(facts.map(({ text }) => text).filter((text) => missing.has(keyOf(text))));
}
