import { createFsFromVolume, Volume } from "memfs";
import { reportOn } from "../../server/src/api/accounts";
import { newWorkspace, projectOf } from "../../server/src/api/project";
import type { FileSystem } from "../../server/src/files/disk";
import { relative } from "../../server/src/files/paths";
import { summaryOf } from "../../server/src/inventory/item";
import { itemsFrom, measuredFilesUnder } from "../../server/src/inventory/measures/fileItems";
import { Workspace, type WorkspaceOptions } from "../../server/src/project/workspace";
import { findingsOf } from "../../server/src/rules/findings";
import type { Finding } from "../../server/src/rules/rule";
import type { AccountSummary, ItemSummary } from "../../shared/src/items";

export const ROOT = "/project";
export const HOME = "/home/author";

/** By path, relative to `ROOT` unless absolute. */
export type Files = Record<string, string | Buffer>;

export function memoryDisk(files: Files): FileSystem {
  const volume = Volume.fromJSON(files, ROOT);
  volume.mkdirSync(ROOT, { recursive: true });
  // memfs counts a file that a rename replaces as still there, so its folder could never be removed.
  const rename = volume.renameSync.bind(volume);
  volume.renameSync = (from, to) => {
    if (volume.existsSync(from) && volume.lstatSync(to, { throwIfNoEntry: false })?.isFile()) volume.unlinkSync(to);
    rename(from, to);
  };
  return createFsFromVolume(volume) as unknown as FileSystem;
}

export function memoryWorkspace(files: Files, options: Partial<WorkspaceOptions> = {}): Workspace {
  return newWorkspace(memoryDisk(files), { roots: [ROOT], home: HOME, ...options });
}

const workspaceOf = (input: Files | Workspace): Workspace =>
  input instanceof Workspace ? input : memoryWorkspace(input);

export function findingsIn(input: Files | Workspace): Promise<Finding[]> {
  const workspace = workspaceOf(input);
  return workspace.settle(() => findingsOf(workspace, measuredFilesUnder(workspace, ROOT)));
}

/** Each finding as "severity rule path:line", then "observed/limit unit" if it has a budget. */
export async function check(input: Files | Workspace): Promise<string[]> {
  return (await findingsIn(input)).map(({ severity, rule, source, span, excess }) => {
    const place = `${relative(ROOT, source.path)}:${source.positionAt(span.start).line + 1}`;
    return `${severity} ${rule} ${place}${excess ? ` ${excess.observed}/${excess.limit} ${excess.unit}` : ""}`;
  });
}

export async function itemsIn(input: Files | Workspace): Promise<ItemSummary[]> {
  const workspace = workspaceOf(input);
  const items = await workspace.settle(() =>
    measuredFilesUnder(workspace, ROOT).flatMap((path) => itemsFrom(workspace, path)),
  );
  return items.map((item) => ({ ...summaryOf(workspace, item), path: relative(ROOT, item.source.path) }));
}

export async function accountsIn(input: Files | Workspace, user = false): Promise<AccountSummary[]> {
  return (await reportOn(projectOf(workspaceOf(input)), { user })).accounts;
}
