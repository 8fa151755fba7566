import { dirname, normalize } from "pathe";

/** The one spelling of an absolute path inside the core: `/` separators, an upper-case drive, no trailing slash. */
export function canonicalPath(path: string): string {
  return normalize(path).replace(/(?<=[^:/])\/$/, "");
}

/** True for `folder` itself too. */
export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(childPath(folder, ""));
}

export function childPath(folder: string, name: string): string {
  return folder.endsWith("/") ? folder + name : `${folder}/${name}`;
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** `/`, a drive, or a network share. */
export function isFileSystemRoot(path: string): boolean {
  return /^(?:\.|\/|[A-Z]:\/|\/\/[^/]+\/[^/]+)$/.test(path);
}

/** `start`, then each folder above it, up to `top` or the file system's root. */
export function* selfAndAncestors(start: string, top?: string): Generator<string> {
  for (let path = start; ; path = dirname(path)) {
    yield path;
    if (path === top || isFileSystemRoot(path)) return;
  }
}
