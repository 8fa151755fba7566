import { unlessUnreadable } from "../errors";
import type { Entry } from "../files/disk";
import { Files } from "../files/files";
import { childPath, dirname, isWithin, nameOf } from "../files/paths";
import type { LatestSession } from "../runtimes/runtime";
import { firstIndexWhere } from "../text/counting";
import type { Configuration, ConfigurationSchema } from "./configuration";

export interface WorkspaceOptions {
  /** The folders that the user works in. */
  roots: string[];
  configurationSchema(): ConfigurationSchema;
  /** The user's home folder, for `~` in an import. */
  home?: string;
  /** The user's environment. Only variables that a runtime takes settings from are read. */
  env?: Record<string, string | undefined>;
  /** By the key of each reader that has the user's files. */
  latestSessions?: Record<string, LatestSession>;
  /** The commit at which what instructions name is looked for. By default, HEAD. */
  since?: string;
  /** Beats every configuration file. */
  flags?: Configuration;
  /** Stands in for the nearest configuration file. */
  configurationFile?: string;
  /** The editor's settings for each root, below the configuration file. Files outside the roots use the key "". */
  fallbacks?: Record<string, Configuration>;
}

/** The user's files, and how they are to be measured. */
export class Workspace extends Files<WorkspaceOptions> {
  /** As `exists`, for an ASCII name that is looked for in every folder. Under a root, the listing rules it out at no cost. */
  holds(folder: string, name: string): boolean {
    const isListed = this.options.roots.some((root) => isWithin(root, folder)) && !this.problemListing(folder);
    // The file system may ignore case.
    const isAlike = (entry: Entry): boolean =>
      entry.name.length === name.length && entry.name.toLowerCase() === name.toLowerCase();
    return (!isListed || this.entriesOf(folder).some(isAlike)) && this.exists(childPath(folder, name));
  }

  /** Each folder under both its names, since a runtime records the one that it ran in with its links resolved. */
  withRealPaths(folders: readonly string[]): string[] {
    return [...new Set(folders.flatMap((folder) => [folder, this.realPath(folder)]))];
  }

  /** As `realPath`, for a pass over many files: nothing is remembered for one that its folder lists as no link. */
  realPathByListing(path: string): string {
    const [folder, name] = [dirname(path), nameOf(path)];
    const entries = this.entriesOf(folder);
    const entry = entries[firstIndexWhere(entries.length, (index) => entries[index]!.name >= name)];
    return entry?.name === name && !entry.isLink ? childPath(this.realPath(folder), name) : this.realPath(path);
  }
}

/** What `find` gives for each file, less the files that defeat a parser. */
export function inEach<Found>(
  workspace: Workspace,
  paths: readonly string[],
  find: (workspace: Workspace, path: string) => Found | Found[] | undefined,
): Found[] {
  return paths.flatMap((path) => unlessUnreadable(() => find(workspace, path)) ?? []);
}

/** Declares a function of the workspace and a path, computed again only when something that it read has changed. */
export function query<Value>(
  compute: (workspace: Workspace, key: string) => Value,
  same?: (a: Value, b: Value) => boolean,
): (workspace: Workspace, key: string) => Value {
  const computation = { compute, same };
  return (workspace, key) => workspace.memo.get(computation, key);
}
