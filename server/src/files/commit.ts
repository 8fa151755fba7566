import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { causeOf, InputError } from "../errors";
import { contentOfBytes, diskOf, inNameOrder, MAX_FILE_BYTES, type Disk, type Entry, type EntryKind } from "./disk";
import { childPath, dirname, isFileSystemRoot, nameOf, resolve, selfAndAncestors } from "./paths";

/** A repository's files as they were at one commit. */
export interface Commit {
  disk: Disk;
  /** From a file's path now to its path then. */
  renames: Map<string, string>;
}

/** What Git stored for a path that has changed since. Null where it did not exist. */
type Stored = { isLink: boolean; object: string } | null;

const MOST_LINKS = 40;

/**
 * Only what has changed since is read from Git, and nothing is written. Ignored files and our own configuration are
 * as they are now, so that both sides are measured alike.
 */
export function readCommit(folder: string, ref: string, keptNames: readonly string[]): Commit {
  const top = resolve(folder, gitText(folder, ["rev-parse", "--show-cdup"]) ?? refuseFolder(folder));
  const commit =
    gitText(top, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`]) ?? refuseRef(top, ref);
  const [stored, renames] = [new Map<string, Stored>(), new Map<string, string>()];
  const fieldsOf = (...args: string[]): string[] => git(top, args).toString().split("\0").slice(0, -1);
  for (const path of fieldsOf("ls-files", "-z", "--others", "--exclude-standard")) stored.set(resolve(top, path), null);
  const fields = fieldsOf("diff-index", "-z", "--find-renames", "--ignore-submodules", commit, "--").reverse();
  while (fields.length > 0) {
    const [mode, , object, , status] = fields.pop()!.slice(1).split(" ");
    const path = childPath(top, fields.pop()!);
    stored.set(path, status === "A" ? null : { isLink: mode === "120000", object: object! });
    if (!status!.startsWith("R")) continue;
    const renamed = childPath(top, fields.pop()!);
    renames.set(renamed, path);
    if (!stored.get(renamed)) stored.set(renamed, null);
  }
  for (const path of stored.keys()) if (keptNames.includes(nameOf(path))) stored.delete(path);
  return { disk: diskBefore(stored, (object) => git(top, ["cat-file", "blob", object])), renames };
}

function diskBefore(stored: Map<string, Stored>, bytesOf: (object: string) => Buffer): Disk {
  const now = diskOf(fs);
  /** For each folder above a change, the names in it that lead to one. */
  const changedNames = new Map<string, Set<string>>();
  for (const path of [...stored.keys()].flatMap((each) => [...selfAndAncestors(each)].slice(0, -1))) {
    changedNames.set(dirname(path), (changedNames.get(dirname(path)) ?? new Set<string>()).add(nameOf(path)));
  }
  const isChanged = (path: string): boolean => stored.has(path) || changedNames.has(path);

  const linkTarget = (path: string): string | undefined => {
    const then = stored.get(path);
    if (isChanged(path)) return then?.isLink ? bytesOf(then.object).toString() : undefined;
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
    if (!isChanged(path)) return stored.has(dirname(path)) ? undefined : now.kindOf(path);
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
      if (then) return contentOfBytes(bytesOf(then.object));
      return kindOfReal(real(path)) ? now.read(real(path)) : { problem: "no such file or folder" };
    },
  };
}

function run(folder: string, args: string[]): ReturnType<typeof spawnSync> & { stdout: Buffer; stderr: Buffer } {
  // With no optional locks, Git leaves its index alone too.
  const result = spawnSync("git", ["--no-optional-locks", "-c", "core.fsmonitor=false", ...args], {
    cwd: folder,
    maxBuffer: 16 * MAX_FILE_BYTES,
  });
  if (result.error) throw new InputError(`--since needs git, which could not be run: ${causeOf(result.error)}`);
  return result;
}

function git(folder: string, args: string[]): Buffer {
  const { status, stdout, stderr } = run(folder, args);
  if (status !== 0) throw new InputError(`git ${args[0]} failed: ${stderr.toString().trim()}`);
  return stdout;
}

/** Nothing if Git says no. */
function gitText(folder: string, args: string[]): string | undefined {
  const { status, stdout } = run(folder, args);
  return status === 0 ? stdout.toString().trim() : undefined;
}

function refuseFolder(folder: string): never {
  const said = run(folder, ["rev-parse"]).stderr.toString().trim().split("\n", 1)[0]!;
  const cause = /not a git repository/i.test(said) ? `${folder} is not in a git repository` : `git says "${said}"`;
  throw new InputError(`--since compares with a commit, and ${cause}. Run it in a clone, or leave --since out.`);
}

function refuseRef(top: string, ref: string): never {
  const advice =
    gitText(top, ["rev-parse", "--is-shallow-repository"]) === "true"
      ? "This is a shallow clone: run git fetch --unshallow, or in GitHub Actions set fetch-depth: 0 on the checkout."
      : "Check the name with git branch --all, or run git fetch. A remote branch is written as origin/NAME.";
  throw new InputError(`--since: this repository has no commit "${ref}". ${advice}`);
}
