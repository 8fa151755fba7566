import { fixFiles as fixProject, isHeldBack, type Change } from "../../server/src/api/fixes";
import type { FileSystem } from "../../server/src/files/disk";
import { relative } from "../../server/src/files/paths";
import type { FixAllOptions } from "../../server/src/fixes/fixAll";
import type { Saving } from "../../server/src/fixes/savings";
import { measuredFilesUnder } from "../../server/src/inventory/measures/fileItems";
import { Workspace } from "../../server/src/project/workspace";
import { memoryWorkspace, ROOT, type Files } from "./memoryWorkspace";
import { numberedLines } from "./samples";

export const SKILL = "review/SKILL.md";

export interface Fixed {
  files: Record<string, string>;
  /** The paths that are new, in name order. */
  created: string[];
  changes: Change[];
  /** Of each change. */
  savings: Saving[];
  heldBack: string[];
  workspace: Workspace;
}

/** What `context-budget fix` does, on files in memory. */
export async function fixFiles(input: Files | Workspace, options: FixAllOptions = {}): Promise<Fixed> {
  const workspace = input instanceof Workspace ? input : memoryWorkspace(input);
  const before = filesOn(workspace.fileSystem);
  const project = { workspace, targets: [ROOT], files: measuredFilesUnder(workspace, ROOT) };
  const [changes, savings, heldBack]: [Change[], Saving[], string[]] = [[], [], []];
  for await (const { change, saving } of fixProject(project, options)) {
    if (isHeldBack(change)) heldBack.push(change.heldBack);
    else changes.push(change);
    if (saving) savings.push(saving);
  }
  const files = filesOn(workspace.fileSystem);
  return {
    files,
    created: Object.keys(files).filter((path) => !(path in before)),
    changes,
    savings,
    heldBack,
    workspace,
  };
}

/** With `--unsafe-fixes`. */
export function fixAnyhow(input: Files | Workspace): Promise<Fixed> {
  return fixFiles(input, { unsafeFixes: true });
}

/** By path relative to `root`. Symbolic links are left out. */
export function filesOn(disk: FileSystem, root = ROOT, folder = root): Record<string, string> {
  const entries = disk.readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  return Object.fromEntries(
    entries.flatMap((entry) => {
      const path = `${folder}/${entry.name}`;
      if (entry.isDirectory()) return Object.entries(filesOn(disk, root, path));
      return entry.isFile() ? [[relative(root, path), disk.readFileSync(path, "utf8")]] : [];
    }),
  );
}

/** `before` runs ahead of each call to one of `methods`, and may throw in its place. */
export function watched(
  disk: FileSystem,
  methods: RegExp,
  before: (method: string, args: unknown[]) => void,
): FileSystem {
  return new Proxy(disk, {
    get(target, method: string): unknown {
      const real: unknown = Reflect.get(target, method);
      if (!methods.test(method)) return real;
      return (...args: unknown[]): unknown => (before(method, args), (real as (...all: unknown[]) => unknown)(...args));
    },
  });
}

/** A section of one list, which can only move whole. */
export function section(heading: string, lines: number, extra = ""): string {
  const word = /\w+/.exec(heading)![0].toLowerCase();
  return `${heading}\n\n${numberedLines(lines, `- ${word}`)}${extra && `\n${extra}\n`}\n`;
}

/** Over 350 lines until "Examples" moves. `extra` ends that section, and `intro` is in the opening. */
export function oversizedBody(extra = "", intro = "Review the change."): string {
  return `# Review\n\n${intro}\n\n${section("## Workflow", 300)}${section("## Examples", 80, extra)}## Rules\n\nBe kind.\n`;
}
