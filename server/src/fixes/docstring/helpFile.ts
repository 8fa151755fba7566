import { diffArrays } from "diff";
import { distance } from "fastest-levenshtein";
import type { SourceReader } from "../../text/sourceText";
import { childPath, dirname } from "../../files/paths";
import type { FileWrite } from "../change";

export interface Help {
  path: string;
  name: string;
  docstring: string;
  /** The line that a shortened docstring has. */
  pointer: string;
}

export interface Files extends SourceReader {
  exists(path: string): boolean;
}

/**
 * The writes that leave one current text in a tool's help file. Where that drops a line, the first of two writes keeps
 * the file as it was, in a folder that is not served. Nothing if the file exists and is not text.
 */
export function helpFileWrites(help: Help, files: Files): FileWrite[] | undefined {
  const { path, name, pointer } = help;
  const typed = help.docstring.replaceAll("\r\n", "\n");
  const docstring = typed.replace(`\n\n${pointer}\n\n`, "\n\n").replace(`\n\n${pointer}`, "");
  const whole = `# ${name}\n\n${docstring}\n`;
  const present = files.read(path)?.text;
  if (present === undefined) return files.exists(path) ? undefined : [{ path, text: whole }];
  if (present.includes(docstring)) return [{ path, text: present }];

  // A docstring with the pointer was shortened before, so the file holds detail that it lacks.
  const text =
    docstring !== typed ? merged(present, whole) : isVersionOf(present, whole) ? whole : appended(present, docstring);
  const write = { path, text, replaces: present };
  return shareKept(present, text) < 1 ? [{ path: earlierPath(help, present, files), text: present }, write] : [write];
}

function isVersionOf(present: string, whole: string): boolean {
  return shareKept(present, whole) > 0.5;
}

/** Of the lines that are not blank. */
function shareKept(before: string, after: string): number {
  const kept = new Set(after.split("\n"));
  const lines = before.split("\n").filter((line) => line.trim());
  return lines.length === 0 ? 1 : lines.filter((line) => kept.has(line)).length / lines.length;
}

function appended(present: string, docstring: string): string {
  return `${present}${present.endsWith("\n") ? "\n" : "\n\n"}${docstring}\n`;
}

/** The lines of both in order, less each old one that a new one rewords. */
function merged(present: string, current: string): string {
  const hunks = diffArrays(present.split("\n"), current.split("\n"));
  const fresh = hunks.flatMap(({ added, value }) => (added ? value : [])).filter((line) => line.trim());
  const currentLines = new Set(current.split("\n"));
  const isOutdated = (old: string): boolean =>
    old.trim() !== "" &&
    (currentLines.has(old) || fresh.some((line) => distance(old, line) <= Math.max(old.length, line.length) / 3));
  return hunks
    .flatMap(({ removed, value }) => (removed ? value.filter((line) => !isOutdated(line)) : value))
    .join("\n");
}

function earlierPath({ path, name }: Help, text: string, files: Files): string {
  for (let number = 1; ; number++) {
    const earlier = childPath(dirname(path), `earlier/${name}.${number}.md`);
    if (!files.exists(earlier) || files.read(earlier)?.text === text) return earlier;
  }
}
