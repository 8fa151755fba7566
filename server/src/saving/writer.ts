import { dirname } from "pathe";
import { causeOf, InputError } from "../errors";
import type { Change, FileWrite } from "../fixes/change";
import { savedText } from "../fixes/unifiedDiff";
import { SourceText } from "../text/sourceText";
import type { FileSystem } from "../workspace/disk";
import { selfAndAncestors } from "../workspace/paths";
import type { Workspace } from "../workspace/workspace";
import { shortName } from "./checks";
import { writeDurably } from "./durably";

/** Removes what was written, and gives the paths that it had to leave. */
export type TakeBack = () => string[];

interface Step {
  path: string;
  undo(): void;
}

/**
 * Puts a change's `writes` on disk, all or none. No file is overwritten: one that already holds the same text is used
 * as it is, and is not taken back.
 */
export function writeNewFiles(workspace: Workspace, change: Change): TakeBack {
  const steps: Step[] = [];
  const tellWorkspace = (): void => workspace.changedOnDisk(change.writes.map(({ path }) => path));
  const takeBack = (): string[] => {
    const left = steps.toReversed().filter((step) => !succeeds(() => step.undo()));
    tellWorkspace();
    return left.map(({ path }) => path);
  };
  for (const write of change.writes) {
    try {
      writeOne(workspace, change, write, steps);
    } catch (error) {
      const cause = `Cannot write ${shortName(workspace, write.path)}: ${causeOf(error)}.`;
      throw new InputError(`${cause} ${aftermath(workspace, takeBack())}`);
    }
  }
  tellWorkspace();
  return takeBack;
}

/** What the user is told after a fix has been taken back. */
export function aftermath(workspace: Workspace, left: readonly string[]): string {
  if (left.length === 0) return "Nothing was changed.";
  return `The text is still where it was, and this is left over: ${left.map((path) => shortName(workspace, path)).join(", ")}.`;
}

function writeOne(workspace: Workspace, change: Change, write: FileWrite, steps: Step[]): void {
  const disk = workspace.fileSystem;
  const { path, append } = write;
  const before = disk.existsSync(path) ? disk.readFileSync(path) : undefined;
  if (before && !append && new SourceText(path, before.toString()).text === write.text) return;

  makeFolders(disk, dirname(path), steps);
  const added = Buffer.from(savedText(workspace, change, write));
  const expected = append && before ? Buffer.concat([before, added]) : added;
  // Text from a private file stays private.
  const sourceMode = disk.statSync(change.source.path, { throwIfNoEntry: false })?.mode ?? 0o666;
  const descriptor = disk.openSync(path, append && before ? "a" : "wx", (sourceMode & 0o666) | 0o600);
  let isComplete = false;
  steps.push({
    path,
    undo() {
      if (isComplete && !disk.readFileSync(path).equals(expected)) throw new Error("Someone has changed it since");
      if (append && before) disk.truncateSync(path, before.length);
      else disk.unlinkSync(path);
    },
  });
  writeDurably(disk, descriptor, added);
  isComplete = true;
}

function makeFolders(disk: FileSystem, folder: string, steps: Step[]): void {
  for (const path of [...selfAndAncestors(folder)].filter((each) => !disk.existsSync(each)).reverse()) {
    disk.mkdirSync(path);
    steps.push({ path, undo: () => void succeeds(() => disk.rmdirSync(path)) });
  }
}

function succeeds(attempt: () => void): boolean {
  try {
    attempt();
    return true;
  } catch {
    return false;
  }
}
