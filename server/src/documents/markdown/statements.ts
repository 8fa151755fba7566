import type { SyntaxNode } from "@lezer/common";
import { oncePerVersion, type SourceText, type Span } from "../../text/sourceText";
import { layoutOf } from "../frontmatter";
import { markdownTree } from "./parse";

/** A sentence, a heading, a table's row or a line of code. */
export interface Statement extends Span {
  kind: "heading" | "text" | "table" | "code";
  /** On one line, with no markup but backticks and links. */
  text: string;
  /** The same for two that differ only in spacing and markup. */
  key: string;
  /** Its paragraph, row or line. */
  unit: Span;
  /** The innermost list, table or code block around it, or else its paragraph. */
  group: Span;
  /** The last one above it. */
  heading?: Statement;
  /** What introduces its list or code block, such as "Never edit:". */
  leadIn?: Statement;
  isListed?: boolean;
  isShell?: boolean;
}

type Shared = Pick<Statement, "kind" | "group" | "leadIn" | "isListed" | "isShell">;

const PROSE = /^(?:Paragraph|Task|LinkReference|HTMLBlock|CommentBlock|ProcessingInstructionBlock)$/;
const MARK = /^(?:EmphasisMark|QuoteMark|HeaderMark|TaskMarker|Escape|HardBreak)$/;
const SHELL = /^(?:(?:ba|z)?sh|shell|console|powershell|pwsh|fish)\b/i;
/** Stands for a mark, so that offsets stay. */
const HIDDEN = "\0";
/** Code, which is passed over. Else the end of a sentence, or of a line before a label in bold. */
const BREAK =
  /(`+)[^`]{1,2000}\1|(?<=[^\s.])(?<!\b(?:e\.g|i\.e|etc|vs|cf|z\.B))[.!?][\0)"'”’]*(?=\s)|[。！？][\0」）]*|\n(?=\0\0[^\0\n]{1,60}(?::\0\0|\0\0:))/g;
/** Markdown sees no list between two tags, but a model does. */
const BREAK_IN_HTML = new RegExp(`${BREAK.source}|(?<=>)\\n|\\n(?=[ \\t]*[<\\0])`, "g");
const UNSPACED = "[\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}，、]";
const SPACE_IN_UNSPACED = new RegExp(`(?<=${UNSPACED}) | (?=${UNSPACED})`, "gu");

/** All that a Markdown file says, in order. What has no letter or digit says nothing. */
export const statementsOf = oncePerVersion((source): Statement[] => {
  const statements: Statement[] = [];
  const lists: Shared[] = [];
  let heading: Statement | undefined;
  const add = (shown: string, start: number, unit: Span, shared: Shared): void => {
    const text = shown.replaceAll(HIDDEN, "").replace(/\s+/g, " ").trim();
    if (!/[\p{L}\p{N}]/u.test(text)) return;
    const span = { start: start + shown.length - shown.trimStart().length, end: start + shown.trimEnd().length };
    const statement: Statement = { ...shared, ...span, text, key: keyOf(text, shared.kind), unit, heading };
    if (shared.kind === "heading") statement.heading = heading = statement;
    statements.push(statement);
  };
  const addLines = (span: Span, shared: Shared): void => {
    for (const { 0: line, index } of source.slice(span).matchAll(/.+/g)) {
      const start = span.start + index;
      add(line, start, { start, end: start + line.length }, shared);
    }
  };
  const leadIn = (): Statement | undefined => [statements.at(-1)].find((last) => last && leadsIn(last));

  const head = { start: 0, end: layoutOf(source).body.start };
  addLines(head, { kind: "code", group: head });
  markdownTree(source).iterate({
    enter({ name, node }) {
      const span = spanOf(node);
      if (name.endsWith("List")) {
        lists.push({ kind: "text", group: span, leadIn: leadIn() ?? lists.at(-1)?.leadIn, isListed: true });
      } else if (name === "FencedCode" || name === "CodeBlock") {
        const info = node.getChild("CodeInfo");
        const isShell = info !== null && SHELL.test(source.slice(spanOf(info)));
        const shared: Shared = { kind: "code", group: span, leadIn: leadIn(), isShell };
        for (const text of node.getChildren("CodeText")) addLines(spanOf(text), shared);
      } else if (name === "TableHeader" || name === "TableRow") {
        add(withMarksHidden(source, node), span.start, span, { kind: "table", group: spanOf(node.parent!) });
      } else if (name.includes("Heading")) {
        add(withMarksHidden(source, node), span.start, span, { kind: "heading", group: span });
      } else if (PROSE.test(name)) {
        const shown = withMarksHidden(source, node);
        for (const { start, end } of sentencesIn(shown, name.endsWith("Block") ? BREAK_IN_HTML : BREAK))
          add(shown.slice(start, end), span.start + start, span, lists.at(-1) ?? { kind: "text", group: span });
      }
      return /^(?:Document|Blockquote|Table|ListItem|\w+List)$/.test(name);
    },
    leave: ({ name }) => void (name.endsWith("List") && lists.pop()),
  });
  return statements;
});

function spanOf({ from, to }: SyntaxNode): Span {
  return { start: from, end: to };
}

function leadsIn({ kind, text }: Statement): boolean {
  return kind !== "code" && (/[:：]$/.test(text) || /^(?:\S+ ){0,3}\S*[^.。]$/.test(text.slice(0, 80)));
}

function withMarksHidden(source: SourceText, node: SyntaxNode): string {
  let [shown, copied] = ["", node.from];
  node.cursor().iterate(({ name, from, to }) => {
    if (!MARK.test(name)) return;
    // Of an escape or a break, only the first character is markup.
    const end = name === "Escape" || name === "HardBreak" ? from + 1 : to;
    shown += source.text.slice(copied, from) + HIDDEN.repeat(end - from);
    copied = end;
  });
  const text = shown + source.text.slice(copied, node.to);
  if (node.name !== "HTMLBlock") return text;
  return text.replace(/(?<=^[ \t]{0,40})(?:[-*+]|#+|\d+[.)])(?= )|\*\*/gm, (mark) => HIDDEN.repeat(mark.length));
}

function* sentencesIn(text: string, breaks: RegExp): Generator<Span> {
  let start = 0;
  for (const { 0: found, 1: backticks, index } of text.matchAll(breaks)) {
    if (backticks) continue;
    yield { start, end: index + found.length };
    start = index + found.length;
  }
  yield { start, end: text.length };
}

function keyOf(text: string, kind: Statement["kind"]): string {
  if (kind === "code") return text;
  return (kind === "table" ? text.replace(/ ?\| ?/g, "|").replace(/^\||\|$/g, "") : text)
    .replace(/\[([^[\]]*)\]\(([^()\s]*)\)/g, (_, label: string, target: string) => {
      // A link that moves with its text changes its folders, and leads to the same place.
      const place = target.includes("://") ? target : target.split(/[/#]/).at(-1)!;
      return label.replaceAll("`", "").endsWith(place) ? label : `${label} ${place}`;
    })
    .replace(/<(\w+:\/\/[^<>\s]+)>/g, "$1")
    .replace(/[.:;。：]$/, "")
    .replaceAll("`", "")
    .replace(SPACE_IN_UNSPACED, "")
    .trim();
}
