import type { Call } from "../../recordings/conversation";
import { leavesOf } from "../../recordings/json/values";
import { argumentsOf } from "../../recordings/message";
import { GRAM as SHORTEST } from "./wordFinder";

const LONGEST = 300;

const WORD = /[\p{L}\p{N}_~./\\@#-]+(?::[\p{L}\p{N}_~./\\@#-]+)*/gu;
const EDGES = /^[#@-]+|(?<![./\\@#-])[./\\@#-]+$/g;
const NAMING_KEY = /(?:^|[_-])(?:ids?|name|path|file|number|code|key|host|device)$|[a-z](?:Ids?|Name|Path)$/;
/** Arguments that name things among other words, unlike the prose or code that a model writes. */
const COMMAND_KEY = /^(?:|cmd|command|commands|args|argv|query|sql|url|pattern|input)$/i;

const PATH = /[\p{L}\p{N}][/\\][\p{L}\p{N}._]|^[.~]*[/\\][\p{L}._]|[\p{L}\p{N}]\.\p{L}/u;
const IDENTIFIER = /[\p{L}\p{N}]_[\p{L}\p{N}]|\p{Ll}\p{Lu}|\p{L}[-:]?\p{N}|\p{N}[-:]?\p{L}|\p{N}[.:-]\p{N}+[.:-]\p{N}/u;

/** The values in the call's tool arguments that look like a path or an identifier, which a model can only copy. */
export function usedValues({ toolCalls }: Call): string[] {
  const values = new Set<string>();
  for (const part of toolCalls) {
    for (const [key, leaf] of leavesOf(argumentsOf(part))) {
      for (const value of namesIn(key, leaf))
        if (value.length >= SHORTEST && value.length <= LONGEST) values.add(value);
    }
  }
  return [...values];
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
