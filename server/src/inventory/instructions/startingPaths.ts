import { isDeepStrictEqual } from "node:util";
import picomatch from "picomatch";
import { isFirstSight } from "../../../../shared/src/collections";
import { childPath, relative, resolve, selfAndAncestors } from "../../files/paths";
import { filesUnder, rootOf, SKIPPED_FOLDERS } from "../../project/search";
import type { Workspace } from "../../project/workspace";
import { globMatcher } from "../../text/globs";
import { perReader, type Reader } from "../readers/readers";

/** The files that exist where a reader looks for instructions when it starts, the outermost first. */
export const startingPaths = perReader((workspace, reader): string[] => {
  const { root, installed, runtime } = reader;
  if (installed) return [];
  const places = runtime.instructions.places(reader);
  const names = places.filter((place) => !/[/*]/.test(place));
  const paths = [
    ...runtime.instructions.userPlaces.flatMap((place) => {
      const { base, glob } = picomatch.scan(place);
      const start = reader.inHome(base);
      return start ? matching(workspace, start, glob || ".") : [];
    }),
    ...foldersAbove(workspace, reader).flatMap((folder) => names.flatMap((name) => matching(workspace, folder, name))),
    ...places.flatMap((place) => matching(workspace, root, place)),
    ...(runtime.instructions.named?.(reader) ?? []).flatMap((path) => (path && workspace.exists(path) ? path : [])),
  ];
  return [...new Set(paths)];
}, isDeepStrictEqual);

/** The folders above the root that it also reads, the outermost first. */
export function foldersAbove(workspace: Workspace, { root, runtime }: Reader): string[] {
  const { above } = runtime.instructions;
  const folders = above ? [...selfAndAncestors(root)] : [];
  const top =
    above === "repository" ? folders.findIndex((each) => workspace.exists(childPath(each, ".git"))) : Infinity;
  return folders.slice(1, top + 1).reverse();
}

function matching(workspace: Workspace, root: string, place: string): string[] {
  const { base, glob } = picomatch.scan(place);
  const folder = resolve(root, base);
  if (!glob) return workspace.exists(folder) ? [folder] : [];
  if (!workspace.exists(folder)) return [];
  const files =
    folder === rootOf(workspace, folder) ? filesUnder(workspace, folder) : filesBelow(workspace, folder, new Set());
  const matches = globMatcher(glob);
  return files.filter((path) => matches(relative(folder, path)));
}

/** A runtime knows nothing of `.gitignore` or our `exclude`. */
function filesBelow(workspace: Workspace, folder: string, seen: Set<string>): string[] {
  if (!isFirstSight(seen, workspace.realPath(folder))) return [];
  return workspace
    .entriesOf(folder)
    .flatMap(({ name, path, kind }) =>
      kind !== "folder" ? [path] : SKIPPED_FOLDERS.has(name) ? [] : filesBelow(workspace, path, seen),
    );
}
