import { firstIndexWhere } from "../../text/counting";
import type { Span } from "../../text/sourceText";

/** A string's value, and where its characters were written. */
export interface StringLiteral {
  text: string;
  /** From each `index` of the text on, characters follow one another in the source from `offset`. */
  runs: { index: number; offset: number }[];
}

export interface Escapes {
  /** Global. */
  pattern: RegExp;
  resolve(escape: string): string;
}

/** The value of the text between a string's quotes. */
export function decodeString(sourceText: string, { start, end }: Span, escapes?: Escapes): StringLiteral {
  const written = sourceText.slice(start, end);
  const runs = [{ index: 0, offset: start }];
  if (!escapes) return { text: written, runs };
  let shrunk = 0;
  const text = written.replace(escapes.pattern, (escape: string, at: number) => {
    const value = escapes.resolve(escape);
    shrunk += escape.length - value.length;
    runs.push({ index: at + escape.length - shrunk, offset: start + at + escape.length });
    return value;
  });
  return { text, runs };
}

export function offsetInSource({ runs }: StringLiteral, index: number): number {
  const run = runs[firstIndexWhere(runs.length, (each) => runs[each]!.index > index) - 1]!;
  return run.offset + index - run.index;
}

/** Where its text is written, without the quotes. */
export function spanOfLiteral(literal: StringLiteral): Span {
  return { start: offsetInSource(literal, 0), end: offsetInSource(literal, literal.text.length) };
}

/** The escapes that Python and JavaScript share. `undefined` for any other. */
export function commonEscape(escape: string): string | undefined {
  const body = escape.slice(1);
  if (/^[0-7]/.test(body)) return String.fromCharCode(parseInt(body, 8));
  if (!/^[xuU]./.test(body)) return SIMPLE_ESCAPES[body];
  const code = parseInt(body.replace(/[xuU{}]/g, ""), 16);
  return code <= 0x10ffff ? String.fromCodePoint(code) : undefined;
}

const SIMPLE_ESCAPES: Record<string, string> = {
  "\n": "",
  "\\": "\\",
  "'": "'",
  '"': '"',
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
};
