// What the project's sessions cost, and what they loaded without using it.
import envPaths from "env-paths";
import { InputError } from "../errors";
import { configurationIn, settingsIn } from "../project/settings";
import type { Workspace } from "../project/workspace";
import { foldersOf, STORES, type Home } from "../recordings/stores";
import type { SessionQuestion, UsageQuestion } from "../usage/measure";
import { subjectsIn } from "../usage/subjects";
import { projectOf } from "./project";

export { measureUsage, type UsageQuestion } from "../usage/measure";

const DAY_MS = 24 * 60 * 60_000;

/** Recordings as typed in `folder`. With none, the project's sessions in the home folder. */
export interface SessionsAsked {
  folder: string;
  paths?: string[];
  days?: number;
}

/** What `measureUsage` needs of the workspace. With no `paths` the home folder's own skills count too. */
export function usageQuestion(workspace: Workspace, asked: SessionsAsked): Promise<UsageQuestion> {
  return workspace.settle(() => ({
    ...sessionQuestion(workspace, asked),
    subjects: subjectsIn(workspace, { ...projectOf(workspace), user: !asked.paths?.length }),
  }));
}

export function sessionQuestion(workspace: Workspace, { folder, paths = [], days }: SessionsAsked): SessionQuestion {
  const error = configurationIn(workspace, folder)?.error;
  if (error) throw new InputError(error);
  const { roots, home, env = {} } = workspace.options;
  return {
    paths,
    folder,
    projects: workspace.withRealPaths(roots),
    home: { folder: home!, env },
    since: days === undefined ? 0 : Date.now() - days * DAY_MS,
    cache: `${envPaths("context-budget", { suffix: "" }).cache}/digests`,
    prices: settingsIn(workspace, folder).prices,
  };
}

/** Where sessions were looked for. */
export function sessionFolders(home: Home): string[] {
  return STORES.flatMap((store) => foldersOf(store, home));
}
