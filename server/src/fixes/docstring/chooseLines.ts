import { quantity } from "../../../../shared/src/format";
import {
  findSections,
  listsParameters,
  parameterEntries,
  type DocstringStyle,
  type LineRange,
  type Section,
} from "../../code/python/docstringSections";
import { isBlank } from "../../code/source/indentation";

/** The index of a line to keep, or the text of a new one. */
export type KeptLine = number | string;

const STYLES: DocstringStyle[] = ["google", "numpy", "sphinx"];
const SENTENCE_END = /(?<!\be\.g|\bi\.e)[.!?。！？]["')\]]*\s*$/;

/** The lines of the short docstring, or why there can be none, as the end of a sentence about the docstring. */
export function chooseLines(lines: string[], pointer: string, maxLines: number): KeptLine[] | string {
  const parameters = findParameters(lines);
  if (parameters?.start === 0) return "has no summary to keep. Start it with a sentence that says what the tool does.";
  const header = parameters ? ["", ...indexes({ start: parameters.start, end: parameters.body })] : [];
  const room = maxLines - header.length - 2;
  const [first] = parameters?.entries ?? [];
  const roomForSummary = room - (first ? Math.min(briefOf(lines, first).length, Math.max(room - 1, 1)) : 0);
  if (roomForSummary < 1)
    return `cannot hold its summary, the pointer and a parameter in ${quantity(maxLines, "line")}.`;

  const paragraph = { start: 0, end: summaryEnd(lines, pointer, parameters?.start) };
  const summary =
    paragraph.end <= roomForSummary ? indexes(paragraph) : briefOf(lines, paragraph).slice(0, roomForSummary);
  return [...summary, "", pointer, ...header, ...fitEntries(lines, parameters?.entries ?? [], room - summary.length)];
}

/** Each parameter's first sentence comes before the rest of any. The first parameter is always there. */
function fitEntries(lines: string[], entries: LineRange[], room: number): number[] {
  const kept = entries.map((): number[] => []);
  const grow = (index: number, wanted: number[]): void => {
    const more = wanted.length - kept[index]!.length;
    if (more > room) return;
    room -= more;
    kept[index] = wanted;
  };
  entries.forEach((entry, index) => grow(index, briefOf(lines, entry).slice(0, index === 0 ? room : undefined)));
  entries.forEach((entry, index) => kept[index]!.length > 0 && grow(index, indexes(entry)));
  return kept.flat();
}

/** The lines up to the first that ends a sentence or a paragraph. */
function briefOf(lines: string[], range: LineRange): number[] {
  const all = indexes(range);
  const last = all.findIndex((index) => SENTENCE_END.test(lines[index]!) || isBlank(lines[index + 1] ?? ""));
  return last < 0 ? all : all.slice(0, last + 1);
}

function summaryEnd(lines: string[], pointer: string, parametersStart = lines.length): number {
  const end = lines.findIndex((line, index) => {
    const opensSection =
      /^(\w+( \w+)?:\s*$|:\w|Returns?:|Raises:|\s*```)/.test(line) || /^-{3,}\s*$/.test(lines[index + 1] ?? "");
    return index > 0 && (isBlank(line) || opensSection || index === parametersStart || line.trim() === pointer);
  });
  return end < 0 ? lines.length : end;
}

function findParameters(lines: string[]): (Section & { entries: LineRange[] }) | undefined {
  const found = STYLES.flatMap((style) => {
    const sections = findSections(lines, style)
      .filter((section) => listsParameters(section, style))
      .map((section) => (section.body === section.end ? withFlushEntries(lines, section) : section));
    const [first] = sections;
    // Sphinx has a field for each parameter. In the other styles, one title heads them all.
    const entries = parameterEntries(lines, style === "sphinx" ? sections : sections.slice(0, 1), style);
    return first ? [{ ...first, entries }] : [];
  });
  return found.sort((a, b) => a.start - b.start)[0];
}

/** Entries that are not indented below their title run to the end of the paragraph. */
function withFlushEntries(lines: string[], section: Section): Section {
  const first = lines.findIndex((line, index) => index >= section.body && !isBlank(line));
  if (first < 0 || /^\w+:\s*$/.test(lines[first]!) || !/^\W*\w.*[:-]/.test(lines[first]!)) return section;
  const end = lines.findIndex((line, index) => index > first && isBlank(line));
  return { ...section, end: end < 0 ? lines.length : end };
}

function indexes({ start, end }: LineRange): number[] {
  return Array.from({ length: end - start }, (_unused, index) => start + index);
}
