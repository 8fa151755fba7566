import { unescape } from "node:querystring";
import { oncePerVersion, type SourceText, type Span } from "../../text/sourceText";
import { pathsTree } from "./parse";

/** A place where a Markdown file may name another file. */
export interface Mention {
  /** A relative path, decoded, with no anchor. */
  target: string;
  span: Span;
  /** A link, an image or a link definition. Otherwise it is a path in backticks. */
  isLink: boolean;
}

const LINK_NODES = new Set(["Link", "Image", "LinkReference"]);
/** A stand-in for the skill's folder, or Cursor's scheme for a path in the project. */
const KNOWN_START = /^(?:\$\{?(?:CLAUDE_)?SKILL_(?:DIR|ROOT)\}?|\{baseDir\})\/|^mdc:\/?/;
const CODE_PATH = /(?<![^\s`"'=(])[\p{L}\p{M}\p{N}_./${}-]{1,255}\.[a-z]\w{0,7}(?![^\s`"'#:),])/giu;
/** Alone in its backticks, a path may have spaces, backslashes, or any extension or none. */
const WHOLE_CODE_PATH = /(?<=^`)(?=[^`]*[./\\])[\p{L}\p{N}_.$][\p{L}\p{M}\p{N}_./\\${}()&+@ -]{1,255}(?=`$)/u;
const LINK_DESTINATION = /(?:\]\(|^[\s>*+\d.)-]{0,40}\[[^\]]{1,999}\]:)\s*(<[^>\n]*>|(?:\(\S{0,200}?\)|[^\s)])*)/gm;

/** Outside code blocks, in document order. */
export const mentionsIn = oncePerVersion((source): readonly Mention[] => {
  const mentions: Mention[] = [];
  const add = (path: string, start: number, end: number, isLink: boolean): void => {
    const target = localTarget(path);
    if (target) mentions.push({ target, span: { start, end }, isLink });
  };
  pathsTree(source).iterate({
    enter(cursor) {
      const { name, from, to } = cursor;
      if (name === "InlineCode") {
        const code = source.text.slice(from, to);
        const words = [...code.matchAll(CODE_PATH)];
        const whole = WHOLE_CODE_PATH.exec(code);
        for (const { 0: path, index } of whole && whole[0] !== words[0]?.[0] ? [whole, ...words] : words) {
          add(path, from + index, from + index + path.length, false);
        }
      } else if (name === "URL" && LINK_NODES.has(cursor.node.parent!.name)) {
        add(pathOfDestination(source.text.slice(from, to)), from, to, true);
      }
    },
  });
  return mentions;
});

/** The target of all that looks like a link, in code too. It takes no parse, and misses no real link. */
export function possibleLinkTargets({ text }: SourceText): string[] {
  if (!/\][(:]/.test(text)) return [];
  return Array.from(text.matchAll(LINK_DESTINATION)).flatMap(
    ([, typed]) => localTarget(pathOfDestination(typed!)) || [],
  );
}

function localTarget(path: string): string {
  const target = path.replace(KNOWN_START, "");
  return /^(?:[a-z][\w+.-]*:|[/~])/i.test(target) ? "" : target;
}

/** The file that a link's destination names, as typed between its parentheses. */
export function pathOfDestination(destination: string): string {
  const bare = destination.replace(/^<(.*)>$/, "$1").replace(/[#?].*$/, "");
  return unescape(bare.replace(/\\([!-\-/:-@[-`{-~])/g, "$1"));
}
