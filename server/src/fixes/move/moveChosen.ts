import { blockAt, type Section } from "../../documents/markdown/sections";
import { InputError } from "../../errors";
import type { Span } from "../../text/sourceText";
import type { Change } from "../change";
import { moveChange, requireMovable, type MoveOptions } from "./moveChange";
import type { Origin } from "./origin";
import { cutOf, sectionsIn, type Cut } from "./cuts";

/** The innermost section at an offset. The file's title starts none. */
export function sectionAt({ outline }: Origin, offset: number): Section | undefined {
  const next = blockAt(outline, offset);
  const section = outline.owners[(outline.blocks[next]?.start ?? Infinity) <= offset ? next : next - 1];
  return section && !section.isTop ? section : undefined;
}

/** Moves a section, with its subsections. The author chose it, so `keep_sections` has no say. */
export function moveSection(origin: Origin, section: Section, options: MoveOptions): Change {
  return moveBlocks(origin, section, section.first, section.end, options);
}

/** Moves every block that a selection touches, whole. A heading that it starts with stays. */
export function moveSelection(origin: Origin, selection: Span, options: MoveOptions): Change {
  const { source, outline } = origin;
  const { blocks, owners } = outline;
  const text = source.slice(selection);
  const [start, end] = [selection.end - text.trimStart().length, selection.start + text.trimEnd().length];
  if (start >= end || start < (blocks[0]?.start ?? Infinity)) throw new InputError("Select text of the body alone.");
  const [first, last] = [blockAt(outline, start), Math.min(blockAt(outline, end), blocks.length - 1)];
  const from = blocks[first]!.kind === "heading" ? first + 1 : first;
  return moveBlocks(origin, owners[first]!, from, last + 1, options);
}

function moveBlocks(origin: Origin, section: Section, from: number, to: number, options: MoveOptions): Change {
  requireMovable(origin, options);
  const change = moveChange(origin, [chosenCut(origin, section, from, to)], options);
  if (change.sizeLeft.tokens < origin.sizeOf(origin.source).tokens) return change;
  throw new InputError("It is shorter than a pointer to it.");
}

/** The cut of some blocks that the author chose. Throws `InputError` if they cannot leave the file. */
export function chosenCut({ outline, pins }: Origin, section: Section, from: number, to: number): Cut {
  const cut = cutOf(outline, section, from, to);
  if (!cut) throw new InputError("There is no text here, or it holds one half of a pair of HTML tags.");

  const pin = [...pins].find(([block]) => block >= cut.from && block < cut.to);
  if (pin) throw new InputError(`${pin[1]}. Select the text around that, and move the selection.`);
  const torn = sectionsIn(outline, cut).find(
    ({ first, end }) => (cutOf(outline, section, first, end)?.to ?? 0) > cut.to,
  );
  if (torn) throw new InputError(`The heading "${torn.title}" would leave some of its text behind. Select all of it.`);
  return cut;
}
