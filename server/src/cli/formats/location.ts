import type { Place } from "../../rules/rule";
import { shownPath } from "../project";

export interface Location {
  path: string;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

/** Lines and columns count from 1. */
export function locationOf({ source, span }: Place): Location {
  const [start, end] = [source.positionAt(span.start), source.positionAt(span.end)];
  return {
    path: shownPath(source.path),
    line: start.line + 1,
    column: start.character + 1,
    endLine: end.line + 1,
    endColumn: end.character + 1,
  };
}
