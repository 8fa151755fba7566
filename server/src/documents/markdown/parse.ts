import type { Tree } from "@lezer/common";
import { GFM, parser, type MarkdownConfig } from "@lezer/markdown";
import { formatNumber } from "../../../../shared/src/format";
import { InputError } from "../../errors";
import { oncePerVersion } from "../../text/sourceText";
import { layoutOf } from "../frontmatter";

const DEEPEST_NESTING = 100;
const LONGEST_PARAGRAPH = 16_384;
const MOST_MARKS = 5000;

/** The parser's time grows with the square of the nesting, and of the marks in one paragraph. */
const BOUNDED: MarkdownConfig = {
  parseBlock: [
    {
      name: "Bounded",
      before: "LinkReference",
      parse(context) {
        // A list is two levels of the tree: itself, and its item.
        if (context.depth <= 2 * DEEPEST_NESTING + 1) return false;
        throw new InputError(`its lists and quotes nest past the limit of ${DEEPEST_NESTING} levels`);
      },
      // An endless paragraph is parsed in pieces. A table has to stay whole.
      endLeaf: (_, line, leaf) => leaf.content.length > LONGEST_PARAGRAPH && !line.text.includes("|"),
    },
  ],
  parseInline: [
    {
      name: "Bounded",
      before: "Escape",
      parse({ text, offset }, _, position) {
        if (position > offset || text.length <= 2 * LONGEST_PARAGRAPH) return -1;
        if (text.split(/[*_~[<]/, MOST_MARKS + 2).length <= MOST_MARKS + 1) return -1;
        throw new InputError(`one of its lines is past the limit of ${formatNumber(MOST_MARKS)} Markdown marks`);
      },
    },
  ],
};

const markdown = parser.configure([GFM, BOUNDED]);

/** The syntax tree of a file's body. Its positions are offsets in the file. Throws `InputError` past a limit. */
export const markdownTree = oncePerVersion((source): Tree => {
  const { body } = layoutOf(source);
  return markdown.parse("\n".padStart(body.start).slice(0, body.start) + source.slice(body));
});

export function isMarkdownPath(path: string): boolean {
  return /\.(?:md|markdown|mdx|mdc)$/i.test(path);
}
