import type { SourceText, Span } from "../../text/sourceText";
import { markdownTree } from "./parse";

export interface Section {
  title: string;
  level: number;
  /** Without its newline; with the underline, if it has one. */
  heading: Span;
  /** From the heading's line to the next heading of the same or a higher level. */
  span: Span;
}

/** In document order. A heading inside a fence, list, quote or HTML block starts no section. */
export function sectionsOf(source: SourceText): Section[] {
  const sections: Section[] = [];
  const open: Section[] = [];
  for (let node = markdownTree(source).topNode.firstChild; node; node = node.nextSibling) {
    const [, style, digit] = /^(ATX|Setext)Heading(\d)$/.exec(node.name) ?? [];
    if (!style) continue;
    const [level, { start }] = [Number(digit), source.lineAround(node.from)];
    while (open.length > 0 && open.at(-1)!.level >= level) open.pop()!.span.end = start;
    const [first, second] = node.getChildren("HeaderMark");
    const text = style === "ATX" ? { start: first!.to, end: second?.from ?? node.to } : { start, end: first!.from };
    const section = {
      title: source.slice(text).replace(/\s+/g, " ").trim(),
      level,
      heading: { start, end: node.to },
      span: { start, end: source.text.length },
    };
    sections.push(section);
    open.push(section);
  }
  return sections;
}
