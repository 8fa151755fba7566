// Where coding agents keep their sessions in the home folder.
import { createHash } from "node:crypto";
import fs from "node:fs/promises";
import { canonicalPath, childPath, dirname, nameOf } from "../files/paths";
import { mayBeRecording, recordingsAt } from "./files";
import type { Store } from "./format";
import { LOG_FORMATS } from "./formats";
import { readLines } from "./json/lines";
import { pathsUnder } from "./neighbours";

export interface Home {
  folder: string;
  env: Record<string, string | undefined>;
}

export interface StoredFile {
  path: string;
  /** In milliseconds since 1970. */
  modified: number;
  bytes: number;
}

export const STORES: Store[] = LOG_FORMATS.flatMap(({ store }) => store ?? []);

/** Claude Code cuts a longer folder name here, and adds a hash. */
const LONGEST_NAME = 180;

/** The sessions in `store` that ran in one of `projects` or below and have changed `since`, newest first. */
export async function* sessionsIn(
  store: Store,
  projects: readonly string[],
  home: Home,
  since = 0,
): AsyncGenerator<StoredFile> {
  for (const database of await newestFirst(foldersOf(store, home))) {
    for (const { folder, ...found } of recordingsAt(database.path).reverse()) {
      const file = { path: found.path, modified: found.modified ?? database.modified, bytes: 0 };
      if (file.modified >= since && (!folder || isInside(folder, projects))) yield file;
    }
  }
  const foldersIn = store.byProject && { name: namedFolders, marker: markedFolders }[store.byProject];
  const folders = await Promise.all(foldersOf(store, home).map(async (each) => foldersIn?.(each, projects) ?? [each]));
  const paths = (await Promise.all(folders.flat().map(pathsUnder))).flat().filter(mayBeRecording);
  const isMarked = store.byProject === "marker";
  for (const file of await newestFirst(paths.filter((path) => isMarked || /\.jsonl\b/.test(nameOf(path))))) {
    if (file.modified >= since && (isMarked || ranIn(file.path, projects))) yield file;
  }
}

/** A user who has moved the folder may have older sessions in the usual one. */
export function foldersOf({ variable, folder, sessions }: Store, home: Home): string[] {
  const roots = new Set([home.env[variable] || [], childPath(home.folder, folder)].flat().map(canonicalPath));
  return [...roots].flatMap((root) => sessions.map((name) => childPath(root, name)));
}

/** Those of `paths` that are files. */
export async function newestFirst(paths: readonly string[]): Promise<StoredFile[]> {
  const files = await Promise.all(
    paths.map(async (path) => {
      const stats = await fs.stat(path).catch(() => undefined);
      return stats?.isFile() ? [{ path, modified: stats.mtimeMs, bytes: stats.size }] : [];
    }),
  );
  return files.flat().sort((a, b) => b.modified - a.modified);
}

/** Each runtime names a folder after the working directory, with its own choice of dashes. */
async function namedFolders(store: string, projects: readonly string[]): Promise<string[]> {
  const starts = projects.map((project) => dashed(project.slice(0, LONGEST_NAME)));
  const names = await fs.readdir(store).catch(() => []);
  return names
    .filter((name) => starts.some((start) => dashed(name).startsWith(start)))
    .map((name) => childPath(store, name));
}

/** Gemini CLI's. Its older versions have no marker, and name the folder by a hash of the project's root. */
async function markedFolders(store: string, projects: readonly string[]): Promise<string[]> {
  const hashes = projects.map((project) => createHash("sha256").update(project).digest("hex"));
  const found: string[] = [];
  for (const name of await fs.readdir(store).catch(() => [])) {
    const marker = await fs.readFile(`${store}/${name}/.project_root`, "utf8").catch(() => "");
    if (hashes.includes(name) || isInside(marker.trim(), projects)) found.push(`${store}/${name}/chats`);
  }
  return found;
}

/** Dashes make `app/x` and `app-x` alike, so the recorded working directory decides where there is one. */
function ranIn(file: string, projects: readonly string[]): boolean {
  const recorded = recordedFolder(file);
  const folder = dirname(file.replace(/\/subagents\/.*/, ""));
  return recorded ? isInside(recorded, projects) : projects.map(dashed).includes(dashed(nameOf(folder)));
}

function isInside(recorded: string, projects: readonly string[]): boolean {
  const ignoresCase = process.platform !== "linux" || !recorded.startsWith("/");
  const comparable = (path: string): string => `${ignoresCase ? path.toLowerCase() : path}/`.replace(/[\\/]+/g, "/");
  return projects.some((project) => comparable(recorded).startsWith(comparable(project)));
}

function recordedFolder(file: string): string | undefined {
  try {
    for (const { text } of readLines(file)) {
      const folder = /"cwd"\s*:\s*("(?:[^"\\]|\\.)*")/.exec(text)?.[1];
      if (folder) return JSON.parse(folder) as string;
    }
  } catch {
    // What is wrong with the file is said when it is loaded.
  }
  return undefined;
}

function dashed(name: string): string {
  return (name.toLowerCase().match(/[a-z0-9]+/g) ?? []).join("-");
}
