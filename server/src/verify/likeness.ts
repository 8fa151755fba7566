// Shared words cannot prove a paraphrase. They only find the pair that a person should see.
import { appendTo } from "../../../shared/src/collections";
import type { Statement } from "../documents/markdown/statements";
import { forbids, withoutForce } from "../documents/orders";
import { remembered } from "../remembered";

const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}ー";
const LETTER = `(?:(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}_])`;
/** A path or a dotted name is one word. */
const WORD = new RegExp(`([${UNSPACED}]+)|${LETTER}+(?:[./]${LETTER}+)*`, "gu");
const FILLERS = new Set(
  "a an the and or of to in on for with is are be it its they them this that these as at by".split(" "),
);

const NUMBER = /\d+(?:\.\d+)*/g;
const THOUSANDS = /(?<=\d)[,_](?=\d{3})/g;
const LABEL = /^(?:\p{L}+ #?)?[\d.]+[.:)] /u;

const OPPOSITES = [
  "before|after",
  "at least|at most",
  "more|less|fewer",
  "above|below",
  "with|without",
  "first|last",
].map((words) => new RegExp(`\\b(?:${words})\\b`, "gi"));

/** Of the words of both. */
const NEARLY = 0.5;
/** A statement that was there before says something of its own, unless it is this close. */
const REPEATS = 0.7;
const THE_SAME = 0.8;
/** These bound the work for one statement, so that the whole is linear. */
const RAREST_WORDS = 6;
const HOLDERS_A_WORD = 24;

/** What a statement is about, whichever way it orders it. A script without spaces is read in pairs of characters. */
const wordsOf = remembered(({ key }: Statement): Set<string> => {
  const words = [...withoutForce(key).toLowerCase().matchAll(WORD)].flatMap(([word, unspaced]) => {
    if (!unspaced) return FILLERS.has(word) ? [] : word.replace(/(?<=^[a-z]{3,})(?:ing|e[ds]?|s)$/, "");
    return Array.from({ length: Math.max(1, word.length - 1) }, (_, at) => word.slice(at, at + 2));
  });
  return new Set(words);
});

function sharedBy(a: Statement, b: Statement): number {
  const others = wordsOf(b);
  return [...wordsOf(a)].filter((word) => others.has(word)).length;
}

function likeness(a: Statement, b: Statement): number {
  return (2 * sharedBy(a, b)) / (wordsOf(a).size + wordsOf(b).size);
}

/** Whether one has nearly all the words of another, and perhaps more. */
export function takesIn(now: Statement, old: Statement): boolean {
  return sharedBy(old, now) >= Math.max(3, THE_SAME * wordsOf(old).size);
}

/** The same words, and only one of the two forbids, or else one word has given way to its opposite. */
export function isTurnedRound(old: Statement, now: Statement): boolean {
  if (forbids(old.text) !== forbids(now.text)) return likeness(old, now) >= THE_SAME;
  const [was, is] = [old.key.toLowerCase(), now.key.toLowerCase()];
  return was !== is && OPPOSITES.some((words) => was.replace(words, "") === is.replace(words, ""));
}

/** Whether a number has given way to another. One that labels a step or a rule may change with its place. */
export function hasOtherNumber(old: Statement, now: Statement): boolean {
  const [was, is] = [old, now].map(
    ({ text }): string[] => text.replace(LABEL, "").replace(THOUSANDS, "").match(NUMBER) ?? [],
  );
  return was!.some((each) => !is!.includes(each)) && is!.some((each) => !was!.includes(each));
}

export interface Candidate {
  statement: Statement;
  isNew: boolean;
}

/** Gives a function that finds which of them says nearly what a statement did. */
export function nearestAmong<Each extends Candidate>(all: readonly Each[]): (old: Statement) => Each | undefined {
  const holders = new Map<string, Each[]>();
  for (const each of all.toSorted((a, b) => Number(b.isNew) - Number(a.isNew))) {
    for (const word of wordsOf(each.statement)) appendTo(holders, word, each);
  }
  return (old) => {
    const lists = [...wordsOf(old)].map((word) => holders.get(word) ?? []).filter(({ length }) => length > 0);
    const rarest = lists.sort((a, b) => a.length - b.length).slice(0, RAREST_WORDS);
    let best: { each?: Each; score: number } = { score: 0 };
    for (const each of new Set(rarest.flatMap((list) => list.slice(0, HOLDERS_A_WORD)))) {
      const score = scoreOf(old, each);
      if (score > best.score) best = { each, score };
    }
    return best.each;
  };
}

/** Zero for one that is too far. */
function scoreOf(old: Statement, { statement, isNew }: Candidate): number {
  const [alike, shared, size] = [likeness(old, statement), sharedBy(old, statement), wordsOf(old).size];
  if (isNew)
    return (alike >= NEARLY && shared >= Math.min(2, size)) || takesIn(statement, old) ? alike + shared / size : 0;
  // Of two rules that differ in one word, such as a name, neither stands for the other.
  const hasOwnWord = wordsOf(statement).size > shared && size > shared;
  const isAlike = alike >= REPEATS && shared >= 2 && !hasOwnWord && forbids(old.text) === forbids(statement.text);
  return isAlike ? alike : 0;
}
