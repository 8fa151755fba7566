import type { Span } from "../text/sourceText";

/** What may be a relative path. Only the files can tell whether it is one. */
export interface PathName extends Span {
  /** As typed, without a final `/`. */
  name: string;
}

const STEP = "[\\p{L}\\p{N}_.][\\p{L}\\p{M}\\p{N}_.+@-]{0,99}";
/** Not the tail of an address, a placeholder or a pattern. */
const WORD = new RegExp(`(?<![\\p{L}\\p{M}\\p{N}_./\\\\:~$*>}\\]+-])${STEP}(?:/@?${STEP}){0,30}/?`, "gu");
const SPACED = /(?<=`)[\p{L}\p{N}_.][\p{L}\p{N}_./-]* [\p{L}\p{N}_./ -]{1,200}\.\w+(?=`)/gu;
const EXTENSION = /\.[a-z]\w*$/i;

/** In prose and in code, with no parse. A name with no `/` counts only in backticks or as a link's target. */
export function pathNamesIn(text: string): PathName[] {
  if (!/[/`(]/.test(text)) return [];
  return [...text.matchAll(WORD), ...text.matchAll(SPACED)].flatMap(({ 0: word, index: start }) => {
    if (!/[./]/.test(word)) return [];
    const name = word.replace(/[./]+$/, "");
    const isMarked = /`$|\]\($/.test(text.slice(Math.max(0, start - 2), start));
    const isPath = word.includes("/") || (isMarked && EXTENSION.test(name));
    return name && isPath ? { name, start, end: start + name.length } : [];
  });
}
