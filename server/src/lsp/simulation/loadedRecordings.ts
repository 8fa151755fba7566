import { dirname, relative } from "../../api/files";
import { ChosenRecordings, type LoadedRecordings, type Watch } from "../../api/replay";

export interface Opened {
  recordings: string[];
  openedAt: number;
}

let latest: { key: string; loaded: LoadedRecordings } | undefined;

/** The job's conversations. They are the same objects as for the job before, unless it had other recordings. */
export async function loadedRecordings({ recordings, openedAt }: Opened, watch: Watch): Promise<LoadedRecordings> {
  const key = JSON.stringify([recordings, openedAt]);
  if (latest?.key !== key) {
    latest = undefined;
    latest = { key, loaded: await new ChosenRecordings(recordings, namesAmong(recordings), watch).loadAll() };
  }
  return latest.loaded;
}

/** Names relative to the folder that holds all `paths`. They tell the files apart, and stay the same when a file is added. */
export function namesAmong(paths: readonly string[]): (path: string) => string {
  const holdsAll = (folder: string): boolean => paths.every((path) => !relative(folder, path).startsWith("../"));
  let folder = dirname(paths[0] ?? "/");
  while (!holdsAll(folder) && dirname(folder) !== folder) folder = dirname(folder);
  return (path) => relative(folder, path);
}
