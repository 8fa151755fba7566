import { posix } from "node:path";

// Paths inside the core have one spelling on every system, so Node's POSIX logic serves for what follows the root.
const ROOT = /^(?:[A-Za-z]:(?=\/|$)|\/\/[^/]+\/[^/]+)/;

/** A drive or a network share, which may be empty, and the rest. */
function split(typed: string): [root: string, rest: string] {
  const path = typed.replaceAll("\\", "/");
  const root = ROOT.exec(path)?.[0];
  return root ? [root.length === 2 ? root.toUpperCase() : root, path.slice(root.length) || "/"] : ["", path];
}

function joined(root: string, rest: string): string {
  return root.startsWith("//") && rest === "/" ? root : root + rest;
}

/** The one spelling of an absolute path inside the core: `/` separators, an upper-case drive, no trailing slash. */
export function canonicalPath(path: string): string {
  const [root, rest] = split(path);
  return joined(root, posix.normalize(rest).replace(/(?<=.)\/$/, ""));
}

/** `folder` is canonical. Each step may be typed with either separator, and may be absolute. */
export function resolve(folder: string, ...steps: string[]): string {
  return steps.reduce((from, step) => {
    const [[fromRoot, fromRest], [root, rest]] = [split(from), split(step)];
    return joined(root || fromRoot, posix.resolve(fromRest, rest));
  }, folder);
}

/** The way from a folder to a path. Where they are on different drives or shares, that is the path itself. */
export function relative(folder: string, path: string): string {
  const [[fromRoot, from], [toRoot, to]] = [split(folder), split(path)];
  return fromRoot.toLowerCase() === toRoot.toLowerCase() ? posix.relative(from, to) : path;
}

export function dirname(path: string): string {
  const [root, rest] = split(path);
  return joined(root, posix.dirname(rest));
}

export function isAbsolute(typed: string): boolean {
  return split(typed)[1].startsWith("/");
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
