import { firstIndexWhere } from "../../text/counting";
import { oncePerVersion, type SourceText, type Span } from "../../text/sourceText";
import { blocksOf, type Block } from "./blocks";
import { plainText, withoutCustomId } from "./links";

/** A body as a row of blocks, and the tree of sections over them. */
export interface Outline {
  source: SourceText;
  blocks: Block[];
  /** In document order. The first is the whole body, which has no heading. */
  sections: Section[];
  /** For each block, the innermost section that it is in. A heading is in the section that it starts. */
  owners: Section[];
}

export interface Section {
  /** With no markup but backticks. */
  title: string;
  level: number;
  /** Without its newline; with the underline, if it has one. */
  heading: Span;
  /** From the heading's line to the next heading of the same or a higher level. */
  span: Span;
  /** The block after its heading. */
  first: number;
  /** The block after its last, subsections included. */
  end: number;
  parent?: Section;
  children: Section[];
  /** The whole body, or the section that the file's title starts. */
  isTop: boolean;
}

/** A heading inside a fence, list, quote or HTML block starts no section. */
export const outlineOf = oncePerVersion((source): Outline => {
  const blocks = blocksOf(source);
  const startingAt = (heading: Span, first: number): Omit<Section, "title" | "level" | "isTop"> => ({
    heading,
    span: { start: heading.start, end: source.text.length },
    first,
    end: blocks.length,
    children: [],
  });
  const sections: Section[] = [{ ...startingAt({ start: 0, end: 0 }, 0), title: "", level: 0, isTop: true }];
  const owners = blocks.map(({ kind, node, start }, index) => {
    let parent = sections.at(-1)!;
    if (kind !== "heading") return parent;
    const level = Number(node.name.at(-1));
    for (; parent.level >= level; parent = parent.parent!) [parent.end, parent.span.end] = [index, start];
    const title = withoutCustomId(plainText(source, node, true));
    const isTop = level === 1 && index === 0;
    const section = { ...startingAt({ start, end: node.to }, index + 1), title, level, parent, isTop };
    parent.children.push(section);
    sections.push(section);
    return section;
  });
  return { source, blocks, sections, owners };
});

/** Those with a heading, in document order. */
export function sectionsOf(source: SourceText): Section[] {
  return outlineOf(source).sections.slice(1);
}

/** The block after a section's own text, where its first subsection starts. */
export function ownEnd({ children: [child], end }: Section): number {
  return child ? child.first - 1 : end;
}

/** The block that holds an offset, or else the next one. */
export function blockAt({ blocks }: Outline, offset: number): number {
  return firstIndexWhere(blocks.length, (index) => blocks[index]!.end >= offset);
}
