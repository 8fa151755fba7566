import type { SourceText, Span } from "../text/sourceText";
import { layoutOf } from "./frontmatter";
import { isInside, markdownTree } from "./markdown/parse";

/** What a runtime sends of an instructions file. */
export interface SentText {
  text: string;
  /** Where an offset in `text` stands in the file. */
  offsetInFile(offset: number): number;
}

export interface Import {
  target: string;
  span: Span;
}

export interface Dropped {
  /** The frontmatter configures the runtime and is not sent. */
  dropsFrontmatter?: boolean;
  dropsHtmlComments?: boolean;
}

/** How a runtime tells an `@path`. */
export interface ImportSyntax {
  /** Global, with the path as its first group. */
  pattern: RegExp;
  /** Code and comments as Markdown has them, or only what stands between backticks. */
  notIn: "markup" | "backticks";
}

/** A path ends at a space that is not escaped. Only after `.md` does punctuation end it too. */
export const AS_MARKDOWN: ImportSyntax = {
  pattern: /(?<=^|[\s*[])@((?:[\p{L}\p{M}\p{N}_.~/@+-]|\\ ){1,1024}?)(?=$|[\s#*\]]|(?<=\.md)[.,;:!?)]+(?:\s|$))/gu,
  notIn: "markup",
};

export function sentText(source: SourceText, { dropsFrontmatter, dropsHtmlComments }: Dropped): SentText {
  const kept: Span[] = [];
  let start = dropsFrontmatter ? layoutOf(source).body.start : 0;
  if (dropsHtmlComments && source.text.includes("<!--")) {
    for (const { from, to } of markdownTree(source).topNode.getChildren("CommentBlock")) {
      // Text after the comment on its last line is sent, and so is a comment that never closes.
      const comment = /^<!--[^]*?-->(?:[ \t]*(?:\n|$))?/.exec(source.text.slice(from, to + 1));
      if (!comment) continue;
      kept.push({ start, end: from });
      start = from + comment[0].length;
    }
  }
  kept.push({ start, end: source.text.length });
  return {
    text: kept.map((span) => source.slice(span)).join(""),
    offsetInFile(offset) {
      for (const span of kept) {
        if (offset < span.end - span.start) return span.start + offset;
        offset -= span.end - span.start;
      }
      return source.text.length;
    },
  };
}

const MARKUP = /^(?:InlineCode|FencedCode|CodeBlock|Comment|CommentBlock)$/;
const BETWEEN_BACKTICKS = /(`{1,10})[^]*?\1/g;

/** Each `@path` outside code. Many are not files at all, such as `@types/node` or a person's handle. */
export function importsIn(source: SourceText, { pattern, notIn }: ImportSyntax): Import[] {
  if (!source.text.includes("@")) return [];
  const masked =
    notIn === "backticks" ? source.text.replace(BETWEEN_BACKTICKS, (code) => "`".repeat(code.length)) : source.text;
  return [...masked.matchAll(pattern)]
    .filter(({ index }) => notIn === "backticks" || !isInside(markdownTree(source).cursorAt(index, 1), MARKUP))
    .map(({ 0: typed, 1: target, index }) => ({
      target: target!.replaceAll("\\ ", " "),
      span: { start: index, end: index + typed.length },
    }));
}
