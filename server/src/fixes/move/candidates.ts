import { blockAt, ownEnd, type Outline, type Section } from "../../documents/markdown/sections";
import type { Block } from "../../documents/markdown/blocks";
import { linksOf } from "../../documents/markdown/links";
import { countLines } from "../../text/counting";
import type { Origin } from "./origin";
import { cutOf, isBrief, isLeadIn, shapeOf, type Cut, type Shape } from "./cuts";
import { orderIn } from "../../documents/orders";
import { isReferenceMatter, reasonsToStay } from "./referenceMatter";
import { ROLE_WEIGHTS, roleOf } from "./roles";

export interface Amount {
  lines: number;
  tokens: number;
}

export interface Candidate extends Cut {
  /** Estimated, after the pointer is paid for. */
  saves: Amount;
  /** In lines of an example. */
  harm: number;
}

/** One more file for the model to open, and a cut that is less natural than a whole section. */
const SHAPE_HARM: Record<Shape, number> = { section: 60, details: 60, exhibit: 100, run: 120, passage: 220 };
/** Of a run: each heading that no longer shows in the body. The main ones are the skill's map. */
const HIDDEN_HEADING_HARM = { main: 120, nested: 35 };
/** Of a run, as a share of its harm: the model reads all of it to get one section. */
const BUNDLING_HARM = 0.6;
const TORN_PARAGRAPH_HARM = 400;
/** A file of a few lines is hardly worth the call that reads it. */
const SCRAP = { lines: 20, harm: 80 };
const TOKENS_A_LINE = 12;
export const POINTER_TOKENS = 45;
/** Of a long row of blocks or sections, only so many are tried as the start or end of a cut. */
const MOST_BOUNDARIES = 30;

/** Every cut that the automatic fix may make, with what it saves and how much an author would mind it. */
export function candidatesIn(origin: Origin, unsafe: boolean): Candidate[] {
  const { outline, source, settings } = origin;
  const { blocks } = outline;
  const signposts = signpostBlocks(outline);
  const fixed = immovableBlocks(origin);
  if (!unsafe) {
    const stays = reasonsToStay(origin);
    for (const [index, owner] of outline.owners.entries()) if (stays.has(owner)) fixed.add(index);
    // The model finds the skill's other files by an index of them.
    const isIndex = (block?: Block): boolean => !!block && source.slice(block).split(/^.*\.md\b/m).length > 2;
    for (const index of signposts) if (origin.kind !== "instructions" && isIndex(blocks[index])) fixed.add(index);
  }
  const tokens = blocks.map(({ start }, index) =>
    settings.tokenizer.count(source.text.slice(start, blocks[index + 1]?.start)),
  );
  // Authors put first what matters most.
  const earliness = (index: number): number => 0.8 + 1.2 * (1 - index / blocks.length) ** 4;
  const harms = blocks.map((block, index) => {
    const size = (countLines(source.slice(block)) + 1 + tokens[index]! / TOKENS_A_LINE) / 2;
    return size * earliness(index) * weightOf(outline, index) * (signposts.has(index) ? 4 : 1);
  });
  const [tokensIn, harmIn] = [sums(tokens), sums(harms)];
  const fixedIn = sums(blocks.map((_, index) => Number(fixed.has(index))));
  const harmOfHiding = ({ section, from, to }: Cut): number => {
    const heading = HIDDEN_HEADING_HARM[section.parent!.isTop ? "main" : "nested"];
    const hidden = section.parent!.children.filter(({ first }) => first > from && first <= to);
    return hidden.reduce((sum, { first }) => sum + heading * earliness(first), harmIn(from, to) * BUNDLING_HARM);
  };
  const lineOf = (offset: number): number => source.positionAt(offset).line;

  return outline.sections
    .flatMap((section) => [...cutsOf(outline, section, (from, to) => fixedIn(from, to) === 0)])
    .flatMap((cut) => {
      if (!cut || fixedIn(cut.from, cut.to) > 0 || !(unsafe || isReferenceMatter(origin, cut))) return [];
      const { from, to } = cut;
      const saves = {
        lines: lineOf(blocks[to - 1]!.end) - lineOf(blocks[from]!.start),
        tokens: tokensIn(from, to) - POINTER_TOKENS,
      };
      const shape = shapeOf(outline, cut);
      const size = (saves.lines + saves.tokens / TOKENS_A_LINE) / 2;
      const awkwardness =
        SHAPE_HARM[shape] +
        (blocks[from]!.node === blocks[from - 1]?.node ? TORN_PARAGRAPH_HARM : 0) +
        (shape === "run" ? harmOfHiding(cut) : 0) +
        SCRAP.harm * Math.max(0, 1 - size / SCRAP.lines);
      return { ...cut, saves, harm: harmIn(from, to) + awkwardness };
    })
    .filter(({ saves }) => saves.lines > 2 || saves.tokens > POINTER_TOKENS);
}

function* cutsOf(
  outline: Outline,
  section: Section,
  isFree: (from: number, to: number) => boolean,
): Generator<Cut | undefined> {
  const { blocks, source } = outline;
  const cut = (from: number, to: number, owner = section): Cut | undefined => cutOf(outline, owner, from, to);
  // All that is under the file's title is never one section: its main sections go singly, or in runs.
  if (!section.isTop) {
    yield cut(section.first, section.end);
    const intro = blocks[section.first];
    if (intro && isBrief(intro) && !source.slice(intro).startsWith("**")) yield cut(section.first + 1, section.end);
    if (section.children.length > 0 && ownEnd(section) > section.first) yield cut(ownEnd(section), section.end);
  }

  const own = Array.from({ length: ownEnd(section) - section.first }, (_, index) => section.first + index);
  for (const index of own) if (["code", "table", "list"].includes(blocks[index]!.kind)) yield cut(index, index + 1);
  for (const stretch of stretchesOf(own, (index) => isFree(index, index + 1))) {
    const starts = stretch.filter((index) => index === stretch[0] || !isLeadIn(outline, blocks[index - 1]!));
    for (const from of sample(starts)) yield cut(from, stretch.at(-1)! + 1);
  }

  for (const siblings of stretchesOf(section.children, ({ first, end }) => isFree(first - 1, end))) {
    const ends = sample(siblings);
    for (const [index, head] of ends.entries()) {
      for (const last of ends.slice(index + 1)) yield cut(head.first, last.end, head);
    }
  }
}

/** Code and tables are looked up rather than obeyed, even in the middle of a workflow. */
function weightOf({ source, blocks, owners }: Outline, index: number): number {
  const [block, weight] = [blocks[index]!, ROLE_WEIGHTS[roleOf(owners[index]!)]];
  // It may be the start of another section, which would move unannounced.
  if (block.hidesHeading) return ROLE_WEIGHTS.opening;
  if (block.kind === "code") return 0.8 * weight ** 0.65;
  if (block.kind === "table") return 0.8 * weight ** 0.8;
  return orderIn(source.slice(block), block.kind) ? Math.max(weight, ROLE_WEIGHTS.rules) : weight;
}

/** Blocks that point to other Markdown files. Moving one leaves those files two reads away. */
function signpostBlocks(outline: Outline): Set<number> {
  const { source } = outline;
  const pointers = linksOf(source).destinations.filter((span) => /^[^:#]+\.md(?:#|$)/.test(source.slice(span)));
  const named = Array.from(source.text.matchAll(/`(?:\.\/)?references\/[^`\s]+`/g), ({ index }) => ({ start: index }));
  return new Set([...pointers, ...named].map(({ start }) => blockAt(outline, start)));
}

export function immovableBlocks(origin: Origin): Set<number> {
  const fixed = new Set(origin.pins.keys());
  for (const { first, end } of keptSections(origin)) for (let index = first - 1; index < end; index++) fixed.add(index);
  return fixed;
}

/** Those that `keep_sections` names, in any letter case, with or without a leading number or emoji. */
export function keptSections({ outline, settings }: Origin): Section[] {
  const patterns = settings.keepSections.map((glob) => {
    const literals = glob.replace(/^#+\s+|`/g, "").split(/\*+/);
    return new RegExp(
      `^\\P{L}*${literals.map((text) => text.replace(/[$()+.?[\\\]^{|}]/g, "\\$&")).join(".*")}$`,
      "iu",
    );
  });
  return outline.sections
    .slice(1)
    .filter(({ title }) => patterns.some((pattern) => pattern.test(title.replaceAll("`", ""))));
}

/** The longest rows of neighbours that all pass a test. */
function stretchesOf<Item>(items: readonly Item[], passes: (item: Item) => boolean): Item[][] {
  const stretches: Item[][] = [[]];
  for (const item of items) {
    if (passes(item)) stretches.at(-1)!.push(item);
    else stretches.push([]);
  }
  return stretches.filter(({ length }) => length > 0);
}

/** Evenly spread, and more closely near the start, which is all that a very long file can keep. */
function sample<Item>(items: readonly Item[]): Item[] {
  const step = Math.ceil(items.length / MOST_BOUNDARIES);
  const early = new Set(Array.from({ length: 12 }, (_, power) => Math.ceil(1.6 ** power)));
  return items.filter((_, index) => index % step === 0 || early.has(index) || index === items.length - 1);
}

function sums(values: readonly number[]): (from: number, to: number) => number {
  const before = [0];
  for (const value of values) before.push(before.at(-1)! + value);
  return (from, to) => before[to]! - before[from]!;
}
