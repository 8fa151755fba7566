// Finds where values start and end in JSON text, without building them.
import { InputError } from "../../errors";
import type { Span } from "../../text/sourceText";
import { MAX_NESTING, MAX_RECORD_VALUES, PAST_LIMIT } from "../limits";

export interface Scan {
  /** The objects and arrays at the top level. */
  spans: Span[];
  /** Whether the text holds nothing else, and all of them close. */
  clean: boolean;
  /** About how many values they hold. */
  values: number;
  /** The zero in each number written like `1.0`. */
  wholeFloats: Span[];
  /** Where Python wrote `NaN` or `Infinity`, which JSON does not have. */
  nonFinite: Span[];
}

const [QUOTE, BACKSLASH, COMMA, DOT, SPACE, BOM] = [0x22, 0x5c, 0x2c, 0x2e, 0x20, 0xfeff];
const [CAPITAL_I, CAPITAL_N] = [0x49, 0x4e];
const opens = (code: number): boolean => code === 0x7b || code === 0x5b;
const closes = (code: number): boolean => code === 0x7d || code === 0x5d;
const ZERO_FRACTION = /0+(?![\deE])/y;

/** Refuses text past the limits of nesting and size, before any parser sees it. */
export function scanJson(text: string): Scan {
  const scan: Scan = { spans: [], clean: true, values: 0, wholeFloats: [], nonFinite: [] };
  let [depth, start] = [0, 0];
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (opens(code)) {
      if (depth++ === 0) start = at;
      if (depth > MAX_NESTING) throw new InputError(PAST_LIMIT.nesting);
      scan.values++;
    } else if (depth === 0) {
      if (code > SPACE && code !== BOM) return { ...scan, clean: false };
    } else if (code === QUOTE) at = endOfString(text, at) - 1;
    else if (closes(code)) {
      if (--depth === 0) scan.spans.push({ start, end: at + 1 });
    } else if (code === COMMA) scan.values++;
    else if (code === DOT) {
      ZERO_FRACTION.lastIndex = at + 1;
      if (ZERO_FRACTION.test(text)) scan.wholeFloats.push({ start: at + 1, end: at + 2 });
    } else if (code === CAPITAL_N || code === CAPITAL_I) {
      const word = ["NaN", "Infinity"].find((each) => text.startsWith(each, at));
      if (word) scan.nonFinite.push({ start: text[at - 1] === "-" ? at - 1 : at, end: (at += word.length - 1) + 1 });
    }
    if (scan.values > MAX_RECORD_VALUES) throw new InputError(PAST_LIMIT.values);
  }
  return { ...scan, clean: depth === 0 };
}

/** The object or array that `text` spells, if it spells one within the limits. */
export function parseContainer(text: string): object | undefined {
  try {
    const { spans, clean } = scanJson(text);
    return clean && spans.length === 1 ? (JSON.parse(text) as object) : undefined;
  } catch {
    return undefined;
  }
}

/** `text` with `replacement` for each of `spans`, which are in order. */
export function spliced(text: string, spans: readonly Span[], replacement: string): string {
  return [{ end: 0 }, ...spans].map(({ end }, index) => text.slice(end, spans[index]?.start)).join(replacement);
}

/** The offset just past the string that opens at `start`. */
export function endOfString(text: string, start: number): number {
  for (let at = text.indexOf('"', start + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let escapes = 0;
    while (text.charCodeAt(at - 1 - escapes) === BACKSLASH) escapes++;
    if (escapes % 2 === 0) return at + 1;
  }
  return text.length;
}

/** The values directly in the array or object that opens at `open`, in valid JSON. */
export function childSpans(text: string, open: number): Span[] {
  const spans: Span[] = [];
  let child: Span | undefined;
  for (let at = open + 1, depth = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code <= SPACE) continue;
    if (depth === 0 && (code === COMMA || closes(code) || text[at] === ":")) {
      if (child && text[at] !== ":") spans.push(child);
      if (closes(code)) break;
      child = undefined;
      continue;
    }
    child ??= { start: at, end: at };
    if (code === QUOTE) at = endOfString(text, at) - 1;
    else if (opens(code)) depth++;
    else if (closes(code)) depth--;
    child.end = at + 1;
  }
  return spans;
}
