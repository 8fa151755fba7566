import fs from "node:fs";
import { getOrMake } from "../../../shared/src/collections";
import { contentOfBytes, diskOf, inNameOrder, type Disk, type Entry, type EntryKind } from "./disk";
import { childPath, dirname, isFileSystemRoot, nameOf, resolve, selfAndAncestors } from "./paths";

/** What git stored for a path that has changed since. */
export interface Stored {
  isLink: boolean;
  bytes(): Buffer;
}

const MOST_LINKS = 40;

/** The disk, but with each of `stored` as it was. Null stands for a file or folder that did not exist. */
export function diskBefore(stored: Map<string, Stored | null>): Disk {
  const now = diskOf(fs);
  /** For each folder above a change, the names in it that lead to one. */
  const changedNames = new Map<string, Set<string>>();
  for (const path of [...stored.keys()].flatMap((each) => [...selfAndAncestors(each)].slice(0, -1))) {
    getOrMake(changedNames, dirname(path), () => new Set()).add(nameOf(path));
  }
  const isChanged = (path: string): boolean => stored.has(path) || changedNames.has(path);

  const linkTarget = (path: string): string | undefined => {
    const then = stored.get(path);
    if (isChanged(path)) return then?.isLink ? then.bytes().toString() : undefined;
    return now.kindOf(dirname(path)) === "folder" && fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()
      ? fs.readlinkSync(path)
      : undefined;
  };
  const resolved = new Map<string, string>();
  const real = (path: string, links = 0): string => {
    if (isFileSystemRoot(path) || links > MOST_LINKS) return path;
    if (resolved.has(path)) return resolved.get(path)!;
    const plain = childPath(real(dirname(path), links), nameOf(path));
    const target = linkTarget(plain);
    resolved.set(path, target === undefined ? plain : real(resolve(dirname(plain), target), links + 1));
    return resolved.get(path)!;
  };
  const namesIn = (folder: string): string[] => {
    const kept = stored.has(folder) ? [] : now.list(folder).entries.map(({ name }) => name);
    return [...new Set([...kept, ...(changedNames.get(folder) ?? [])])];
  };
  /** Git stores no empty folder, so one that holds only new files is new too. */
  const kindOfReal = (path: string): EntryKind | undefined => {
    if (stored.get(path)) return "file";
    if (!isChanged(path))
      return [...selfAndAncestors(path)].some((each) => stored.has(each)) ? undefined : now.kindOf(path);
    return namesIn(path).some((name) => kindOfReal(childPath(path, name))) ? "folder" : undefined;
  };

  return {
    kindOf: (path) => kindOfReal(real(path)),
    realPath: (path) => (kindOfReal(real(path)) ? real(path) : undefined),
    list(folder) {
      const entries = namesIn(real(folder)).flatMap((name): Entry[] => {
        const path = childPath(folder, name);
        const kind = kindOfReal(real(path));
        return kind ? [{ name, path, kind, isLink: real(path) !== childPath(real(folder), name) }] : [];
      });
      return { entries: inNameOrder(entries), problem: now.list(real(folder)).problem };
    },
    read(path) {
      const then = stored.get(real(path));
      if (then) return contentOfBytes(then.bytes());
      return kindOfReal(real(path)) ? now.read(real(path)) : { problem: "no such file or folder" };
    },
  };
}
