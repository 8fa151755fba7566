import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { causeOf } from "../../api/errors";
import { surveyQuestion, type Survey, type SurveyQuestion } from "../../api/survey";
import { Thread, type Watch } from "../../api/threads";
import type { Session } from "../session";
import type { PlanJobs } from "./worker";

/** Between two looks at the sessions, the thread rests this long, or ten times as long as the last took. */
const LEAST_REST_MS = 5000;

/** The latest plans, uses and dollars. Nothing here waits for the thread but what the user has just asked for. */
export class Surveys {
  latest?: Survey;
  private readonly thread = new Thread<PlanJobs>("planWorker");
  private sessions: SurveyQuestion["sessions"];
  private isStale = true;
  private running = 0;

  constructor(private readonly session: Session) {
    session.changed.event(() => (this.isStale = true));
  }

  /** For a view that is on show. The editor is told when there is something new. */
  keepUp(): void {
    if (this.isStale && this.running === 0) this.session.inBackground(this.refresh());
  }

  /** From here on, the sessions are followed as they grow. Rejects if the user cancels. */
  async readSessions(sessions: NonNullable<SurveyQuestion["sessions"]>, watch: Watch): Promise<void> {
    await this.refresh(sessions, watch);
    if (!this.sessions) this.session.inBackground(this.followSessions());
    this.sessions = sessions;
  }

  async refresh(sessions = this.sessions, watch?: Watch): Promise<void> {
    const { workspace } = this.session;
    this.isStale = false;
    this.running++;
    const survey = await this.thread
      .run("survey", surveyQuestion(workspace, sessions), watch)
      .catch((error: unknown): Survey => {
        watch?.signal?.throwIfAborted();
        return { plans: workspace.options.roots.map((root) => ({ root, problem: causeOf(error) })), recipes: [] };
      })
      .finally(() => this.running--);
    const isNews = this.isStale || !isDeepStrictEqual(survey, this.latest);
    this.latest = survey;
    if (isNews) this.session.refreshViews();
  }

  private async followSessions(): Promise<never> {
    for (let took = 0; ;) {
      await sleep(Math.max(LEAST_REST_MS, 10 * took), undefined, { ref: false });
      const start = performance.now();
      if (this.running === 0) await this.refresh();
      took = performance.now() - start;
    }
  }
}
