// What a repository itself tells of its files, tasks and dependencies.
import { isFirstSight, appendTo } from "../../../../shared/src/collections";
import type { Runner, TaskCall } from "../../documents/tasks";
import { childPath, dirname, nameOf, resolve } from "../../files/paths";
import { filesUnder, foldersOver } from "../../project/search";
import { query, type Workspace } from "../../project/workspace";
import type { SourceText } from "../../text/sourceText";

/** The files and folders of a project whose paths end so. */
export function pathsEndingIn(workspace: Workspace, root: string, name: string): string[] {
  return (pathsByName(workspace, root).get(nameOf(name)) ?? []).filter((path) => path.endsWith(`/${name}`));
}

const pathsByName = query((workspace, root) => byName(filesUnder(workspace, root), root));

/** Files, and the folders between them and `root`, by their last names. */
export function byName(files: Iterable<string>, root: string): Map<string, string[]> {
  const [named, seen] = [new Map<string, string[]>(), new Set([root])];
  for (const file of files) {
    for (let path = file; isFirstSight(seen, path); path = dirname(path)) appendTo(named, nameOf(path), path);
  }
  return named;
}

/** The runner's manifests in the folder of a file and in those above it, the nearest first. */
export function manifestsOver(workspace: Workspace, path: string, { manifests }: Runner): SourceText[] {
  return foldersOver(workspace, path).flatMap((folder) =>
    workspace
      .entriesOf(folder)
      .flatMap((entry) => (manifests.includes(entry.name) && workspace.read(entry.path)) || []),
  );
}

/** Nothing where a manifest, or one that it takes in, cannot be read. */
export function isDefinedIn(workspace: Workspace, manifest: SourceText, call: TaskCall): boolean | undefined {
  const { runner, name } = call;
  const folder = dirname(manifest.path);
  if (runner.folders?.some((each) => workspace.exists(resolve(folder, each, name.replaceAll(":", "/"))))) return true;
  const included = (runner.includes ? [...manifest.text.matchAll(runner.includes)] : [])
    .flatMap(([, names]) => names!.trim().split(/\s+/))
    .map((each) => workspace.read(resolve(folder, each)));
  const tasks = [manifest, ...included].map((each) => each && runner.tasksIn(each));
  return tasks.some((each) => each?.has(name)) || (tasks.includes(undefined) ? undefined : false);
}

const DEPENDENCY_FILES = ["package.json", "pyproject.toml", "requirements.txt", "go.mod", "Cargo.toml", "Gemfile"];

/** The name that starts each line of a project's manifests, whole and by its last step, in lower case. */
export const dependenciesOf = query((workspace, root): Set<string> => {
  const text = DEPENDENCY_FILES.map((name) => workspace.read(childPath(root, name))?.text ?? "").join("\n");
  const names = text.toLowerCase().match(/(?<=^[ \t]{0,12}(?:gem |require )?["']?)[@\w][\w./-]*/gm) ?? [];
  return new Set(names.flatMap((name) => [name, nameOf(name)]));
});
