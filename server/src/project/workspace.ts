import { Files } from "../files/files";
import type { LatestSession } from "../runtimes/runtime";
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
export class Workspace extends Files<WorkspaceOptions> {}

/** Declares a function of the workspace and a path, computed again only when something that it read has changed. */
export function query<Value>(
  compute: (workspace: Workspace, key: string) => Value,
  same?: (a: Value, b: Value) => boolean,
): (workspace: Workspace, key: string) => Value {
  const computation = { compute, same };
  return (workspace, key) => workspace.memo.get(computation, key);
}
