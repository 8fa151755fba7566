import { isUtf8 } from "node:buffer";
import { causeOf, InputError } from "../errors";
import type { Change } from "../fixes/change";
import type { SourceText } from "../text/sourceText";
import { isWithin, relative } from "../files/paths";
import { rootOf } from "../project/search";
import type { Workspace } from "../project/workspace";

/**
 * Why a change must not be saved, if there is a reason that shows before trying.
 * `asked` are the files or folders that the user named: one that is outside every root brings its own project.
 */
export function objectionTo(workspace: Workspace, change: Change, asked: readonly string[]): string | undefined {
  const { roots } = workspace.options;
  const loose = asked.filter((path) => !roots.some((root) => isWithin(root, path)));
  const allowed = [...roots, ...loose.map((path) => rootOf(workspace, path))].map((root) => workspace.realPath(root));
  const paths = [change.source, ...change.writes].map(({ path }) => path).concat(change.moveTo ?? []);
  const outside = paths.find((path) => !allowed.some((root) => isWithin(root, workspace.realPath(path))));
  if (outside) {
    return `A fix writes only inside the workspace, and ${workspace.realPath(outside)} is outside it.`;
  }
  if (isMisread(workspace, change.source)) {
    return `${shortName(workspace, change.source.path)} is not valid UTF-8, so a fix would damage it. Convert it first.`;
  }
  return undefined;
}

/** Whether the disk still holds the text that was read. */
export function isAsOnDisk(workspace: Workspace, source: SourceText): boolean {
  const bytes = savedBytes(workspace, source.path);
  return bytes !== undefined && holds(bytes, source);
}

/** An editor hides a file's BOM, so text from a tab may lack it. */
export function holds(bytes: Buffer, { raw }: SourceText): boolean {
  return [raw, `\uFEFF${raw}`].some((text) => bytes.equals(Buffer.from(text)));
}

export function shortName(workspace: Workspace, path: string): string {
  return relative(rootOf(workspace, path), path);
}

/** An editor that knows the file's real encoding has no replacement characters, and may go ahead. */
function isMisread(workspace: Workspace, { path, raw }: SourceText): boolean {
  return raw.includes("\uFFFD") && !isUtf8(savedBytes(workspace, path) ?? Buffer.alloc(0));
}

function savedBytes(workspace: Workspace, path: string): Buffer | undefined {
  const { fileSystem } = workspace;
  try {
    return fileSystem.existsSync(path) ? fileSystem.readFileSync(path) : undefined;
  } catch (error) {
    throw new InputError(`Cannot read ${shortName(workspace, path)}: ${causeOf(error)}.`);
  }
}
