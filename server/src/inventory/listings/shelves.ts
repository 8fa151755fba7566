import { isDeepStrictEqual } from "node:util";
import { SYNTAXES, type Card } from "../../documents/card";
import { isRefusal, type ListingEntry, type Place, type Refusal, type Shelf } from "../../runtimes/runtime";
import { childPath, dirname } from "../../files/paths";
import type { Workspace } from "../../project/workspace";
import { cardAt, MAY_BE_SHELVED, placesUnder } from "../readers/cards";
import { perReader, pluginReadersOf, readersOver, type Reader } from "../readers/readers";

/** A file in one of the folders where a reader looks for skills, commands or subagents. */
export interface Shelved {
  /** For a file of a plugin that the user has enabled, that plugin's. */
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
    return (files.size > 0 && files.get(workspace.realPathByListing(path))) || [];
  });
}

/** By real path, so that a file behind several links counts once. No file is read. */
export const shelvedFor: (workspace: Workspace, reader: Reader) => Map<string, Shelved> = perReader(
  (workspace, reader): Map<string, Shelved> => {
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
    const ofPlugins = pluginReadersOf(workspace, reader).flatMap((plugin) => [...shelvedFor(workspace, plugin)]);
    return new Map([...files, ...ofPlugins.filter(([real]) => !files.has(real))]);
  },
);

/** `real` is a key of `shelvedFor`. */
export const verdictOn = perReader((workspace, reader, real): Verdict => {
  const shelved = shelvedFor(workspace, reader).get(real);
  const card = shelved && cardAt(workspace, shelved.path);
  if (!shelved || !card) return {};
  const { shelf, place, path, misplaced } = shelved;
  const isReadable = SYNTAXES.indexOf(card.syntax) <= SYNTAXES.indexOf(shelf.tolerates);
  const asRead: Card = isReadable ? card : { ...card, fields: {}, isUnreadable: true };
  const said = misplaced ?? shelf.describe(asRead, shelved.reader, place);
  if (said && !isRefusal(said) && reader.runtime.hiding?.isHidden(shelf.kind, said.name, shelved.reader)) return {};
  if (!isRefusal(said)) return { entry: said && { ...said, kind: shelf.kind, path, folder: place.folder } };
  // A README among the subagents is nobody's mistake.
  const looksMeant = /\/skill\.md$|\.toml$/i.test(path) || "description" in card.fields || "name" in card.fields;
  return looksMeant ? { refusal: said } : {};
}, isDeepStrictEqual);

type ShelfFolder = { folder: string; isOwn: boolean };

/** Of two files with one name, the one in the earlier folder is listed. */
function foldersOf(reader: Reader, shelf: Shelf): ShelfFolder[] {
  const { root, home, installed } = reader;
  if (installed) return (installed.places[shelf.kind] ?? []).map((folder) => ({ folder, isOwn: true }));
  const { folders, borrowed = [], userFolders = [...folders, ...borrowed] } = shelf;
  const placed = (names: string[], pathOf: (name: string) => string | undefined): ShelfFolder[] =>
    names.flatMap((name) => {
      const folder = pathOf(name);
      return folder ? { folder, isOwn: !borrowed.includes(name) } : [];
    });
  const projects = root === home ? [] : placed([...folders, ...borrowed], (name) => childPath(root, name));
  const users = placed(userFolders, (name) => reader.inHome(name));
  return [
    ...(shelf.prefersUsers ? [...users, ...projects] : [...projects, ...users]),
    ...placed(shelf.named?.(reader) ?? [], String),
  ];
}
