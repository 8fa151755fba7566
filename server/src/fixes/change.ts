import { distinctBy } from "../../../shared/src/collections";
import { SourceText, type TextEdit } from "../text/sourceText";

/** What a fix wants done. It is only data: `writes` go to disk first, then `edits` go to the source. */
export interface Change {
  /** The version of the file that the edits were made for. */
  source: SourceText;
  edits: TextEdit[];
  /** Every file that has to hold text for the edits to lose none, even one that seems to hold it already. */
  writes: FileWrite[];
  /** Files that go once the edits are made, if they still hold this text. All of it is in the source by then. */
  removes?: FileWrite[];
  /** The source's new path. */
  moveTo?: string;
  dropsBom?: boolean;
  /** What it does, in the imperative: `Move "Examples" to references/examples.md`. */
  title: string;
  /** Text that moves, and that the agent must still read on every use. */
  stillRead?: string;
  /** What the author still has to do or know. */
  notes: string[];
  /** A new file that the author has to look at. An editor opens it. */
  toReview?: string;
}

export interface FileWrite {
  path: string;
  /** The whole file, written with LF. It is saved with the line endings that it has, else with the source's. */
  text: string;
  /** The text that the file may hold now. Each line of it is in `text`, or in an earlier write. */
  replaces?: string;
}

/** Why a fix cannot be made safely. */
export interface HeldBack {
  heldBack: string;
}

/** The source as a change leaves it. */
export function editedSource({ source, edits, dropsBom }: Change): SourceText {
  const edited = source.withEdits(edits);
  return dropsBom ? new SourceText(edited.path, edited.raw.replace(/^\uFEFF/, "")) : edited;
}

/** Changes to one version of one file as one, or nothing if they touch the same text. */
export function combined(changes: readonly Change[], title: string): Change | undefined {
  const [first] = changes as [Change];
  const edits = changes.flatMap((each) => each.edits).sort((a, b) => a.start - b.start);
  const everyWrite = changes.flatMap((each) => each.writes);
  const writes = distinctBy(everyWrite, ({ path, text }) => `${path}\0${text}`);
  const overlaps = edits.some((edit, index) => index > 0 && edit.start < edits[index - 1]!.end);
  if (overlaps || new Set(writes.map(({ path }) => path)).size < writes.length) return undefined;
  return { ...first, title, edits, writes, notes: [...new Set(changes.flatMap(({ notes }) => notes))] };
}

export function isHeldBack(result: object): result is HeldBack {
  return "heldBack" in result;
}
