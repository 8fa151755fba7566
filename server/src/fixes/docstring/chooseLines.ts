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
import { orderIn } from "../../documents/orders";
import { guardLines, SENTENCE_END } from "./guards";

/** The index of a line to keep, or the text of a new one. */
export type KeptLine = number | string;

const STYLES: DocstringStyle[] = ["google", "numpy", "sphinx"];

/** The lines of the short docstring, or why there can be none, as the end of a sentence about the docstring. */
export function chooseLines(lines: string[], pointer: string, maxLines: number): KeptLine[] | string {
  const parameters = findParameters(lines);
  if (parameters?.start === 0) return "has no summary to keep. Start it with a sentence that says what the tool does.";
  const header = parameters ? ["", ...indexes({ start: parameters.start, end: parameters.body })] : [];
  const entries = parameters?.entries ?? [];
  const isInEntry = (line: number): boolean => entries.some(({ start, end }) => start <= line && line < end);
  const guards = guardLines(lines).filter((line) => !isInEntry(line) && lines[line]!.trim() !== pointer);
  // Of a parameter, "must" describes its value, as in a table.
  const guarded = entries.map((entry) =>
    orderIn(lines.slice(entry.start, entry.end).join(" "), "table") ? indexes(entry) : [],
  );
  const room = maxLines - header.length - 2 - guards.length - guarded.flat().length;
  const [first] = guarded[0]?.length ? [] : entries;
  const roomForSummary = room - (first ? Math.min(briefOf(lines, first).length, Math.max(room - 1, 1)) : 0);
  const paragraph = { start: 0, end: summaryEnd(lines, pointer, parameters?.start) };
  const unguarded = (some: number[]): number[] => some.filter((line) => !guards.includes(line));
  const whole = unguarded(indexes(paragraph));
  if (roomForSummary < Math.min(1, whole.length)) {
    const held = guards.length + guarded.flat().length;
    const what = held > 0 ? `${quantity(held, "line")} of rules and warnings, which have to stay,` : "the pointer";
    return `cannot hold its summary, ${what} and a parameter in ${quantity(maxLines, "line")}.`;
  }

  const summary =
    whole.length <= roomForSummary ? whole : unguarded(briefOf(lines, paragraph)).slice(0, roomForSummary);
  const prose = [...summary, ...guards].sort((a, b) => a - b);
  return [...prose, "", pointer, ...header, ...fitEntries(lines, entries, guarded, room - summary.length)];
}

/** Each parameter's first sentence comes before the rest of any. The first is always there, and so is what `guarded` has. */
function fitEntries(lines: string[], entries: LineRange[], guarded: number[][], room: number): number[] {
  const kept = [...guarded];
  const grow = (index: number, wanted: number[]): void => {
    const more = wanted.length - kept[index]!.length;
    if (more > room || more < 0) return;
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
