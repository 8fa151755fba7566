import { linksOf } from "../../documents/markdown/links";
import { mentionsIn } from "../../documents/markdown/mentions";
import type { Section } from "../../documents/markdown/sections";
import type { SourceText, Span, TextEdit } from "../../text/sourceText";
import { dirname, relative, resolve } from "../../files/paths";
import type { FileWrite } from "../change";
import { pathsFor } from "./fileNames";
import { labelOf } from "./labels";
import type { Origin } from "./origin";
import { isBrief, sectionsIn, shapeOf, spanOfCut, type Cut } from "./cuts";
import { Relinker, type Moved } from "./relink";
import { pointerTo, provenanceOf, titleOf } from "./wording";

export interface Extraction {
  /** To the body. */
  edits: TextEdit[];
  /** One for each cut. */
  writes: FileWrite[];
}

/** Turns cuts into new files and the pointers to them. A file that an undone fix left behind is used again. */
export function extract(origin: Origin, cuts: readonly Cut[], isListed: boolean): Extraction {
  const { workspace } = origin;
  const choices = cuts.map((cut) => pathsFor(origin, cut, isListed));
  const tried = new Set<string>();
  const nextPath = (index: number): string => {
    for (;;) {
      const path = choices[index]!.next().value;
      if (!tried.has(path)) return (tried.add(path), path);
    }
  };
  // The files may link to each other, so whether one is the same as an old file depends on all the names.
  for (let paths = cuts.map((_, index) => nextPath(index)); ;) {
    const extraction = extractTo(origin, cuts, paths, isListed);
    const clashes = extraction.writes.map(
      ({ path, text }) => workspace.exists(path) && workspace.read(path)?.text !== text,
    );
    if (!clashes.includes(true)) return extraction;
    paths = paths.map((path, index) => (clashes[index] ? nextPath(index) : path));
  }
}

function extractTo(origin: Origin, cuts: readonly Cut[], paths: readonly string[], isListed: boolean): Extraction {
  const { source, outline } = origin;
  const moved = cuts.map((cut, index): Moved => {
    const repeated = shapeOf(outline, cut) === "run" ? [labelOf(origin, cut.section.title)] : [];
    return { ...spanOfCut(outline, cut), path: paths[index]!, headings: [titleOf(origin, cut), ...repeated] };
  });
  const relinker = new Relinker(origin, moved);
  const stillUsed = relinker.borrowedBy(source.path);
  const pointers = moved.map(({ start, end, path }, index): TextEdit => {
    const definitions = stillUsed.filter((definition) => relinker.fileOf(definition.start) === path);
    const paragraphs = [
      pointerTo(origin, cuts[index]!, path, isListed),
      ...definitions.map((span) => relinker.textOf(span, source.path)),
    ];
    return { start, end, text: setApart(source, { start, end }, paragraphs.join("\n\n")) };
  });
  return {
    edits: [...pointers, ...relinker.editsToRest()].sort((a, b) => a.start - b.start),
    writes: moved.map((each, index) => ({ path: each.path, text: newFile(origin, cuts[index]!, each, relinker) })),
  };
}

/** A section with its heading, as it reads in the file at `path`, and the edits that leave no trace of it. */
export function detach(origin: Origin, { span }: Section, path: string): { text: string; edits: TextEdit[] } {
  const { source } = origin;
  const moved = { start: span.start, end: span.start + source.slice(span).trimEnd().length, path, headings: [] };
  const relinker = new Relinker(origin, [moved]);
  const stillUsed = relinker.borrowedBy(source.path).map((each) => `${relinker.textOf(each, source.path)}\n\n`);
  return {
    text: [moved, ...relinker.borrowedBy(path)].map((each) => relinker.textOf(each, path)).join("\n\n"),
    edits: [{ ...span, text: stillUsed.join("") }, ...relinker.editsToRest()],
  };
}

function newFile(origin: Origin, cut: Cut, moved: Moved, relinker: Relinker): string {
  const { source, outline } = origin;
  const { path, headings } = moved;
  const [title, repeated] = headings;
  const levels = sectionsIn(outline, cut).map(({ level }) => level);
  const rise = Math.max(0, levels.reduce((a, b) => Math.min(a, b), repeated === undefined ? 6 : cut.section.level) - 2);
  const raised = outline.blocks
    .slice(cut.from, cut.to)
    .filter(({ kind }) => kind === "heading" && rise > 0)
    .map(({ node }) => ({ start: node.from, end: node.from + rise, text: "" }));
  const text = relinker.textOf(moved, path, raised);

  const borrowed = relinker.borrowedBy(path);
  const definitions = borrowed.map((span) => relinker.textOf(span, path));
  // At the end, a definition would lose to one with the same label, or vanish into a fence that never closes.
  const isShadowed = linksOf(source).definitions.some(
    (own) => relinker.fileOf(own.start) === path && borrowed.some(({ label }) => label === own.label),
  );
  const goFirst = isShadowed || source.text.slice(moved.end).trim() === "";
  const paragraphs = [
    `# ${title!}`,
    ...(goFirst ? definitions : []),
    provenanceOf(origin, cut, namesPaths(origin, moved)),
    ...(repeated === undefined ? [] : [`${"#".repeat(cut.section.level - rise)} ${repeated}`]),
    ...introductionOf(origin, cut),
    text,
    ...(goFirst ? [] : definitions),
  ];
  return `${paragraphs.join("\n\n")}\n`;
}

/** The sentence above the cut stays in the body, and is repeated if it is plain, so that the file reads well alone. */
function introductionOf({ source, outline, pins }: Origin, cut: Cut): string[] {
  const block = outline.blocks[cut.from - 1];
  const isIntroduced = block && ["details", "exhibit"].includes(shapeOf(outline, cut)) && isBrief(block);
  return isIntroduced && !pins.has(cut.from - 1) && !/[<[]/.test(source.slice(block)) ? [source.slice(block)] : [];
}

/** Whether the text names a file of the skill in backticks. Code is never rewritten, so the reader has to be told. */
function namesPaths({ workspace, source, folder }: Origin, { start, end }: Span): boolean {
  const base = dirname(source.path);
  const isMissed = (target: string): boolean => workspace.exists(resolve(base, target));
  const mentions = relative(base, folder) === "" ? [] : mentionsIn(source);
  return mentions.some(
    ({ isLink, span, target }) => !isLink && span.start >= start && span.end <= end && isMissed(target),
  );
}

/** With a blank line on each side that lacks one, so that it joins no neighbour. A `#` heading above needs none. */
function setApart(source: SourceText, { start, end }: Span, text: string): string {
  const lineAt = (offset: number): string => (offset < 0 ? "" : source.slice(source.lineAround(offset)).trim());
  const above = /^(?:#{1,6}(?:\s.*)?|---)?$/.test(lineAt(start - 1)) ? "" : "\n";
  return above + text + (end < source.text.length && lineAt(end + 1) ? "\n" : "");
}
