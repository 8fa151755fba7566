import { relative } from "../../api/files";
import type { Place } from "../../api/findings";
import { repositoryOver } from "../../api/project";
import { cwd, shownPath, type Project } from "../project";

export interface Location {
  path: string;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

/** Lines and columns count from 1. */
export function locationOf({ source, span }: Place, show = shownPath): Location {
  const [start, end] = [source.positionAt(span.start), source.positionAt(span.end)];
  return {
    path: show(source.path),
    line: start.line + 1,
    column: start.character + 1,
    endLine: end.line + 1,
    endColumn: end.character + 1,
  };
}

/** GitHub finds a file by its path from the repository's root, wherever the command ran. */
export function pathInRepository({ workspace }: Project): (path: string) => string {
  const top = repositoryOver(workspace, cwd()) ?? cwd();
  return (path) => relative(top, path) || ".";
}
