import type { SyntaxNode } from "@lezer/common";
import type { SourceText, Span } from "../../text/sourceText";
import { layoutOf } from "../frontmatter";
import { markdownTree } from "./parse";

/** A `divider` shows no text: a rule, a comment or a bare anchor. */
export type BlockKind = "heading" | "code" | "table" | "list" | "html" | "text" | "divider";

/** Whole lines that belong together, without the last newline. */
export interface Block extends Span {
  kind: BlockKind;
  node: SyntaxNode;
  /** The innermost pair of tags, such as `<details>`, that is open before and after it. Zero for none. */
  enclosure: { before: number; after: number };
  /** It has a heading inside, where Markdown and a plain reading disagree on what is code. */
  hidesHeading?: boolean;
}

const KINDS: Record<string, BlockKind> = {
  FencedCode: "code",
  CodeBlock: "code",
  Table: "table",
  BulletList: "list",
  OrderedList: "list",
  HTMLBlock: "html",
  HorizontalRule: "divider",
  CommentBlock: "divider",
};
const BARE_ANCHOR = /^\s*<a\s+(?:id|name)=[^<>]*>(?:<\/a>)?\s*$/i;

/** The body's top-level blocks in order. A file can be cut between any two whose enclosures agree. */
export function blocksOf(source: SourceText): Block[] {
  const blocks: Block[] = [];
  const fences = apparentFences(source, layoutOf(source).body.start).reverse();
  let [nestedUntil, hasSubheadings] = [0, false];
  for (let node = markdownTree(source).topNode.firstChild; node; node = node.nextSibling) {
    const { start } = source.lineAround(node.from);
    const { end } = source.lineAround(node.from + source.text.slice(node.from, node.to).trimEnd().length);
    const previous = blocks.at(-1);
    while (fences.length > 0 && fences.at(-1)!.end <= start) fences.pop();
    const isFenced = start < nestedUntil || start > (fences.at(-1)?.start ?? Infinity);
    if (previous && (isFenced || start <= previous.end)) {
      previous.end = end;
      previous.hidesHeading ||=
        start >= nestedUntil ? node.name.includes("Heading") : /^#+ /m.test(source.text.slice(nestedUntil, end));
      continue;
    }
    const block = { start, end, node, kind: kindOf(source, node), enclosure: { before: 0, after: 0 } };
    if (block.kind === "heading" && node.name !== "ATXHeading1") hasSubheadings = true;
    else if (block.kind === "heading" && hasSubheadings && isCodeComment(source, block)) block.kind = "text";
    if (node.name === "FencedCode") nestedUntil = endOfNestedFences(source, block);
    for (const piece of node.name === "Paragraph" ? piecesOf(source, block) : [block]) blocks.push(piece);
  }
  markEnclosures(source, blocks);

  return blocks;
}

function kindOf(source: SourceText, { name, from, to }: SyntaxNode): BlockKind {
  if (name.includes("Heading")) return "heading";
  return BARE_ANCHOR.test(source.text.slice(from, to)) ? "divider" : (KINDS[name] ?? "text");
}

/** Where a fence is missing, a script's `# comment` parses as a title. The statement right under it gives it away. */
function isCodeComment(source: SourceText, { end }: Span): boolean {
  return /^(?:[\w.]+(?: = |\()|# |import )/.test(source.slice(source.lineAround(end + 1)));
}

const FENCE_LINE = /^ {0,3}(`{3,}|~{3,})([^`\n]*)$/gm;
const MOST_NESTED_FENCES = 200;

/**
 * Authors put ```bash inside ```markdown without making the outer fence longer. Markdown then ends the template early,
 * but a model reads it as it was meant, so all of it must stay together. Zero where fences do not nest.
 */
function endOfNestedFences(source: SourceText, block: Span): number {
  let [depth, seen, outer] = [0, 0, ""];
  FENCE_LINE.lastIndex = block.start;
  for (let match; seen++ < MOST_NESTED_FENCES && (match = FENCE_LINE.exec(source.text));) {
    const [, marker, info] = match;
    if (!marker!.startsWith((outer ||= marker!))) continue;
    depth += depth === 0 || info!.trim() ? 1 : -1;
    if (depth === 0) return FENCE_LINE.lastIndex;
  }
  return 0;
}

/**
 * Fences as they look line by line, which is how a model reads them. Markdown may differ: it misses one right under a
 * tag, and ends one with the list that it is in.
 */
function apparentFences(source: SourceText, from: number): Span[] {
  const fences: Span[] = [];
  let open: { marker: string; start: number } | undefined;
  for (const { 0: line, 1: marker, 2: info, index } of source.text.slice(from).matchAll(new RegExp(FENCE_LINE))) {
    if (!open) open = { marker: marker!, start: from + index };
    else if (marker!.startsWith(open.marker) && !info!.trim()) {
      fences.push({ start: open.start, end: from + index + line.length });
      open = undefined;
    }
  }
  return fences;
}

const LONG_PARAGRAPH_LINES = 40;
const PIECE_LINES = 10;

/** A paragraph of pages may be cut before a line that starts with a word, outside any link, emphasis or code. */
function piecesOf(source: SourceText, block: Block): Block[] {
  const lines = source.slice(block).split("\n");
  if (lines.length <= LONG_PARAGRAPH_LINES) return [block];
  const hasSentences = lines.some((line) => /[.!?]$/.test(line));
  const pieces = [{ ...block }];
  let [offset, length, inline] = [block.start, 0, block.node.firstChild];
  for (const [index, line] of lines.entries()) {
    while (inline && inline.to <= offset) inline = inline.nextSibling;
    const isClean = /^\p{L}/u.test(line) && !(inline && inline.from < offset);
    if (length >= PIECE_LINES && isClean && (!hasSentences || /[.!?]$/.test(lines[index - 1]!))) {
      pieces.at(-1)!.end = offset - 1;
      pieces.push({ ...block, start: offset });
      length = 0;
    }
    offset += line.length + 1;
    length++;
  }
  return pieces;
}

const TAG = /<(\/?)([a-z][\w:-]*)(?:\s[^<>]*)?(?<!\/)>/gi;

function markEnclosures(source: SourceText, blocks: Block[]): void {
  const open: { name: string; block: number }[] = [];
  /** For each block, where the pairs that it opens close, innermost first. */
  const closings = blocks.map((): number[] => []);
  blocks.forEach((block, index) => {
    const prose = block.kind === "code" ? "" : source.slice(block).replace(/(`{1,3})[^`]+\1/g, "");
    for (const [, slash, typed] of prose.matchAll(TAG)) {
      const name = typed!.toLowerCase();
      const partner = slash ? open.findLastIndex((tag) => tag.name === name) : -1;
      if (!slash) open.push({ name, block: index });
      else if (partner >= 0) closings[open.splice(partner)[0]!.block]!.push(index);
    }
  });

  const pairs: { id: number; closesIn: number }[] = [];
  let count = 0;
  blocks.forEach((block, index) => {
    const before = pairs.at(-1)?.id ?? 0;
    for (const closesIn of closings[index]!.reverse()) if (closesIn > index) pairs.push({ id: ++count, closesIn });
    while (pairs.length > 0 && pairs.at(-1)!.closesIn <= index) pairs.pop();
    block.enclosure = { before, after: pairs.at(-1)?.id ?? 0 };
  });
}
