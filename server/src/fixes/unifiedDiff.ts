import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import type { Workspace } from "../project/workspace";
import type { SourceText } from "../text/sourceText";
import { editedSource, type Change, type FileWrite } from "./change";

/** One file as it is saved before a change and after it. A new file has no `before`, and one that moves no `after`. */
export interface FileVersions {
  path: string;
  before?: string;
  after?: string;
}

/** Every file that a change would alter, its source first. */
export function versionsOf(workspace: Workspace, change: Change): FileVersions[] {
  const { source, writes, removes = [], moveTo } = change;
  const written: FileVersions[] = writes.flatMap((write) => {
    const present = workspace.read(write.path);
    if (present?.text === write.text) return [];
    return { path: write.path, before: present?.raw, after: savedText(write, source, present) };
  });
  for (const { path, text } of removes) {
    if (workspace.read(path)?.text === text) written.push({ path, before: workspace.read(path)!.raw });
  }
  const [own, after] = [{ path: source.path, before: source.raw }, editedSource(change).raw];
  if (moveTo) return [own, { path: moveTo, after }, ...written];
  return after === source.raw ? written : [{ ...own, after }, ...written];
}

/** A write with the BOM and line endings of the file that it replaces, else with the source's line endings. */
export function savedText({ text }: FileWrite, source: SourceText, replaced?: SourceText): string {
  return (replaced?.raw.startsWith("\uFEFF") ? "\uFEFF" : "") + text.replaceAll("\n", (replaced ?? source).eol);
}

/** As `git apply` and `patch -p1` read it. */
export function unifiedDiff(files: readonly FileVersions[], nameOf: (path: string) => string): string {
  const patches = files.map(({ path, before, after }) => {
    const old = before === undefined ? "/dev/null" : `a/${nameOf(path)}`;
    const now = after === undefined ? "/dev/null" : `b/${nameOf(path)}`;
    return createTwoFilesPatch(old, now, before ?? "", after ?? "", undefined, undefined, {
      context: 3,
      headerOptions: FILE_HEADERS_ONLY,
    });
  });
  return patches.join("");
}
