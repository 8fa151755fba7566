import type fs from "node:fs";
import { causeOf } from "../errors";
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

export function kindOnDisk(disk: FileSystem, path: string): EntryKind | undefined {
  return orNothing(() => kindOf(disk.statSync(path, { throwIfNoEntry: false })));
}

export function realPathOnDisk(disk: FileSystem, path: string): string | undefined {
  return orNothing(() => canonicalPath(disk.realpathSync.native(path)));
}

/** In name order. Broken links are left out, and a folder that cannot be read is empty. */
export function entriesOnDisk(disk: FileSystem, folder: string): Entry[] {
  const entries: Entry[] = [];
  for (const entry of orNothing(() => disk.readdirSync(folder, { withFileTypes: true })) ?? []) {
    const [path, isLink] = [childPath(folder, entry.name), entry.isSymbolicLink()];
    const kind = isLink ? kindOnDisk(disk, path) : kindOf(entry);
    if (kind) entries.push({ name: entry.name, path, kind, isLink });
  }
  return entries.sort((a, b) => (a.name < b.name ? -1 : 1));
}

export function contentOnDisk(disk: FileSystem, path: string): FileContent {
  try {
    // Opening a pipe would wait for ever, so look first.
    const stats = disk.statSync(path);
    if (stats.isDirectory()) return { problem: "it is a folder" };
    if (!stats.isFile()) return { problem: "it is a pipe or a device, not a file" };
    return stats.size > MAX_FILE_BYTES ? TOO_LARGE : contentOf(disk.readFileSync(path, "utf8"));
  } catch (error) {
    return { problem: causeOf(error) };
  }
}

export function contentOf(text: string): FileContent {
  if (text.length > MAX_FILE_BYTES) return TOO_LARGE;
  return text.includes("\0") ? { problem: "it is binary, or not saved as UTF-8" } : { text };
}

const TOO_LARGE = { problem: "it is larger than the limit of 16 MiB" };

function kindOf(entry: fs.Stats | fs.Dirent | undefined): EntryKind | undefined {
  return entry && (entry.isFile() ? "file" : entry.isDirectory() ? "folder" : "other");
}

function orNothing<T>(attempt: () => T): T | undefined {
  try {
    return attempt();
  } catch {
    return undefined;
  }
}
