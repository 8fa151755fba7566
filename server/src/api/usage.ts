// What the project's sessions cost, and what they loaded without using it.
import os from "node:os";
import envPaths from "env-paths";
import { InputError } from "../errors";
import { foldersOf, STORES, type Home } from "../recordings/stores";
import type { UsageQuestion } from "../usage/measure";
import { subjectsIn } from "../usage/subjects";
import { canonicalPath } from "../files/paths";
import { configurationIn, settingsIn } from "../project/settings";
import type { Workspace } from "../project/workspace";
import { projectOf } from "./project";

export { measureUsage, type UsageQuestion } from "../usage/measure";

const DAY_MS = 24 * 60 * 60_000;

/** What `measureUsage` needs of the workspace. With no `paths` the home folder is read, for its own skills too. */
export function usageQuestion(
  workspace: Workspace,
  { folder, paths = [], days }: { folder: string; paths?: string[]; days?: number },
): Promise<UsageQuestion> {
  return workspace.settle(() => {
    const error = configurationIn(workspace, folder)?.error;
    if (error) throw new InputError(error);
    const { roots, home = canonicalPath(os.homedir()) } = workspace.options;
    return {
      ...{ paths, folder },
      // A runtime records the folder that it ran in with its links resolved.
      projects: [...new Set(roots.flatMap((root) => [root, workspace.realPath(root)]))],
      home: { folder: home, env: Object.fromEntries(STORES.map(({ variable }) => [variable, process.env[variable]])) },
      since: days === undefined ? 0 : Date.now() - days * DAY_MS,
      cache: `${envPaths("context-budget", { suffix: "" }).cache}/digests`,
      prices: settingsIn(workspace, folder).prices,
      subjects: subjectsIn(workspace, { ...projectOf(workspace), user: paths.length === 0 }),
    };
  });
}

/** Where sessions were looked for. */
export function sessionFolders(home: Home): string[] {
  return STORES.flatMap((store) => foldersOf(store, home));
}
