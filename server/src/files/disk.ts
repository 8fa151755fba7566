import { isUtf8 } from "node:buffer";
import type fs from "node:fs";
import { causeOf, orNothing } from "../errors";
import { canonicalPath, childPath } from "./paths";

export const MAX_FILE_BYTES = 16 * 1024 * 1024;

/** Node's own, or one in memory. */
export type FileSystem = typeof fs;

/** `other` is a pipe, a socket or a device. */
export type EntryKind = "file" | "folder" | "other";

export interface Entry {
  name: string;
  path: string;
  /** What it is or, for a link, leads to. */
  kind: EntryKind;
  isLink: boolean;
}

export type FileContent = { text: string; problem?: undefined } | { text?: undefined; problem: string };

export interface FolderContent {
  /** In name order. Broken links are left out. */
  entries: Entry[];
  /** Why a folder that exists cannot be listed. */
  problem?: string;
}

/** Saved files: as they are now, or as they were at a commit. */
export interface Disk {
  kindOf(path: string): EntryKind | undefined;
  /** Nothing for a path that does not exist. */
  realPath(path: string): string | undefined;
  list(folder: string): FolderContent;
  read(path: string): FileContent;
}

export function diskOf(files: FileSystem): Disk {
  const kindAt = (path: string): EntryKind | undefined =>
    orNothing(() => kindOf(files.statSync(path, { throwIfNoEntry: false })));
  return {
    kindOf: kindAt,
    realPath: (path) => orNothing(() => canonicalPath(files.realpathSync.native(path))),
    read: (path) => contentOnDisk(files, path),
    list(folder) {
      try {
        const entries = files.readdirSync(folder, { withFileTypes: true }).flatMap((entry): Entry[] => {
          const [path, isLink] = [childPath(folder, entry.name), entry.isSymbolicLink()];
          const kind = isLink ? kindAt(path) : kindOf(entry);
          return kind ? [{ name: entry.name, path, kind, isLink }] : [];
        });
        return { entries: inNameOrder(entries) };
      } catch (error) {
        return { entries: [], problem: kindAt(folder) === "folder" ? causeOf(error) : undefined };
      }
    },
  };
}

export function inNameOrder(entries: Entry[]): Entry[] {
  return entries.sort((a, b) => (a.name < b.name ? -1 : 1));
}

export function contentOnDisk(files: FileSystem, path: string): FileContent {
  try {
    // Opening a pipe would wait for ever, so look first.
    const stats = files.statSync(path);
    if (stats.isDirectory()) return { problem: "it is a folder" };
    if (!stats.isFile()) return { problem: "it is a pipe or a device, not a file" };
    return stats.size > MAX_FILE_BYTES ? TOO_LARGE : contentOfBytes(files.readFileSync(path));
  } catch (error) {
    return { problem: causeOf(error) };
  }
}

export function contentOfBytes(bytes: Buffer): FileContent {
  return isUtf8(bytes) ? contentOf(bytes.toString()) : NOT_TEXT;
}

export function contentOf(text: string): FileContent {
  if (text.length > MAX_FILE_BYTES) return TOO_LARGE;
  return text.includes("\0") ? NOT_TEXT : { text };
}

const TOO_LARGE = { problem: "it is larger than the limit of 16 MiB" };
const NOT_TEXT = { problem: "it is binary, or not saved as UTF-8" };

function kindOf(entry: fs.Stats | fs.Dirent | undefined): EntryKind | undefined {
  return entry && (entry.isFile() ? "file" : entry.isDirectory() ? "folder" : "other");
}
