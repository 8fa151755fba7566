import type { Tree } from "@lezer/common";
import { GFM, parser } from "@lezer/markdown";
import type { SourceText } from "../../text/sourceText";
import { layoutOf } from "../frontmatter";

const markdown = parser.configure(GFM);
const trees = new WeakMap<SourceText, Tree>();

/** The syntax tree of a file's body, parsed once for each version. Its positions are offsets in the file. */
export function markdownTree(source: SourceText): Tree {
  let tree = trees.get(source);
  if (!tree) {
    const { body } = layoutOf(source);
    tree = markdown.parse("\n".padStart(body.start).slice(0, body.start) + source.slice(body));
    trees.set(source, tree);
  }
  return tree;
}

export function isMarkdownPath(path: string): boolean {
  return /\.(?:md|markdown|mdx|mdc)$/i.test(path);
}
