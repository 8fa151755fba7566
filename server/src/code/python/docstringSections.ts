import { indentOf, isBlank, leastIndent } from "../source/indentation";

export type DocstringStyle = "google" | "sphinx" | "numpy";

/** Lines of a docstring, counted from zero; `end` is exclusive. */
export interface LineRange {
  start: number;
  end: number;
}

export interface Section extends LineRange {
  /** In lower case, without its colon. In Sphinx style, the field: `param`, `returns`. */
  title: string;
  /** The first line below the title. A Sphinx field has no title line. */
  body: number;
}

export interface ParameterEntry extends LineRange {
  names: string[];
  /** Its own lines, less their common indentation. */
  text: string;
}

const PARAMETER_TITLE = /^(args|arguments|params|parameters)$/;
const PARAMETER_FIELD = /^(param|parameter|arg|argument|key|keyword)$/;

/** Every section of that style in a cleaned docstring, whatever its title. */
export function findSections(lines: string[], style: DocstringStyle, { heedsFences = true } = {}): Section[] {
  const sections: Section[] = [];
  let inFence = false;
  for (let start = 0; start < lines.length; start++) {
    if (heedsFences && lines[start]!.trimStart().startsWith("```")) inFence = !inFence;
    const section = inFence ? undefined : SECTION_AT[style](lines, start);
    if (!section) continue;
    while (section.end > section.body && isBlank(lines[section.end - 1]!)) section.end--;
    sections.push(section);
    start = section.end - 1;
  }
  return sections;
}

export function listsParameters({ title }: Section, style: DocstringStyle): boolean {
  return (style === "sphinx" ? PARAMETER_FIELD : PARAMETER_TITLE).test(title);
}

/** The entries of the sections that list parameters. */
export function parameterEntries(lines: string[], sections: Section[], style: DocstringStyle): ParameterEntry[] {
  return sections
    .filter((section) => listsParameters(section, style))
    .flatMap((section) => entryRanges(lines, section))
    .map((range) => {
      const [first = "", ...rest] = lines.slice(range.start, range.end);
      const margin = leastIndent(rest);
      const [, heading = "", inline = ""] = ENTRY[style].exec(first.trim()) ?? [];
      const names = style === "sphinx" ? heading.trim().split(/\s+/).slice(-1) : heading.split(",");
      const text = [inline, ...rest.map((line) => line.slice(margin))].join("\n").trim();
      return { ...range, names: names.map((name) => name.trim().replace(/^[*\\]+/, "")).filter(Boolean), text };
    });
}

/** The style that has the most of its usual sections in the docstring. */
export function detectStyle(text: string): DocstringStyle {
  const score = (style: DocstringStyle): number => SIGNS[style].filter((sign) => sign.test(text)).length;
  const best = (["sphinx", "numpy", "google"] as const).toSorted((a, b) => score(b) - score(a))[0]!;
  return score(best) > 0 ? best : "google";
}

const SIGNS: Record<DocstringStyle, RegExp[]> = {
  sphinx: [/^:param\s/m, /^:type\s/m, /^:return:/m, /^:rtype:/m],
  numpy: [/^Parameters\s+-{3}/m, /^Returns\s+-{3}/m, /^Yields\s+-{3}/m],
  google: [/^(Args|Arguments):/m, /^Returns:/m, /^Raises:/m],
};

/** The names of an entry, and the text that follows them on its first line. */
const ENTRY: Record<DocstringStyle, RegExp> = {
  google: /^([^\s:(]+)(?:[\s(][^:]*)?:(.*)$/,
  numpy: /^([^:]*)/,
  sphinx: /^:\w+\b([^:]*):(.*)$/,
};

const SECTION_AT: Record<DocstringStyle, (lines: string[], start: number) => Section | undefined> = {
  google(lines, start) {
    const title = /^(\w[\w -]*):(?:\s|$)/.exec(lines[start]!)?.[1];
    if (title === undefined) return undefined;
    const end = nextLine(lines, start, (line) => /^\S/.test(line));
    return { title: title.toLowerCase(), start, body: start + 1, end };
  },
  numpy(lines, start) {
    const isTitle = (index: number): boolean => /^\S/.test(lines[index]!) && /^-{3,}\s*$/.test(lines[index + 1] ?? "");
    if (!isTitle(start)) return undefined;
    const end = nextLine(lines, start + 1, (_line, index) => isTitle(index));
    return { title: lines[start]!.trim().toLowerCase(), start, body: start + 2, end };
  },
  sphinx(lines, start) {
    const title = /^:(\w+)\b[^:]*:(?!`)/.exec(lines[start]!)?.[1];
    if (title === undefined) return undefined;
    return { title, start, body: start, end: nextLine(lines, start, (line) => line.startsWith(":")) };
  },
};

function entryRanges(lines: string[], { start, body, end }: Section): LineRange[] {
  if (body === start) return [{ start, end }];
  const entries: LineRange[] = [];
  let margin = Infinity;
  for (let index = body; index < end; index++) {
    const line = lines[index]!;
    if (isBlank(line)) continue;
    margin = Math.min(margin, indentOf(line));
    if (indentOf(line) === margin) entries.push({ start: index, end: index + 1 });
    else entries.at(-1)!.end = index + 1;
  }
  return entries;
}

function nextLine(lines: string[], after: number, holds: (line: string, index: number) => boolean): number {
  let index = after + 1;
  while (index < lines.length && !holds(lines[index]!, index)) index++;
  return index;
}
