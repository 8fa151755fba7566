import type { Tree } from "@lezer/common";
import { GFM, parser } from "@lezer/markdown";
import { oncePerVersion } from "../../text/sourceText";
import { layoutOf } from "../frontmatter";

const markdown = parser.configure(GFM);

/** The syntax tree of a file's body. Its positions are offsets in the file. */
export const markdownTree = oncePerVersion((source): Tree => {
  const { body } = layoutOf(source);
  return markdown.parse("\n".padStart(body.start).slice(0, body.start) + source.slice(body));
});

export function isMarkdownPath(path: string): boolean {
  return /\.(?:md|markdown|mdx|mdc)$/i.test(path);
}
