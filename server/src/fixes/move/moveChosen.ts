import { blockAt, type Section } from "../../documents/markdown/sections";
import type { Span } from "../../text/sourceText";
import { isHeldBack, type Change, type HeldBack } from "../change";
import { moveChange, obstacleTo, type MoveOptions } from "./moveChange";
import type { Origin } from "./origin";
import { cutOf, sectionsIn, type Cut } from "./cuts";

/** The innermost section at an offset. The file's title starts none. */
export function sectionAt({ outline }: Origin, offset: number): Section | undefined {
  const next = blockAt(outline, offset);
  const section = outline.owners[(outline.blocks[next]?.start ?? Infinity) <= offset ? next : next - 1];
  return section && !section.isTop ? section : undefined;
}

/** Moves the section at an offset, with its subsections. The author chose it, so `keep_sections` has no say. */
export function moveSection(origin: Origin, offset: number, options: MoveOptions = {}): Change | HeldBack {
  const section = sectionAt(origin, offset);
  if (!section) return { heldBack: "There is no section here. Select the text to move." };
  return moveBlocks(origin, section, section.first, section.end, options);
}

/** Moves every block that a selection touches, whole. A heading that it starts with stays. */
export function moveSelection(origin: Origin, selection: Span, options: MoveOptions = {}): Change | HeldBack {
  const { source, outline } = origin;
  const { blocks, owners } = outline;
  const text = source.slice(selection);
  const [start, end] = [selection.end - text.trimStart().length, selection.start + text.trimEnd().length];
  if (start >= end || start < (blocks[0]?.start ?? Infinity)) return { heldBack: "Select text of the body alone." };
  const [first, last] = [blockAt(outline, start), Math.min(blockAt(outline, end), blocks.length - 1)];
  const from = blocks[first]!.kind === "heading" ? first + 1 : first;
  return moveBlocks(origin, owners[first]!, from, last + 1, options);
}

function moveBlocks(
  origin: Origin,
  section: Section,
  from: number,
  to: number,
  options: MoveOptions,
): Change | HeldBack {
  const cut = obstacleTo(origin, options) ?? chosenCut(origin, section, from, to);
  if (isHeldBack(cut)) return cut;
  const change = moveChange(origin, [cut], options);
  if (isHeldBack(change) || change.sizeLeft.tokens < origin.sizeOf(origin.source).tokens) return change;
  return { heldBack: "It is shorter than a pointer to it." };
}

/** The cut of some blocks that the author chose, or why they cannot leave the file. */
export function chosenCut({ outline, pins }: Origin, section: Section, from: number, to: number): Cut | HeldBack {
  const cut = cutOf(outline, section, from, to);
  if (!cut) return { heldBack: "There is no text here, or it holds one half of a pair of HTML tags." };

  const pin = [...pins].find(([block]) => block >= cut.from && block < cut.to);
  if (pin) return { heldBack: `${pin[1]}. Select the text around that, and move the selection.` };
  const torn = sectionsIn(outline, cut).find(
    ({ first, end }) => (cutOf(outline, section, first, end)?.to ?? 0) > cut.to,
  );
  if (torn) return { heldBack: `The heading "${torn.title}" would leave some of its text behind. Select all of it.` };
  return cut;
}
