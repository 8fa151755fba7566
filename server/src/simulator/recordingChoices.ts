import os from "node:os";
import type { Recording } from "../../../shared/src/simulatorMessages";
import { looksLikeRecording } from "../recordings/find";
import { newestFirst, sessionsIn, STORES } from "../recordings/stores";

const MOST_PER_AGENT = 10;

/** Those of `files` that start like a recording, newest first. Only a replay reads them whole. */
export async function recordingsAmong(files: readonly string[]): Promise<Recording[]> {
  const found: Recording[] = [];
  for (const file of await newestFirst(files)) if (await looksLikeRecording(file.path)) found.push(file);
  return found;
}

/** The latest sessions that coding agents ran in `folders` or below, newest first. */
export async function recentRecordings(
  folders: readonly string[],
  home = os.homedir(),
  env = process.env,
): Promise<Recording[]> {
  const found: Recording[] = [];
  for (const store of STORES) {
    const enough = found.length + MOST_PER_AGENT;
    for await (const session of sessionsIn(store, folders, { folder: home, env })) {
      if (session.path.includes("/subagents/")) continue;
      if (found.push({ ...session, recordedBy: store.title }) === enough) break;
    }
  }
  return found.sort((a, b) => b.modified - a.modified);
}
