import { blocksOf, type Block } from "../../documents/markdown/blocks";
import { plainText, withoutCustomId } from "../../documents/markdown/links";
import { firstIndexWhere } from "../../text/counting";
import { oncePerVersion, type SourceText, type Span } from "../../text/sourceText";
import { roleOf, type Role } from "./roles";

/** A body as a row of blocks, and the tree of sections over them. */
export interface Outline {
  source: SourceText;
  blocks: Block[];
  /** In document order. The first is the whole body, which has no heading. */
  parts: Part[];
  /** For each block, the innermost part that it is in. A heading is in the part that it starts. */
  owners: Part[];
}

export interface Part {
  /** With no markup but backticks. */
  title: string;
  level: number;
  role: Role;
  /** The block after its heading. */
  first: number;
  /** The block after its last, subsections included. */
  end: number;
  parent?: Part;
  children: Part[];
  /** The whole body, or the section that the file's title starts. */
  isTop: boolean;
}

/** Blocks that go to one new file. */
export interface Cut {
  from: number;
  /** Exclusive. */
  to: number;
  /** The section in which the pointer is left. */
  part: Part;
}

/**
 * `section`: all under a heading. `details`: that, but for its introduction. `run`: that, and the sections after it.
 * `exhibit`: one code block or table. `passage`: any other blocks.
 */
export type Shape = "section" | "details" | "run" | "exhibit" | "passage";

export const outlineOf = oncePerVersion((source): Outline => {
  const blocks = blocksOf(source);
  const end = blocks.length;
  const parts: Part[] = [{ title: "", level: 0, role: "opening", first: 0, end, children: [], isTop: true }];
  const owners = blocks.map(({ kind, node }, index) => {
    let parent = parts.at(-1)!;
    if (kind !== "heading") return parent;
    const level = Number(node.name.at(-1));
    for (; parent.level >= level; parent = parent.parent!) parent.end = index;
    const title = withoutCustomId(plainText(source, node, true));
    const isTop = level === 1 && index === 0;
    const role = isTop ? "opening" : roleOf(title, parent.isTop ? undefined : parent.role);
    const part: Part = { title, level, role, first: index + 1, end, parent, children: [], isTop };
    parent.children.push(part);
    parts.push(part);
    return part;
  });
  return { source, blocks, parts, owners };
});

/** The block after a part's own text, where its first subsection starts. */
export function ownEnd({ children: [child], end }: Part): number {
  return child ? child.first - 1 : end;
}

/** The cut of those blocks, less what belongs to the text that follows: dividers, and the ends of enclosing tags. */
export function cutOf({ blocks }: Outline, part: Part, from: number, to: number): Cut | undefined {
  while (from < to && blocks[from]!.kind === "divider") from++;
  const endsWell = ({ kind, enclosure }: Block): boolean =>
    kind !== "divider" && enclosure.after === blocks[from]!.enclosure.before;
  while (from < to && !endsWell(blocks[to - 1]!)) to--;
  return from < to ? { part, from, to } : undefined;
}

export function shapeOf(outline: Outline, { part, from, to }: Cut): Shape {
  const whole = cutOf(outline, part, part.first, part.end);
  if (to > part.end) return from === whole?.from ? "run" : "passage";
  if (to === whole?.to && part.level > 0) {
    if (from === whole.from) return "section";
    if (from === ownEnd(part) || (from === whole.from + 1 && isBrief(outline.blocks[whole.from]!))) return "details";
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
export function partsIn({ blocks, owners }: Outline, { from, to }: Cut): Part[] {
  return owners.slice(from, to).filter((_, index) => blocks[from + index]!.kind === "heading");
}

/** The block that holds an offset, or else the next one. */
export function blockAt({ blocks }: Outline, offset: number): number {
  return firstIndexWhere(blocks.length, (index) => blocks[index]!.end >= offset);
}
