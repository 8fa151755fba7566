import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import type { Workspace } from "../workspace/workspace";
import type { Change, FileWrite } from "./change";

/** One file as it is saved before a change and after it. A new file has no `before`. */
export interface FileVersions {
  path: string;
  before?: string;
  after: string;
}

/** Every file that a change would alter, its source first. */
export function versionsOf(workspace: Workspace, change: Change): FileVersions[] {
  const { source, edits, writes } = change;
  const written = writes.flatMap((write) => {
    const before = workspace.read(write.path)?.raw;
    if (before !== undefined && !write.append) return [];
    return { path: write.path, before, after: (before ?? "") + savedText(workspace, change, write) };
  });
  if (edits.length === 0) return written;
  return [{ path: source.path, before: source.raw, after: source.withEdits(edits).raw }, ...written];
}

/** A write with its line endings: those of the file that it is added to, else those of the source. */
export function savedText(workspace: Workspace, { source }: Change, { path, text, append }: FileWrite): string {
  return text.replaceAll("\n", ((append && workspace.read(path)) || source).eol);
}

/** As `git apply` and `patch -p1` read it. */
export function unifiedDiff(files: readonly FileVersions[], nameOf: (path: string) => string): string {
  const patches = files.map(({ path, before, after }) => {
    const [old, now] = [before === undefined ? "/dev/null" : `a/${nameOf(path)}`, `b/${nameOf(path)}`];
    return createTwoFilesPatch(old, now, before ?? "", after, undefined, undefined, {
      context: 3,
      headerOptions: FILE_HEADERS_ONLY,
    });
  });
  return patches.join("");
}
