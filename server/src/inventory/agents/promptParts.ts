import type { Item } from "../item";

const HEADING = /^[ \t]*(?:#{1,6} +\S|\*\*[^*\n]+\*\*:?[ \t]*$)/gm;
const PARAGRAPH = /(?<=\n[ \t]*\n)[ \t]*\S/g;
const LONGEST_LABEL = 40;

/** A prompt in code by its headings or, with fewer than two, by its paragraphs. Each is named by its first words. */
export function promptParts({ size: { text, tokenizer } }: Item): [label: string, tokens: number][] {
  const startsOf = (pattern: RegExp): number[] => Array.from(text.matchAll(pattern), ({ index }) => index);
  const headings = startsOf(HEADING);
  const starts = [0, ...(headings.length > 1 ? headings : startsOf(PARAGRAPH))];
  return starts
    .map((start, index) => text.slice(start, starts[index + 1]))
    .filter((part) => part.trim())
    .map((part) => {
      const [line] = part.trim().split("\n", 1);
      const words = [...line!.replace(/^#+ |\*\*/g, "")];
      const label = words.length > LONGEST_LABEL ? `${words.slice(0, LONGEST_LABEL).join("")}…` : words.join("");
      return [label, tokenizer.count(part)];
    });
}
