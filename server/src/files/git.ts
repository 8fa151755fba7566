// The one place that runs git. It writes nothing, runs none of the user's commands, and uses no network.
import { spawnSync } from "node:child_process";
import os from "node:os";
import { causeOf, InputError } from "../errors";
import { canonicalPath, childPath, relative, resolve, selfAndAncestors } from "./paths";

/** A hook is run with these set for the top of its own checkout, which is wrong from any other folder. */
const OF_A_HOOK = /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR)$/;
const MOST_OUTPUT = 2 ** 30;

export class Git {
  private readonly settings: [key: string, value: string][] = [["core.fsmonitor", "false"]];

  constructor(readonly folder: string) {}

  /** Comparing a file with a commit would otherwise pipe it through a command of the repository's. */
  withoutFilters(): this {
    const keys = this.text("config", "-z", "--name-only", "--get-regexp", "^filter\\.")?.split("\0").slice(0, -1);
    for (const key of keys ?? []) this.settings.push([key, ""]);
    return this;
  }

  /** Nothing if git says no, or cannot be run. */
  text(...args: string[]): string | undefined {
    const { status, stdout } = this.run(args);
    return status === 0 ? stdout.toString().trim() : undefined;
  }

  /** For a command with `-z`. */
  fields(...args: string[]): string[] {
    return this.bytes(args).toString().split("\0").slice(0, -1);
  }

  bytes(args: string[], input?: string): Buffer {
    const { error, status, stdout, stderr } = this.run(args, input);
    if (error) throw new InputError(`git could not be run: ${causeOf(error)}`);
    if (status === 0) return stdout;
    const said = stderr.toString().trim();
    throw new InputError(
      said.includes("promisor")
        ? "This partial clone lacks the files of that commit, and we fetch nothing. Run git diff against it first."
        : `git ${args[0]} failed: ${said}`,
    );
  }

  private run(args: string[], input?: string): ReturnType<typeof spawnSync> & { stdout: Buffer; stderr: Buffer } {
    const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !OF_A_HOOK.test(name)));
    let count = Number(env.GIT_CONFIG_COUNT ?? 0);
    for (const [key, value] of this.settings) {
      Object.assign(env, { [`GIT_CONFIG_KEY_${count}`]: key, [`GIT_CONFIG_VALUE_${count++}`]: value });
    }
    Object.assign(env, { GIT_CONFIG_COUNT: String(count), GIT_ALLOW_PROTOCOL: "", GIT_OPTIONAL_LOCKS: "0" });
    return spawnSync("git", args, { cwd: this.folder, env, input, maxBuffer: MOST_OUTPUT });
  }
}

/** The ignore files that hold for a whole repository: its own `info/exclude`, then the user's. */
export function excludeFilesOf(top: string): string[] {
  const git = new Git(top);
  const own = git.text("rev-parse", "--git-path", "info/exclude");
  if (own === undefined) return [];
  const usual = resolve(canonicalPath(os.homedir()), process.env.XDG_CONFIG_HOME || ".config", "git/ignore");
  return [own, git.text("config", "--path", "core.excludesFile") || usual].map((path) => resolve(top, path));
}

/** Git sets this by itself on macOS and Windows. */
export function ignoresCase(top: string): boolean {
  return new Git(top).text("config", "--bool", "core.ignoreCase") === "true";
}

/** The files that git tracks though a pattern would ignore them, and the folders that lead to them. */
export function trackedThoughIgnored(top: string): Set<string> {
  const names = new Git(top).text("ls-files", "-z", "--cached", "--ignored", "--exclude-standard") ?? "";
  return new Set(names.split("\0").flatMap((name) => (name ? [...selfAndAncestors(resolve(top, name), top)] : [])));
}

export function filesAt(top: string, ref: string): string[] {
  const names = new Git(top).text("ls-tree", "-z", "-r", "--name-only", ref) ?? "";
  return names.split("\0").flatMap((name) => (name ? childPath(top, name) : []));
}

export function textAt(top: string, ref: string, path: string): string | undefined {
  return new Git(top).text("cat-file", "blob", `${ref}:${relative(top, path)}`);
}
