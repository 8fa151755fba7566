import type { Loading } from "../runtimes/runtime";
import type { SourceText, Span } from "../text/sourceText";
import { layoutOf } from "./frontmatter";
import { markdownTree } from "./markdown/parse";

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

export function sentText(source: SourceText, { dropsFrontmatter, dropsHtmlComments }: Loading): SentText {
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

const IMPORT = /(?<=^|\s)@((?:[\p{L}\p{M}\p{N}_.~/@+-]|\\ ){1,1024})/gu;
const PLAIN_TEXT = /^(?:InlineCode|FencedCode|CodeBlock|Comment|CommentBlock)$/;

/** Each `@path` outside code and comments. Many are not files at all, such as `@types/node` or a person's handle. */
export function importsIn(source: SourceText): Import[] {
  return [...source.text.matchAll(IMPORT)].flatMap(({ 1: typed, index }) => {
    const cursor = markdownTree(source).cursorAt(index, 1);
    do if (PLAIN_TEXT.test(cursor.name)) return [];
    while (cursor.parent());
    const target = typed!.replace(/\.+$/, "");
    return target
      ? [{ target: target.replaceAll("\\ ", " "), span: { start: index, end: index + 1 + target.length } }]
      : [];
  });
}
