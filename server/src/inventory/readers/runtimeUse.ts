import { isDeepStrictEqual } from "node:util";
import type { Limit, Runtime } from "../../runtimes/runtime";
import { RUNTIME_FOLDERS, RUNTIMES } from "../../runtimes/runtimes";
import { childPath, dirname, isFileSystemRoot, relative } from "../../files/paths";
import { rootOf } from "../../project/search";
import { settingsIn } from "../../project/settings";
import { query, type Workspace } from "../../project/workspace";

/** The runtimes whose caps apply in a folder: those configured, else those with a mark between it and the root. */
export function runtimesIn(workspace: Workspace, folder: string): Runtime[] {
  const ids = settingsIn(workspace, folder).runtimes ?? markedAtOrAbove(workspace, folder);
  return RUNTIMES.filter(({ id }) => ids.includes(id));
}

const markedAtOrAbove: (workspace: Workspace, folder: string) => string[] = query((workspace, folder) => {
  const isTop = rootOf(workspace, folder) === folder && !folder.includes("/skills/");
  const above = isTop || isFileSystemRoot(folder) ? [] : markedAtOrAbove(workspace, dirname(folder));
  const here = markedIn(workspace, folder);
  return RUNTIMES.filter((runtime) => above.includes(runtime.id) || here.includes(runtime)).map(({ id }) => id);
}, isDeepStrictEqual);

function markedIn(workspace: Workspace, folder: string): Runtime[] {
  const names = new Set(workspace.entriesOf(folder).map(({ name }) => name));
  const has = (mark: string): boolean => names.has(mark.split("/")[0]!) && workspace.exists(childPath(folder, mark));
  return RUNTIMES.filter(({ marks }) => marks.some(has));
}

/** Where a runtime would be started for a path: the project's root, or a folder named that has a runtime's files. */
export function startingFolderOf(workspace: Workspace, target: string): string {
  const root = rootOf(workspace, target);
  const isOwnProject =
    workspace.kindOf(target) === "folder" &&
    !relative(root, target)
      .split("/")
      .some((name) => RUNTIME_FOLDERS.includes(name)) &&
    markedIn(workspace, target).length > 0;
  return isOwnProject ? target : root;
}

/** A sentence to follow a figure that is not the vendor's own word. */
export function caveatOf(limit: Limit): string {
  return limit.secondHand ? ` This limit is known second-hand (${limit.source}).` : "";
}
