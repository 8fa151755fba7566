import type { SourceText, TextEdit } from "../text/sourceText";

/** What a fix wants done. It is only data: `writes` go to disk first, then `edits` go to the source. */
export interface Change {
  /** The version of the file that the edits were made for. */
  source: SourceText;
  edits: TextEdit[];
  writes: FileWrite[];
  /** What it does, in the imperative: `Move "Examples" to references/examples.md`. */
  title: string;
  /** Tokens no longer loaded with the source. Zero for a fix that is not about size, negative where it adds some. */
  savedTokens: number;
  /** What the author still has to do or know. */
  notes: string[];
}

export interface FileWrite {
  path: string;
  /** Written with LF; the source's line endings are applied on the way to disk. */
  text: string;
  /** Add to the end of an existing file. Otherwise the file must not exist yet. */
  append?: boolean;
}

/** A fix that cannot be made safely. */
export interface HeldBack {
  heldBack: string;
}

export type FixResult = Change | HeldBack;

export function isHeldBack(result: FixResult): result is HeldBack {
  return "heldBack" in result;
}
