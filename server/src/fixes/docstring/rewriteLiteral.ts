import { decodePythonString } from "../../code/python/strings";
import { expandTabs, indentOf, isBlank } from "../../code/source/indentation";
import { offsetInSource } from "../../code/source/stringLiteral";
import type { SourceText, Span, TextEdit } from "../../text/sourceText";
import type { KeptLine } from "./chooseLines";

/**
 * Replaces the inside of a triple-quoted docstring. Kept lines are copied from the source, so their escapes and
 * indentation stay as the author wrote them. Gives nothing for any other kind of literal.
 */
export function rewriteLiteral(source: SourceText, span: Span, kept: KeptLine[]): TextEdit | undefined {
  const [opening, quotes] = /^[ru]?("""|''')/i.exec(source.slice(span)) ?? [];
  if (!opening || !quotes) return undefined;
  const content = { start: span.start + opening.length, end: span.end - quotes.length };
  const isOneString =
    source.slice(span).endsWith(quotes) && !source.slice(content).replace(/\\[^]/g, "_").includes(quotes);
  if (!isOneString) return undefined;

  const literal = decodePythonString(source.text, content, opening);
  let index = 0;
  const all = literal.text.split("\n").map((text) => {
    const line = { text, start: offsetInSource(literal, index), end: offsetInSource(literal, index + text.length) };
    index += text.length + 1;
    return line;
  });
  const lines = all.slice(all.findIndex(({ text }) => !isBlank(text)));
  const margin = marginOf(all.slice(1).map(({ text }) => text));
  const written = kept.map((line) => (typeof line === "number" ? source.slice(lines[line]!) : line && margin + line));
  return { start: lines[0]!.start, end: content.end, text: [...written, margin].join("\n") };
}

/** The indentation of the least indented line, in the author's own tabs or spaces. */
function marginOf(lines: string[]): string {
  const margins = lines.filter((line) => !isBlank(line)).map((line) => /^[ \t]*/.exec(line)![0]);
  const width = (margin: string): number => indentOf(expandTabs(margin));
  return margins.reduce((least, margin) => (width(margin) < width(least) ? margin : least), margins[0] ?? "");
}
