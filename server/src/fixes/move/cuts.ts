import type { Block } from "../../documents/markdown/blocks";
import { ownEnd, type Outline, type Section } from "../../documents/markdown/sections";
import type { Span } from "../../text/sourceText";

/** Blocks that go to one new file. */
export interface Cut {
  from: number;
  /** Exclusive. */
  to: number;
  /** The section in which the pointer is left. */
  section: Section;
}

/**
 * `section`: all under a heading. `details`: that, but for its introduction. `run`: that, and the sections after it.
 * `exhibit`: one code block or table. `passage`: any other blocks.
 */
export type Shape = "section" | "details" | "run" | "exhibit" | "passage";

/** The cut of those blocks, less what belongs to the text that follows: dividers, and the ends of enclosing tags. */
export function cutOf({ blocks }: Outline, section: Section, from: number, to: number): Cut | undefined {
  while (from < to && blocks[from]!.kind === "divider") from++;
  const endsWell = ({ kind, enclosure }: Block): boolean =>
    kind !== "divider" && enclosure.after === blocks[from]!.enclosure.before;
  while (from < to && !endsWell(blocks[to - 1]!)) to--;
  return from < to ? { section, from, to } : undefined;
}

export function shapeOf(outline: Outline, { section, from, to }: Cut): Shape {
  const whole = cutOf(outline, section, section.first, section.end);
  if (to > section.end) return from === whole?.from ? "run" : "passage";
  if (to === whole?.to && section.level > 0) {
    if (from === whole.from) return "section";
    if (from === ownEnd(section) || (from === whole.from + 1 && isBrief(outline.blocks[whole.from]!))) return "details";
  }
  return to === from + 1 && ["code", "table"].includes(outline.blocks[from]!.kind) ? "exhibit" : "passage";
}

/** A sentence or two, as introduces a section or a code block. */
export function isBrief({ kind, start, end }: Block): boolean {
  return kind === "text" && end - start <= 300;
}

/** A line that introduces the block after it: "For example:", or a label in bold. */
export function isLeadIn({ source }: Outline, block: Block): boolean {
  return block.kind === "text" && /:[*_]*\s*$|^\*\*[^*\n]+\*\*\s*$/.test(source.slice(block).slice(-200));
}

export function spanOfCut({ blocks }: Outline, { from, to }: Cut): Span {
  return { start: blocks[from]!.start, end: blocks[to - 1]!.end };
}

/** The sections whose headings a cut takes with it. */
export function sectionsIn({ blocks, owners }: Outline, { from, to }: Cut): Section[] {
  return owners.slice(from, to).filter((_, index) => blocks[from + index]!.kind === "heading");
}
