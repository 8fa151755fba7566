import { isDeepStrictEqual } from "node:util";
import type { PluginRules, Runtime } from "../runtimes/runtime";
import { RUNTIME_FOLDERS, RUNTIMES, SKILL_FOLDERS } from "../runtimes/runtimes";
import { childPath, dirname, isFileSystemRoot, isWithin, nameOf, selfAndAncestors } from "../files/paths";
import { query, type Workspace } from "./workspace";

/** Claude Code keeps whole copies of the project here. */
export const WORKTREES = "/.claude/worktrees";

/** The runtime whose own place a file lies in: by its name, by a folder above it, or in one of its plugins. */
export function claimantOf(workspace: Workspace, path: string): Runtime | undefined {
  const steps = `${path.replaceAll(WORKTREES, "")}/`;
  const pluginMakers = pluginMakersOver(workspace, dirname(path));
  return RUNTIMES.find(({ id, claims }) =>
    claims?.some((name) => steps.includes(`/${name}/`) || pluginMakers.includes(id)),
  );
}

/** Whether a file is in a plugin, or in a folder that a runtime takes skills from, itself or through a link. */
export function isInRuntimeFolder(workspace: Workspace, path: string): boolean {
  if (SKILL_FOLDERS.some((folder) => path.includes(`/${folder}/`))) return true;
  if (pluginMakersOver(workspace, dirname(path)).length > 0) return true;
  return workspace.options.roots.some((root) => {
    const linked = isWithin(root, path) ? linkedSkillFolders(workspace, root) : undefined;
    return linked?.size && [...selfAndAncestors(workspace.realPath(path))].some((each) => linked.has(each));
  });
}

/** Whether a plugin.json at the top of a folder is in the Agent Plugins format. Many other programs use that name. */
export function isAgentPlugin(workspace: Workspace, folder: string): boolean {
  const manifest = workspace.holds(folder, "plugin.json")
    ? workspace.read(childPath(folder, "plugin.json"))
    : undefined;
  return /"\$schema"\s*:\s*"[^"]*agent-plugins\.org\//.test(manifest?.text ?? "");
}

const pluginMakersOver: (workspace: Workspace, folder: string) => string[] = query((workspace, folder) => {
  const has = (name: string): boolean => workspace.holds(folder, name);
  const isTop = isFileSystemRoot(folder) || folder === workspace.options.home || has(".git");
  // A repository that is a plugin may also keep rules for the runtimes of those who work on it.
  const above = isTop || RUNTIME_FOLDERS.includes(nameOf(folder)) ? [] : pluginMakersOver(workspace, dirname(folder));
  const isPlugin = ({ manifest, takesAgentPlugins }: PluginRules): boolean =>
    has(dirname(manifest)) || (takesAgentPlugins === true && isAgentPlugin(workspace, folder));
  return RUNTIMES.flatMap(({ id, plugins }) => (plugins && (above.includes(id) || isPlugin(plugins)) ? id : []));
}, isDeepStrictEqual);

const linkedSkillFolders = query((workspace, root): Set<string> => {
  const shelves = SKILL_FOLDERS.map((folder) => childPath(root, folder)).filter((folder) => workspace.exists(folder));
  const links = shelves.flatMap((shelf) =>
    workspace.entriesOf(shelf).flatMap(({ path, isLink }) => (isLink ? path : [])),
  );
  return new Set([...shelves, ...links].map((path) => workspace.realPath(path)));
}, isDeepStrictEqual);
