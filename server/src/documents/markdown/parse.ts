import type { Tree, TreeCursor } from "@lezer/common";
import { GFM, parser, Table, type LeafBlock, type MarkdownConfig, type MarkdownParser } from "@lezer/markdown";
import { formatNumber } from "../../../../shared/src/format";
import { InputError } from "../../errors";
import { remembered } from "../../remembered";
import { oncePerVersion, type SourceText } from "../../text/sourceText";
import { layoutOf } from "../frontmatter";

const DEEPEST_NESTING = 100;
const LONGEST_PARAGRAPH = 16_384;
const MOST_LINKS = 5000;
const MARKS = new Set([..."*_~[<"].map((mark) => mark.charCodeAt(0)));
const INLINE_LINK = /\[[^[\]]{0,999}\][([]/y;
const TABLE_RULE = /^[^\n]*\n[\s|:]*-[-\s|:]*\n/;

const isTable = remembered(({ content }: LeafBlock) => TABLE_RULE.test(content));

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
      endLeaf: (_, line, leaf) =>
        leaf.content.length > LONGEST_PARAGRAPH && !(line.text.includes("|") && isTable(leaf)),
    },
  ],
  parseInline: [
    {
      name: "Bounded",
      before: "Escape",
      // A line of data is full of marks that mean nothing. There, only code and links are looked for.
      parse({ text, offset }, next, position) {
        if (text.length <= 2 * LONGEST_PARAGRAPH) return -1;
        if (position === offset && text.split(/\][([]/, MOST_LINKS + 2).length > MOST_LINKS + 1) {
          throw new InputError(`one of its lines is past the limit of ${formatNumber(MOST_LINKS)} links`);
        }
        INLINE_LINK.lastIndex = position - offset;
        return MARKS.has(next) && !INLINE_LINK.test(text) ? position + 1 : -1;
      },
    },
  ],
};

/** Most paragraphs name no file, and their inline marks are half of a parse. */
const PATHS_ONLY: MarkdownConfig = {
  remove: ["Emphasis", "Entity", "HardBreak"],
  parseInline: [
    {
      name: "PathsOnly",
      before: "Bounded",
      parse: ({ text, offset, end }, _, position) => (position === offset && !mayHoldPath(text) ? end : -1),
    },
  ],
};

function mayHoldPath(text: string): boolean {
  return /\][([]/.test(text) || /[./\\]/.test(text.substring(text.indexOf("`"), text.lastIndexOf("`")));
}

/** The syntax tree of a file's body. Its positions are offsets in the file. Throws `InputError` past a limit. */
export const markdownTree = oncePerVersion(treeBy(parser.configure([GFM, BOUNDED])));
/** The same, with only the links and inline code that may name a file. It is not kept. */
export const pathsTree = treeBy(parser.configure([Table, BOUNDED, PATHS_ONLY]));

function treeBy(markdown: MarkdownParser): (source: SourceText) => Tree {
  return (source) => {
    const { body } = layoutOf(source);
    return markdown.parse("\n".padStart(body.start).slice(0, body.start) + source.slice(body));
  };
}

/** Whether the cursor's node, or one around it, has a name that matches. */
export function isInside(cursor: TreeCursor, names: RegExp): boolean {
  do if (names.test(cursor.name)) return true;
  while (cursor.parent());
  return false;
}

export function isMarkdownPath(path: string): boolean {
  return /\.(?:md|markdown|mdx|mdc)$/i.test(path);
}
