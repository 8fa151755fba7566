import type { Call } from "../../recordings/conversation";
import { leavesOf } from "../../recordings/json/values";
import { argumentsOf } from "../../recordings/message";
import { GRAM as SHORTEST } from "./wordFinder";

const LONGEST = 300;
const SHORTEST_QUOTE = 40;

const WORD = /[\p{L}\p{N}_~./\\@#-]+(?::[\p{L}\p{N}_~./\\@#-]+)*/gu;
const EDGES = /^[#@-]+|(?<![./\\@#-])[./\\@#-]+$/g;
const NAMING_KEY = /(?:^|[_-])(?:ids?|name|path|file|number|code|key|host|device)$|[a-z](?:Ids?|Name|Path)$/;
/** Arguments that name things among other words, unlike the prose or code that a model writes. */
const COMMAND_KEY = /^(?:|cmd|command|commands|args|argv|query|sql|url|pattern|input)$/i;

const PATH = /[\p{L}\p{N}][/\\][\p{L}\p{N}._]|^[.~]*[/\\][\p{L}._]|[\p{L}\p{N}]\.\p{L}/u;
const IDENTIFIER = /[\p{L}\p{N}]_[\p{L}\p{N}]|\p{Ll}\p{Lu}|\p{L}[-:]?\p{N}|\p{N}[-:]?\p{L}|\p{N}[.:-]\p{N}+[.:-]\p{N}/u;

/** Text of a call's tool arguments that the model may have copied from its request. */
export interface UsedValue {
  text: string;
  /** For a long text, what a report calls it: its tool and its argument. A path or an identifier stands for itself. */
  quote?: string;
}

/** What looks like a path or an identifier, which a model can only copy, and what is long enough to be a quotation. */
export function usedValues({ toolCalls }: Call): UsedValue[] {
  const values = new Map<string, UsedValue>();
  for (const part of toolCalls) {
    for (const [key, leaf] of leavesOf(argumentsOf(part))) {
      const names = namesIn(key, leaf).filter(({ length }) => length >= SHORTEST && length <= LONGEST);
      for (const text of names) values.set(text, { text });
      if (typeof leaf === "string" && leaf.length >= SHORTEST_QUOTE && !values.has(leaf.trim())) {
        values.set(leaf, { text: leaf, quote: key ? `${part.name}.${key}` : part.name });
      }
    }
  }
  return [...values.values()];
}

function namesIn(key: string, leaf: unknown): string[] {
  if (typeof leaf === "number") return NAMING_KEY.test(key) ? [String(leaf)] : [];
  if (typeof leaf !== "string") return [];
  const value = leaf.trim();
  if (value.length <= LONGEST && !value.includes("\n")) {
    if (/\s/.test(value) ? NAMING_KEY.test(key) && PATH.test(value) : NAMING_KEY.test(key) || isName(value))
      return [value];
  }
  if (!COMMAND_KEY.test(key)) return [];
  const words = (value.match(WORD) ?? []).filter((word) => word.length <= LONGEST);
  return words.map((word) => word.replace(EDGES, "")).filter(isName);
}

function isName(word: string): boolean {
  return PATH.test(word) || IDENTIFIER.test(word);
}
