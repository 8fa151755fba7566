import { isDeepStrictEqual } from "node:util";
import type { Entry } from "../files/disk";
import { childPath, dirname, isFileSystemRoot, isWithin, nameOf, selfAndAncestors } from "../files/paths";
import { AGENT_RUNTIMES, RUNTIME_FOLDERS } from "../runtimes/runtimes";
import { CONFIGURATION_NAMES } from "./configuration";
import { isSearchable, LOADED_BY_NAME } from "./ignored";
import { WORKTREES } from "./places";
import { configurationIn } from "./settings";
import { query, type Workspace } from "./workspace";

export const SKIPPED_FOLDERS = new Set([".git", "node_modules", "__pycache__", "site-packages"]);
const VIRTUAL_ENVIRONMENT_MARKS = new Set(["pyvenv.cfg", "conda-meta"]);
const RUNTIME_FOLDER = `/(?:${[...RUNTIME_FOLDERS, ...AGENT_RUNTIMES.flatMap(({ folder }) => folder ?? [])].join("|").replaceAll(".", "\\.")})`;
const ABOVE_RUNTIME_FOLDER = new RegExp(`^(.+?)${RUNTIME_FOLDER}(?:/|$)`);
const RULES_FOLDER = new RegExp(`^.*?${RUNTIME_FOLDER}/(?:rules|instructions)(?=/|$)`);

/** The top of the project that holds a file or folder: a workspace root or a repository, whichever is nearer. */
export const rootOf = query((workspace, path): string => {
  const folder = workspace.kindOf(path) === "folder" ? path : dirname(path);
  return enclosingRoot(workspace, folder) ?? impliedRoot(workspace, folder);
});

/** The folder that holds a file, then each above it, up to the top of its project. */
export function foldersOver(workspace: Workspace, path: string): string[] {
  return [...selfAndAncestors(dirname(path), rootOf(workspace, path))];
}

/** Nothing for a folder outside every workspace root and repository. */
export const enclosingRoot = query((workspace, folder): string | undefined => {
  if (workspace.options.roots.includes(folder) || workspace.holds(folder, ".git")) return folder;
  return isFileSystemRoot(folder) ? undefined : enclosingRoot(workspace, dirname(folder));
});

/** The project around a folder that nobody declared a root: the nearest with a repository, configuration or runtime. */
export function impliedRoot(workspace: Workspace, folder: string): string {
  const marked = [...selfAndAncestors(folder)].find((each) => isProjectTop(workspace, each));
  return marked ?? ABOVE_RUNTIME_FOLDER.exec(folder)?.[1] ?? folder;
}

export function isProjectTop(workspace: Workspace, folder: string): boolean {
  return [".git", ...CONFIGURATION_NAMES].some((mark) => workspace.exists(childPath(folder, mark)));
}

/** Every file that a search of `start` finds, each once, by its own path where a link also leads to it. */
export const filesUnder = query((workspace, start): string[] => search(workspace, start).files, isDeepStrictEqual);

/** The folders that it finds and cannot list. */
export const sealedFoldersUnder = query(
  (workspace, start): string[] => search(workspace, start).sealed,
  isDeepStrictEqual,
);

const search = query((workspace, start): { files: string[]; sealed: string[] } => {
  const [files, sealed] = [[] as string[], [] as string[]];
  const links: Entry[] = [];
  const seen = new Set<string>();
  const visit = ({ path, kind }: Pick<Entry, "path" | "kind">, real: string, role = ""): void => {
    if (seen.has(role + real)) return;
    seen.add(role + real);
    if (kind !== "folder") return void files.push(path);
    if (workspace.problemListing(path)) sealed.push(path);
    for (const entry of searchedEntries(workspace, path)) {
      if (entry.isLink) links.push(entry);
      else visit(entry, real === path ? entry.path : childPath(real, entry.name), role);
    }
  };
  const realStart = workspace.realPath(start);
  visit({ path: start, kind: "folder" }, realStart);
  for (const link of links) {
    const real = workspace.realPath(link.path);
    if (!isWithin(real, realStart)) visit(link, real, roleOf(link, real));
  }
  return { files, sealed };
});

/** A link such as CLAUDE.md to AGENTS.md makes another runtime load the file, so it is found under both paths. */
function roleOf({ name, path, kind }: Entry, real: string): string | undefined {
  if (kind === "file" && LOADED_BY_NAME.has(name)) return path;
  // Only the link's name makes the file a skill. Several such links to it are still one skill.
  if (name === "SKILL.md" && nameOf(real).toLowerCase() !== "skill.md") return name;
  return RULES_FOLDER.exec(path)?.[0];
}

const searchedEntries = query((workspace, folder): Entry[] => {
  const entries = workspace.entriesOf(folder);
  if (entries.some(({ name }) => VIRTUAL_ENVIRONMENT_MARKS.has(name))) return [];
  // A loose file in the home folder must not start a search of everything that the user has.
  const isShallow = folder === workspace.options.home && !workspace.options.roots.includes(folder);
  const [configuration, isKept] = [configurationIn(workspace, folder), isSearchable(workspace, folder)];
  return entries.filter(
    (entry) =>
      !(entry.kind === "folder" && (isShallow || SKIPPED_FOLDERS.has(entry.name) || entry.path.endsWith(WORKTREES))) &&
      !configuration?.excludes(entry) &&
      isKept(entry),
  );
}, isDeepStrictEqual);
