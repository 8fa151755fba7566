// An editor's plans, uses and dollars. They take seconds, so a thread works them out in a workspace of its own.
import fs from "node:fs";
import type { ProjectPlan } from "../../../shared/src/planMessages";
import type { UsageReport } from "../../../shared/src/usage";
import { describeFailure } from "../errors";
import { childPath, resolve } from "../files/paths";
import { WatchedDisk } from "../files/watchedDisk";
import type { Control } from "../pace";
import type { Recipe } from "../plan/recipe";
import type { Workspace, WorkspaceOptions } from "../project/workspace";
import { sessionsIn, STORES, type StoredFile } from "../recordings/stores";
import { RUNTIMES } from "../runtimes/runtimes";
import { Planner, planQuestion, readForPlan } from "./plan";
import { newWorkspace } from "./project";
import { measureUsage, usageQuestion } from "./usage";

export interface SurveyQuestion extends Pick<WorkspaceOptions, "roots" | "fallbacks"> {
  /** The text of tabs, by path. */
  unsaved: Record<string, string>;
  /** Absent until the user has asked for them to be read. */
  sessions?: { days?: number };
}

/** Its paths are absolute. */
export interface Survey {
  plans: ProjectPlan[];
  recipes: Recipe[];
  usage?: UsageReport;
}

/** No step depends on code, so typing in it starts no work. */
const PLANNED_FILE = /\.(?:mdc?|jsonc?|toml|ya?ml)$/i;

export function surveyQuestion(workspace: Workspace, sessions: SurveyQuestion["sessions"]): SurveyQuestion {
  const { roots, fallbacks } = workspace.options;
  const unsaved = [...workspace.unsavedTexts()].filter(([path]) => PLANNED_FILE.test(path));
  return { roots, fallbacks, sessions, unsaved: Object.fromEntries(unsaved) };
}

export class Surveyor {
  private readonly disk = new WatchedDisk(fs);
  private readonly workspace = newWorkspace(fs, {}, this.disk);
  private tabs: string[] = [];
  private last?: { basis: string; survey: Survey };

  /** The last answer again, unless a file that it read, a session or the question has changed. */
  async survey(question: SurveyQuestion, control: Control): Promise<Survey> {
    const { workspace } = this;
    const { roots, fallbacks, unsaved, sessions } = question;
    if (this.disk.update(workspace)) this.last = undefined;
    workspace.options = { ...workspace.options, roots, fallbacks };
    for (const path of new Set([...this.tabs, ...Object.keys(unsaved)])) workspace.setBuffer(path, unsaved[path]);
    this.tabs = Object.keys(unsaved);
    const basis = JSON.stringify([question, sessions && (await this.storedSessions())]);
    if (this.last?.basis === basis) return this.last.survey;

    const survey: Survey = { plans: [], recipes: [] };
    for (const root of roots) {
      try {
        if (sessions) survey.usage ??= await this.usage(root, sessions.days, control);
        await this.addPlan(survey, root, sessions, control.signal);
      } catch (error) {
        control.signal?.throwIfAborted();
        survey.plans.push({ root, problem: describeFailure(error).replaceAll(childPath(root, ""), "") });
      }
    }
    this.last = { basis, survey };
    return survey;
  }

  /** Of all the roots together. */
  private async usage(folder: string, days: number | undefined, control: Control): Promise<UsageReport> {
    const report = await measureUsage(await usageQuestion(this.workspace, { folder, days }), control);
    return {
      ...report,
      items: report.items.map((item) => ({ ...item, path: item.path && resolve(folder, item.path) })),
    };
  }

  private async addPlan(
    survey: Survey,
    root: string,
    sessions: SurveyQuestion["sessions"],
    signal?: AbortSignal,
  ): Promise<void> {
    const question = {
      ...planQuestion(this.workspace, { folder: root, ...sessions }),
      projects: this.workspace.withRealPaths([root]),
    };
    const planner = new Planner(this.workspace, question, sessions && (await readForPlan(question, { signal })));
    const recipes = planner.plan.steps.map(({ id }) => planner.recipeOf(id));
    const helped = Object.fromEntries([
      ...planner.plan.applied.map(({ id }) => [id, ownerOf(id)] as const),
      ...recipes.map((recipe) => [recipe.id, helpedBy(recipe)] as const),
    ]);
    survey.plans.push({ root, plan: planner.plan, helped, hasReadSessions: sessions !== undefined });
    survey.recipes.push(...recipes);
  }

  private async storedSessions(): Promise<StoredFile[]> {
    const { roots, home, env } = this.workspace.options;
    const [projects, files] = [this.workspace.withRealPaths(roots), [] as StoredFile[]];
    for (const store of STORES)
      for await (const file of sessionsIn(store, projects, { folder: home!, env: env! })) files.push(file);
    return files;
  }
}

function helpedBy({ id, settings, byAccount }: Recipe): string[] {
  return settings ? ownerOf(id) : byAccount.flatMap(({ name, tokens }) => (tokens > 0 ? name : []));
}

/** The runtime whose settings a step changes. Its id starts the step's. */
function ownerOf(stepId: string): string[] {
  return RUNTIMES.flatMap(({ id, title }) => (stepId.startsWith(`${id}/`) ? title : []));
}
