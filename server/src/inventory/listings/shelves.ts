import { isDeepStrictEqual } from "node:util";
import { cardOf, SYNTAXES, type Card } from "../../documents/card";
import { isRefusal, type ListingEntry, type Place, type Refusal, type Shelf } from "../../runtimes/runtime";
import { childPath, dirname, nameOf } from "../../files/paths";
import { SKIPPED_FOLDERS } from "../../project/search";
import { query, type Workspace } from "../../project/workspace";
import { perReader, readersOver, type Reader } from "../readers/readers";

/** A file in one of the folders where a reader looks for skills, commands or subagents. */
export interface Shelved {
  reader: Reader;
  shelf: Shelf;
  /** As the reader reaches it. */
  path: string;
  place: Place;
  /** The folder is the runtime's own, not one that it borrows. */
  isOwn: boolean;
  /** Why the reader's search passes it by. */
  misplaced?: Refusal;
}

/** What a reader makes of a file. With neither, the file is hidden from the model on purpose, or is not of that kind. */
export interface Verdict {
  entry?: ListingEntry;
  refusal?: Refusal;
}

/** Each reader that has the file on a shelf, whether its own path or a link puts it there. */
export function shelvedAs(workspace: Workspace, path: string): Shelved[] {
  if (!MAY_BE_SHELVED.test(path)) return [];
  return readersOver(workspace, dirname(path)).flatMap((reader) => {
    const files = shelvedFor(workspace, reader);
    return (files.size > 0 && files.get(workspace.realPath(path))) || [];
  });
}

/** By real path, so that a file behind several links counts once. No file is read. */
export const shelvedFor = perReader((workspace, reader): Map<string, Shelved> => {
  const files = new Map<string, Shelved>();
  for (const shelf of reader.runtime.listings.flatMap(({ shelves }) => shelves)) {
    for (const { folder, isOwn } of foldersOf(reader, shelf)) {
      for (const { path, ...place } of placesUnder(workspace, folder)) {
        const [found, real] = [shelf.finds(place, reader), workspace.realPath(path)];
        if (!found || (files.has(real) && (isRefusal(found) || !files.get(real)!.misplaced))) continue;
        files.set(real, { reader, shelf, path, place, isOwn, misplaced: isRefusal(found) ? found : undefined });
      }
    }
  }
  return files;
});

/** `real` is a key of `shelvedFor`. */
export const verdictOn = perReader((workspace, reader, real): Verdict => {
  const shelved = shelvedFor(workspace, reader).get(real);
  const card = shelved && cardAt(workspace, shelved.path);
  if (!shelved || !card) return {};
  const { shelf, place, path, misplaced } = shelved;
  const isReadable = SYNTAXES.indexOf(card.syntax) <= SYNTAXES.indexOf(shelf.tolerates);
  const said = misplaced ?? shelf.describe(isReadable ? card : { ...card, fields: {} }, reader, place);
  if (!isRefusal(said)) return { entry: said && { ...said, kind: shelf.kind, path, folder: place.folder } };
  // A README among the subagents is nobody's mistake.
  const looksMeant = /\/skill\.md$|\.toml$/i.test(path) || "description" in card.fields || "name" in card.fields;
  return looksMeant ? { refusal: said } : {};
}, isDeepStrictEqual);

const cardAt = query((workspace, path): Card | undefined => {
  const source = workspace.read(path);
  return source && { ...cardOf(source), hasBom: workspace.hasByteOrderMark(path) };
}, isDeepStrictEqual);

function foldersOf({ root, home, installed }: Reader, shelf: Shelf): { folder: string; isOwn: boolean }[] {
  if (installed) return (installed.places[shelf.kind] ?? []).map((folder) => ({ folder, isOwn: true }));
  const { folders, borrowed = [], userFolders = [...folders, ...borrowed] } = shelf;
  const under = (top: string, names: string[]): { folder: string; isOwn: boolean }[] =>
    names.map((name) => ({ folder: childPath(top, name), isOwn: !borrowed.includes(name) }));
  return [...(root === home ? [] : under(root, [...folders, ...borrowed])), ...(home ? under(home, userFolders) : [])];
}

const MAY_BE_SHELVED = /\.(?:md|toml)$/i;

/** A runtime knows nothing of `.gitignore` or our `exclude`, so this is not the workspace search. */
const placesUnder = query((workspace, top): (Place & { path: string })[] => {
  const kind = workspace.kindOf(top);
  if (kind !== "folder") {
    return kind ? [{ path: top, folder: dirname(top), steps: [nameOf(top)], isLink: false, isInSkill: false }] : [];
  }
  const seen = new Set([workspace.realPath(top)]);
  const below = (folder: string, above: string[], isInSkill: boolean): (Place & { path: string })[] => {
    const entries = workspace.entriesOf(folder);
    const isSkill = entries.some(({ name }) => name === "SKILL.md");
    return entries.flatMap(({ name, path, kind, isLink }) => {
      const steps = [...above, name];
      if (kind !== "folder") {
        const isWanted = isSkill || isInSkill ? name === "SKILL.md" : MAY_BE_SHELVED.test(name);
        return isWanted ? [{ path, folder: top, steps, isLink, isInSkill }] : [];
      }
      const isLoop = isLink && seen.size === seen.add(workspace.realPath(path)).size;
      return isLoop || SKIPPED_FOLDERS.has(name) ? [] : below(path, steps, isInSkill || isSkill);
    });
  };
  return below(top, [], false);
}, isDeepStrictEqual);
