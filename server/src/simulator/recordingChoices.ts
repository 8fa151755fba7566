import fs from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import type { Recording } from "../../../shared/src/simulatorMessages";
import { headOf, looksLikeRecording } from "../recordings/find";

const MOST_PER_AGENT = 10;
const MOST_FILES_OPENED = 500;

/** Those of `files` that start like a recording, newest first. Only a replay reads them whole. */
export async function recordingsAmong(files: readonly string[]): Promise<Recording[]> {
  const found: Recording[] = [];
  for (const file of await newestFirst(files)) if (await looksLikeRecording(file.path)) found.push(file);
  return found;
}

/** The latest sessions that Claude Code, Codex and pi ran in `folders` or below, newest first. */
export async function recentRecordings(
  folders: readonly string[],
  home = os.homedir(),
  env = process.env,
): Promise<Recording[]> {
  const stores = {
    "Claude Code": inProjectFolders(
      path.join(env.CLAUDE_CONFIG_DIR ?? path.join(home, ".claude"), "projects"),
      folders,
    ),
    Codex: inDatedFolders(path.join(env.CODEX_HOME ?? path.join(home, ".codex"), "sessions")),
    pi: inProjectFolders(path.join(env.PI_CODING_AGENT_DIR ?? path.join(home, ".pi/agent"), "sessions"), folders),
  };
  const found: Recording[] = [];
  for (const [recordedBy, files] of Object.entries(stores)) {
    const enough = found.length + MOST_PER_AGENT;
    const sessions = await newestFirst((await files).filter((file) => file.endsWith(".jsonl")));
    for (const session of sessions.slice(0, MOST_FILES_OPENED)) {
      if (found.length === enough) break;
      if (ranIn(session.path, await headOf(session.path), folders)) found.push({ ...session, recordedBy });
    }
  }
  return found.sort((a, b) => b.modified - a.modified);
}

/** Claude Code and pi name a folder after the working directory, each with its own choice of dashes. */
async function inProjectFolders(store: string, folders: readonly string[]): Promise<string[]> {
  const projects = (await entriesOf(store)).filter((project) =>
    folders.some((folder) => dashed(path.basename(project)).startsWith(dashed(folder))),
  );
  return (await Promise.all(projects.map(entriesOf))).flat();
}

/** Codex files every project's sessions under year, month and day. */
async function inDatedFolders(store: string): Promise<string[]> {
  const names = await fs.readdir(store, { recursive: true }).catch(() => []);
  return names.map((name) => path.join(store, name));
}

/** Dashes make `app/x` and `app-x` alike, so the recorded working directory decides where there is one. */
function ranIn(file: string, head: string, folders: readonly string[]): boolean {
  const recorded = /"cwd"\s*:\s*"((?:[^"\\]|\\.)*)"/.exec(head)?.[1];
  if (recorded === undefined) return folders.map(dashed).includes(dashed(path.basename(path.dirname(file))));
  const comparable = (folder: string): string => `${folder}/`.replace(/[\\/]+/g, "/").toLowerCase();
  return folders.some((folder) => comparable(recorded).startsWith(comparable(folder)));
}

function dashed(name: string): string {
  return (name.toLowerCase().match(/[a-z0-9]+/g) ?? []).join("-");
}

async function entriesOf(folder: string): Promise<string[]> {
  return (await fs.readdir(folder).catch(() => [])).map((name) => path.join(folder, name));
}

async function newestFirst(files: readonly string[]): Promise<Recording[]> {
  const recordings = await Promise.all(
    files.map(async (file) => {
      const stats = await fs.stat(file).catch(() => undefined);
      return stats?.isFile() ? [{ path: file, modified: stats.mtimeMs, bytes: stats.size }] : [];
    }),
  );
  return recordings.flat().sort((a, b) => b.modified - a.modified);
}
