import { relative } from "../../files/paths";
import type { Origin } from "./origin";

const LONGEST_LABEL = 120;

/** The author's words, such as a heading's, made safe to repeat in a line of ours: they open no link, tag or code. */
export function labelOf({ substitution }: Origin, words: string): string {
  let label = (substitution ? words.replace(substitution, "") : words)
    .replace(/\p{Extended_Pictographic}|\p{Cf}|\uFE0F|\u20E3/gu, "")
    .replace(/\s+/g, " ")
    .replace(/^[ :]+|[ :.]+$| #+$/g, "");
  if (label.length > LONGEST_LABEL)
    label = `${[...label]
      .slice(0, LONGEST_LABEL / 2)
      .join("")
      .replace(/ \S*$/, "")}…`;
  if (label.split("`").length % 2 === 0 || label.includes("``")) label = label.replaceAll("`", "");
  return label.replace(/`[^`]*`|\\.|[<[\]\\]/g, (mark) => (mark.length > 1 ? mark : `\\${mark}`));
}

/** Without the numbering, which means nothing in a list of topics or a file's name. */
export function subjectOf(label: string): string {
  return label.replace(/^(?:(?:pattern|example|template)\s+\d+\s*[:.—–-]|\d+(?:\.\d+)*[.):]|\d+(?:\.\d+)+)\s+/i, "");
}

/** A path as a link's destination. */
export function linkTo(fromFolder: string, path: string): string {
  return relative(fromFolder, path).replace(/[\s()<>#?%"'\\]/g, (character) =>
    /[()']/.test(character) ? `%${character.charCodeAt(0).toString(16)}` : encodeURIComponent(character),
  );
}
