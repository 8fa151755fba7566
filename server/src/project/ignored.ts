// The one place that knows what git tracks and ignores.
import ignore, { type Ignore } from "ignore";
import { CAPTURE_FOLDER } from "../documents/captureFile";
import type { Entry } from "../files/disk";
import { childPath, dirname, isFileSystemRoot, nameOf, selfAndAncestors } from "../files/paths";
import { RUNTIMES } from "../runtimes/runtimes";
import { query, type Workspace } from "./workspace";

/** Found even where git ignores them. */
export const LOADED_BY_NAME = new Set([CAPTURE_FOLDER, ...RUNTIMES.flatMap((runtime) => runtime.loadsByName)]);

interface IgnoreFile {
  folder: string;
  patterns: Ignore;
}

type Located = Pick<Entry, "path" | "kind">;

/** Whether `git add` would pass a file by. It need not exist yet. */
export function isPrivate(workspace: Workspace, file: string): boolean {
  const real = workspace.realPath(file);
  const isMatched = (path: string): boolean =>
    matchesIgnoreRules(workspace, { path, kind: path === real ? "file" : "folder" });
  const top = repositoryOver(workspace, dirname(real));
  return [...selfAndAncestors(real, top)].slice(0, -1).some(isMatched) && !isTracked(workspace, real);
}

/** Which of a folder's entries a search takes. */
export function isSearchable(workspace: Workspace, folder: string): (entry: Entry) => boolean {
  const ignoreFiles = ignoreFilesOver(workspace, folder);
  return (entry) => LOADED_BY_NAME.has(entry.name) || !matches(ignoreFiles, entry) || isTracked(workspace, entry.path);
}

export function matchesIgnoreRules(workspace: Workspace, entry: Located): boolean {
  return matches(ignoreFilesOver(workspace, dirname(entry.path)), entry);
}

/** The top of the repository that holds a folder, if one does. */
export const repositoryOver: (workspace: Workspace, folder: string) => string | undefined = query(
  (workspace, folder) => {
    if (workspace.holds(folder, ".git")) return folder;
    return isFileSystemRoot(folder) ? undefined : repositoryOver(workspace, dirname(folder));
  },
);

/** For a path that a pattern matches: whether git tracks it all the same, or something in it. */
function isTracked(workspace: Workspace, path: string): boolean {
  const top = repositoryOver(workspace, dirname(path));
  return top !== undefined && workspace.repositoryAt(top).tracked().has(path);
}

/** The nearest first. */
const ignoreFilesOver = query((workspace, folder): IgnoreFile[] => {
  const isTop = workspace.holds(folder, ".git");
  const paths = [
    ...(workspace.holds(folder, ".gitignore") ? [childPath(folder, ".gitignore")] : []),
    ...(isTop ? workspace.repositoryAt(folder).excludeFiles() : []),
  ];
  const withRules = (rules: string): IgnoreFile => {
    const top = repositoryOver(workspace, folder);
    const ignoreCase = top !== undefined && workspace.repositoryAt(top).ignoresCase();
    return { folder, patterns: ignore({ allowRelativePaths: true, ignoreCase }).add(rules) };
  };
  const own = paths.flatMap((path) => {
    const source = workspace.exists(path) && workspace.read(path);
    return source ? withRules(source.text) : [];
  });
  const above = isTop || isFileSystemRoot(folder) ? [] : ignoreFilesOver(workspace, dirname(folder));
  if (!matches(above, { path: folder, kind: "folder" })) return [...own, ...above];
  // A search enters an ignored folder for the tracked files in it, or else because it was told to, and then for all.
  const isForTracked = !LOADED_BY_NAME.has(nameOf(folder)) && isTracked(workspace, folder);
  return isForTracked ? [withRules("*")] : own;
});

function matches(ignoreFiles: readonly IgnoreFile[], { path, kind }: Located): boolean {
  for (const { folder, patterns } of ignoreFiles) {
    const name = path.slice(childPath(folder, "").length) + (kind === "folder" ? "/" : "");
    const { ignored, unignored } = patterns.test(name);
    if (ignored || unignored) return ignored;
  }
  return false;
}
