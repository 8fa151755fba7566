import { sumOf } from "../../../shared/src/collections";
import { remembered } from "../remembered";
import { firstIndexWhere } from "./counting";

/** Offsets into `SourceText.text`; `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

export interface TextEdit extends Span {
  /** Written with LF, whatever the file uses. */
  text: string;
}

export function insertion(offset: number, text: string): TextEdit {
  return { start: offset, end: offset, text };
}

/** Where the text at `offset` stands once the edits are made. */
export function offsetAfterEdits(edits: readonly TextEdit[], offset: number): number {
  const above = edits.filter(({ start }) => start < offset);
  return offset + sumOf(above, ({ start, end, text }) => text.length - (end - start));
}

/** Both count from zero, as in the editor's protocol. */
export interface Position {
  line: number;
  character: number;
}

/** Gives a file's text as the user has it now, or nothing if it is absent or not text. */
export interface SourceReader {
  read(path: string): SourceText | undefined;
}

/** One version of a file. Everything is measured on `text`, so a BOM or CRLF changes no figure. */
export class SourceText {
  /** With no BOM, and LF for CRLF or a lone CR. */
  readonly text: string;
  private cachedLineStarts?: number[];
  private cachedRawLineStarts?: number[];

  /** `path` is absolute, with `/`. `raw` is the text as saved. */
  constructor(
    readonly path: string,
    readonly raw: string,
  ) {
    this.text = raw.slice(this.bomLength).replace(/\r\n?/g, "\n");
  }

  /** The first line's ending, which new text follows. */
  get eol(): string {
    const first = this.raw.indexOf("\n");
    if (first < 0) return this.raw.includes("\r") ? "\r" : "\n";
    return this.raw[first - 1] === "\r" ? "\r\n" : "\n";
  }

  get whole(): Span {
    return { start: 0, end: this.text.length };
  }

  slice({ start, end }: Span): string {
    return this.text.slice(start, end);
  }

  positionAt(offset: number): Position {
    const starts = this.lineStarts;
    const line = firstIndexWhere(starts.length, (index) => starts[index]! > offset) - 1;
    return { line, character: offset - starts[line]! };
  }

  /** From 1, as people count. */
  lineNumberAt(offset: number): number {
    return this.positionAt(offset).line + 1;
  }

  offsetAt({ line, character }: Position): number {
    const { start, end } = this.lineSpan(line);
    return Math.min(start + character, end);
  }

  /** A line without its newline. Lines past the last are empty, at the end of the text. */
  lineSpan(line: number): Span {
    const { lineStarts, text } = this;
    return { start: lineStarts[line] ?? text.length, end: (lineStarts[line + 1] ?? text.length + 1) - 1 };
  }

  /** The line that holds `offset`. */
  lineAround(offset: number): Span {
    return this.lineSpan(this.positionAt(offset).line);
  }

  /** As much of a span as is on its first line. */
  firstLineOf({ start, end }: Span): Span {
    return { start, end: Math.min(end, this.lineAround(start).end) };
  }

  /** The same edit in terms of `raw`: its offsets, and its line endings. */
  rawEdit({ start, end, text }: TextEdit): TextEdit {
    return { start: this.rawOffset(start), end: this.rawOffset(end), text: text.replaceAll("\n", this.eol) };
  }

  /** The file after `edits`, which must not overlap. What they leave alone stays as it was saved. */
  withEdits(edits: readonly TextEdit[]): SourceText {
    let raw = "";
    let copied = 0;
    for (const edit of edits.map((each) => this.rawEdit(each)).sort((a, b) => a.start - b.start || a.end - b.end)) {
      if (edit.start < copied) throw new Error(`Edits overlap in ${this.path}`);
      raw += this.raw.slice(copied, edit.start) + edit.text;
      copied = edit.end;
    }
    return new SourceText(this.path, raw + this.raw.slice(copied));
  }

  private rawOffset(offset: number): number {
    const { line, character } = this.positionAt(offset);
    this.cachedRawLineStarts ??= [
      this.bomLength,
      ...Array.from(this.raw.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length),
    ];
    return this.cachedRawLineStarts[line]! + character;
  }

  private get bomLength(): number {
    return this.raw.startsWith("\uFEFF") ? 1 : 0;
  }

  private get lineStarts(): number[] {
    return (this.cachedLineStarts ??= findLineStarts(this.text));
  }
}

/** Keeps what `derive` makes of each version of a file for as long as that version is in use. */
export function oncePerVersion<Value>(derive: (source: SourceText) => Value): (source: SourceText) => Value {
  return remembered(derive);
}

function findLineStarts(text: string): number[] {
  const starts = [0];
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) starts.push(at + 1);
  return starts;
}
