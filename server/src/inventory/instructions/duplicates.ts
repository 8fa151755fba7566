import { SeenTexts, type Repeat } from "../../text/repeats";
import type { Span } from "../../text/sourceText";
import { query, type Workspace } from "../../project/workspace";
import { agentAccountAt } from "../accounts/agentAccounts";
import type { Item } from "../item";
import { perReader, type Reader } from "../readers/readers";
import { startingInstructions } from "../accounts/standing";

const FEWEST_DUPLICATE_TOKENS = 100;

/** A passage that one account is sent twice. Each span is in its item's file, and is whole lines where it can be. */
export interface Duplicate {
  item: Item;
  span: Span;
  first: { item: Item; span: Span };
  tokens: number;
  /** The two are the same lines, but for spaces. */
  isExact: boolean;
}

const standingTexts = perReader((workspace, reader) =>
  passOver(startingInstructions(workspace, reader).items.filter(({ load }) => load === "always")),
);

/** Among the instructions that a reader loads on every call. */
export function standingDuplicates(workspace: Workspace, reader: Reader): Duplicate[] {
  return standingTexts(workspace, reader).duplicates;
}

/** What an item that loads later repeats of those. */
export function duplicatesOfStanding(workspace: Workspace, reader: Reader, item: Item): Duplicate[] {
  return standingTexts(workspace, reader)
    .seen.find(item.size.text)
    .flatMap((repeat) => duplicateOf(item, repeat));
}

/** Among an agent's own prompt and the references that it always loads. */
export const agentDuplicates = query((workspace, path): Duplicate[] => {
  const texts = agentAccountAt(workspace, path)?.standing.filter(
    ({ kind }) => kind !== "tool" && kind !== "skill-listing",
  );
  return texts?.length ? passOver(texts).duplicates : [];
});

function passOver(items: readonly Item[]): { seen: SeenTexts<Item>; duplicates: Duplicate[] } {
  const seen = new SeenTexts<Item>();
  return {
    seen,
    duplicates: items.flatMap((item) => seen.add(item, item.size.text).flatMap((each) => duplicateOf(item, each))),
  };
}

function duplicateOf(item: Item, repeat: Repeat<Item>): Duplicate[] {
  const { text, tokenizer } = item.size;
  const [span, firstSpan] = [wholeLines(text, repeat.span), wholeLines(repeat.first.text, repeat.first.span)];
  const passage = text.slice(span.start, span.end);
  const tokens = tokenizer.count(passage);
  if (tokens < FEWEST_DUPLICATE_TOKENS) return [];
  const squeezed = (typed: string): string => typed.replace(/\s+/g, " ").trim();
  const isExact =
    span !== repeat.span && squeezed(passage) === squeezed(repeat.first.text.slice(firstSpan.start, firstSpan.end));
  const first = { item: repeat.first.owner, span: inFile(repeat.first.owner, firstSpan) };
  return [{ item, span: inFile(item, span), first, tokens, isExact }];
}

/** The lines all of whose words are in `span`, or `span` itself if they hold less than half of it. */
function wholeLines(text: string, span: Span): Span {
  const hasWords = (from: number, to: number): boolean => /[\p{L}\p{N}]/u.test(text.slice(from, to));
  const lineStart = (at: number): number => text.lastIndexOf("\n", at - 1) + 1;
  const nextLine = (at: number): number => text.indexOf("\n", at) + 1 || text.length;
  const start = hasWords(lineStart(span.start), span.start) ? nextLine(span.start) : lineStart(span.start);
  let end = hasWords(span.end, nextLine(span.end)) ? lineStart(span.end) : nextLine(span.end);
  // A code block's closing fence has no word, and belongs with it.
  if (/^\s*(?:`{3,}|~{3,})\s*$/.test(text.slice(end, nextLine(end)))) end = nextLine(end);
  return end - start > (span.end - span.start) / 2 ? { start, end } : span;
}

function inFile({ span: own, offsetInFile = (offset) => own.start + offset }: Item, { start, end }: Span): Span {
  return { start: offsetInFile(start), end: offsetInFile(end - 1) + 1 };
}
