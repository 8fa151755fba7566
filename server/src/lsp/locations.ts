import type { CodeLens, Range } from "vscode-languageserver";
import { URI } from "vscode-uri";
import { canonicalPath, type SourceText, type Span } from "../api/files";
import { asText } from "./plainText";

/** Nothing for a document that is not a file, such as an untitled one or a side of a diff. */
export function pathOf(uri: string): string | undefined {
  const parsed = URI.parse(uri);
  return parsed.scheme === "file" ? canonicalPath(parsed.fsPath) : undefined;
}

export function uriOf(path: string): string {
  return URI.file(path).toString();
}

export function rangeOf(source: SourceText, { start, end }: Span): Range {
  return { start: source.positionAt(start), end: source.positionAt(end) };
}

/** A lens that only tells. */
export function lensAt(source: SourceText, start: number, title: string): CodeLens {
  return { range: rangeOf(source, { start, end: start }), command: { title: asText(title), command: "" } };
}

export function spanOf(source: SourceText, { start, end }: Range): Span {
  return { start: source.offsetAt(start), end: source.offsetAt(end) };
}

export function holds({ start, end }: Span, offset: number): boolean {
  return start <= offset && offset <= end;
}
