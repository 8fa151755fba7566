import fs from "node:fs";
import { extname } from "node:path";
import { appendTo, countUp, getOrMake } from "../../../shared/src/collections";
import { causeOf, InputError } from "../errors";
import { diskOf, type Disk } from "./disk";
import { diskBefore, type Stored } from "./diskBefore";
import { Git } from "./git";
import { childPath, nameOf, resolve } from "./paths";

/** A repository's files as they were at one commit. */
export interface Commit {
  id: string;
  disk: Disk;
  /** From a file's path now to its path then. */
  renames: Map<string, string>;
  /** Files and submodules that have changed, and that this checkout lacks. They are absent on both sides. */
  uncompared: string[];
}

interface Differences extends Omit<Commit, "id" | "disk"> {
  stored: Map<string, Stored | null>;
}

const SUBMODULE = "160000";
const BLOBS_A_BATCH = 256;

/**
 * The commit at which this branch left `ref`. Only what has changed since is read from git. Ignored files, and those
 * with one of `keptNames`, are as they are now, so that both sides are measured alike.
 */
export function readCommit(folder: string, ref: string, keptNames: readonly string[]): Commit {
  const git = new Git(topAround(folder));
  const { stored, ...rest }: Differences = { stored: new Map(), renames: new Map(), uncompared: [] };
  const id = branchPoint(git, ref);
  addDifferences(git, id, { stored, ...rest });
  for (const path of stored.keys()) if (keptNames.includes(nameOf(path))) stored.delete(path);
  return { id, disk: diskBefore(stored), ...rest };
}

function topAround(folder: string): string {
  try {
    return resolve(folder, new Git(folder).bytes(["rev-parse", "--show-cdup"]).toString().trim());
  } catch (error) {
    const said = causeOf(error).split("\n", 1)[0]!;
    const cause = /not a git repository/i.test(said) ? `${folder} is not in a git repository` : said;
    throw new InputError(`There is no commit to compare with: ${cause}. Run it in a clone.`);
  }
}

/** What `ref` has gained since is not this branch's doing. */
function branchPoint(git: Git, ref: string): string {
  const commitOf = (name: string): string | undefined =>
    git.text("rev-parse", "--verify", "--quiet", "--end-of-options", `${name}^{commit}`);
  const commit = commitOf(ref);
  const base = commit && git.text("merge-base", commit, "HEAD", commitOf("MERGE_HEAD") ?? "HEAD");
  if (base) return base;
  const cause = commit ? `this branch shares no commit with "${ref}"` : `this repository has no commit "${ref}"`;
  const advice =
    git.text("rev-parse", "--is-shallow-repository") === "true"
      ? "This is a shallow clone: run git fetch --unshallow, or in GitHub Actions set fetch-depth: 0 on the checkout."
      : "Check the name with git branch --all, or run git fetch. A remote branch is written as origin/NAME.";
  throw new InputError(`--since: ${cause}. ${advice}`);
}

function addDifferences(git: Git, commit: string, found: Differences): void {
  const { stored, renames, uncompared } = found;
  const blobs = new Blobs(git.withoutFilters());
  const at = (name: string): string => resolve(git.folder, name);
  const isHere = (path: string): boolean => fs.lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  const untracked = git.fields("ls-files", "-z", "--others", "--exclude-standard").map(at);
  for (const path of untracked) stored.set(path, null);

  const deleted: string[] = [];
  const fields = git.fields("diff-index", "-z", "--find-renames", "--ignore-submodules=dirty", commit, "--").reverse();
  while (fields.length > 0) {
    const [mode, , object = "", , status = ""] = fields.pop()!.slice(1).split(" ");
    const then = at(fields.pop()!);
    const now = status.startsWith("R") ? at(fields.pop()!) : then;
    if (status !== "D" && !(mode === SUBMODULE ? fs.existsSync(childPath(now, ".git")) : isHere(now))) {
      uncompared.push(now);
    } else if (mode !== SUBMODULE) {
      stored.set(then, status === "A" ? null : { isLink: mode === "120000", bytes: blobs.add(then, object) });
      if (status === "D") deleted.push(then);
      if (now !== then) renames.set(now, then);
      if (now !== then && !stored.get(now)) stored.set(now, null);
    }
  }
  for (const [now, then] of movedUnstaged(untracked, deleted, stored)) renames.set(now, then);

  for (const entry of git.fields("ls-tree", "-z", "-r", "-d", commit).filter((each) => each.startsWith(SUBMODULE))) {
    const [, object = "", name = ""] = /(\w+)\t(.*)/s.exec(entry)!;
    if (!fs.existsSync(childPath(at(name), ".git"))) continue;
    const inner = new Git(at(name));
    if (inner.text("cat-file", "-e", object) === undefined) uncompared.push(at(name));
    else addDifferences(inner, object, found);
  }
}

/** Git pairs only what is staged. A new file is a deleted one if it has its name and most of its lines. */
function movedUnstaged(untracked: string[], deleted: string[], stored: Differences["stored"]): Map<string, string> {
  const [newNames, oldNames] = [untracked, deleted].map((paths) => new Set(paths.map(nameOf)));
  const linesOf = (path: string, text = ""): Set<string> =>
    new Set(text.split("\n").flatMap((line) => (line.trim() ? `${nameOf(path)}\0${line.trim()}` : [])));
  const holders = new Map<string, string[]>();
  for (const path of deleted.filter((each) => newNames!.has(nameOf(each)))) {
    for (const line of linesOf(path, stored.get(path)!.bytes().toString())) {
      appendTo(holders, line, path);
    }
  }
  const moved = new Map<string, string>();
  for (const path of untracked.filter((each) => oldNames!.has(nameOf(each)))) {
    const lines = linesOf(path, diskOf(fs).read(path).text);
    const shared = new Map<string, number>();
    for (const line of lines) for (const old of holders.get(line) ?? []) countUp(shared, old);
    const [best] = [...shared].sort(([, a], [, b]) => b - a);
    if (best && best[1] > lines.size / 2) moved.set(path, best[0]);
  }
  return moved;
}

/** Files of one type are asked for together, so they are fetched together: a process for each would take minutes. */
class Blobs {
  private readonly unfetched = new Map<string, Set<string>>();
  private readonly fetched = new Map<string, Buffer>();

  constructor(private readonly git: Git) {}

  add(path: string, object: string): () => Buffer {
    const alike = getOrMake(this.unfetched, extname(path), () => new Set()).add(object);
    return () => this.fetched.get(object) ?? this.fetch(object, alike);
  }

  private fetch(wanted: string, alike: Set<string>): Buffer {
    const batch = new Set([wanted]);
    for (const object of alike) if (batch.add(object).size === BLOBS_A_BATCH) break;
    let output = this.git.bytes(["cat-file", "--batch"], `${[...batch].join("\n")}\n`);
    for (const object of batch) {
      const start = output.indexOf("\n") + 1;
      const size = Number(output.toString("latin1", 0, start).split(" ")[2] ?? NaN);
      if (Number.isNaN(size)) throw new InputError(`git lacks the object ${object}. Run git fetch.`);
      this.fetched.set(object, output.subarray(start, start + size));
      alike.delete(object);
      output = output.subarray(start + size + 1);
    }
    return this.fetched.get(wanted)!;
  }
}
