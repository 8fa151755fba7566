import { isUtf8 } from "node:buffer";
import { relative } from "pathe";
import type { Change } from "../fixes/change";
import type { SourceText } from "../text/sourceText";
import { isWithin } from "../workspace/paths";
import { rootOf } from "../workspace/search";
import type { Workspace } from "../workspace/workspace";

/**
 * Why a change must not be saved, if there is a reason that shows before trying.
 * `asked` are the files or folders that the user named: one that is outside every root brings its own project.
 */
export function objectionTo(workspace: Workspace, change: Change, asked: readonly string[]): string | undefined {
  const { roots } = workspace.options;
  const loose = asked.filter((path) => !roots.some((root) => isWithin(root, path)));
  const allowed = [...roots, ...loose.map((path) => rootOf(workspace, path))].map((root) => workspace.realPath(root));
  const outside = [change.source, ...change.writes].find(
    ({ path }) => !allowed.some((root) => isWithin(root, workspace.realPath(path))),
  );
  if (outside) {
    return `A fix writes only inside the workspace, and ${workspace.realPath(outside.path)} is outside it.`;
  }
  if (isMisread(workspace, change.source)) {
    return `${shortName(workspace, change.source.path)} is not valid UTF-8, so a fix would damage it. Convert it first.`;
  }
  return undefined;
}

/** Whether the disk still holds the text that was read. */
export function isAsOnDisk({ fileSystem }: Workspace, { path, raw }: SourceText): boolean {
  return fileSystem.existsSync(path) && fileSystem.readFileSync(path).equals(Buffer.from(raw));
}

export function shortName(workspace: Workspace, path: string): string {
  return relative(rootOf(workspace, path), path);
}

/** An editor that knows the file's real encoding has no replacement characters, and may go ahead. */
function isMisread({ fileSystem }: Workspace, { path, raw }: SourceText): boolean {
  return raw.includes("\uFFFD") && fileSystem.existsSync(path) && !isUtf8(fileSystem.readFileSync(path));
}
