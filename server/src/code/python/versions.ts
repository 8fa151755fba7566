import type { SourceReader, SourceText } from "../../text/sourceText";
import { childPath } from "../../files/paths";
import { foldersAbove } from "../source/modules";

const LOCK_FILES = ["uv.lock", "poetry.lock", "pdm.lock", "pylock.toml"];
const REQUIREMENT_FILES = ["requirements.txt", "pyproject.toml", "Pipfile", "setup.cfg", "setup.py"];
const CLAUSE = /(===?|~=|<=?|>=?|!=|\^|~)?\s*(\d+(?:\.\d+)*)(\.\*)?/g;

type Version = number[];

/** Whether installing the project around a file gives that release of a package or a later one, if it lists the package. */
export function reaches(name: string, release: string, source: SourceText, reader: SourceReader): boolean | undefined {
  const specifier = specifierOf(name.replaceAll("-", "[-_.]"), source, reader);
  if (specifier === undefined) return undefined;
  const wanted = versionOf(release);
  return [...specifier.matchAll(CLAUSE)].every(([, operator = "==", written, wildcard]) => {
    const version = versionOf(written!);
    if (operator === "<") return compare(version, wanted) > 0;
    if (operator.startsWith(">") || operator === "!=") return true;
    // These leave the last numbers free.
    const fixed = { "~=": version.length - 1, "^": 1, "~": 2 }[operator] ?? (wildcard ? version.length : Infinity);
    return compare(version.slice(0, fixed), wanted.slice(0, fixed)) >= 0;
  });
}

/** From a script's own header, else from the nearest folder that lists the package: its lock file, else its requirements. */
function specifierOf(name: string, source: SourceText, reader: SourceReader): string | undefined {
  const header = /^# \/\/\/ script\n(?:#.*\n)+/m.exec(source.text)?.[0].replace(/^#/gm, "");
  const own = requirementIn(header ?? "", name);
  if (own !== undefined) return own;
  const locked = new RegExp(`^name *= *"${name}"\\s+version *= *"([^"]+)"`, "im");
  for (const folder of foldersAbove(source.path)) {
    const textOf = (files: string[]): string =>
      files.map((file) => reader.read(childPath(folder, file))?.text).join("\n");
    const found = locked.exec(textOf(LOCK_FILES))?.[1] ?? requirementIn(textOf(REQUIREMENT_FILES), name);
    if (found !== undefined) return found;
  }
  return undefined;
}

/** Empty where the package is listed with no version. */
function requirementIn(text: string, name: string): string | undefined {
  const inTable = `^${name} *= *(?:\\{.*?version *= *)?["']([^"']*)`;
  const inList = `(?:^|["'])[ \\t]*${name}(?![\\w.-])(?:\\[.*?\\])? *\\(?([<>=~!][^"';#\\n\\\\]*)?`;
  const found = [...text.replace(/#.*/g, "").matchAll(new RegExp(`${inTable}|${inList}`, "gim"))];
  const specifiers = found.map((match) => match[1] ?? match[2] ?? "");
  return specifiers.find(Boolean) ?? specifiers[0];
}

function versionOf(text: string): Version {
  return text.split(".").map(Number);
}

function compare(a: Version, b: Version): number {
  const differences = Array.from({ length: Math.max(a.length, b.length) }, (_, at) => (a[at] ?? 0) - (b[at] ?? 0));
  return differences.find((difference) => difference !== 0) ?? 0;
}
