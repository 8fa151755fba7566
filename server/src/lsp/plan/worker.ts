// The thread that reads sessions and plans.
import { Surveyor, type Survey, type SurveyQuestion } from "../../api/survey";
import { controlOf, serve, type Watch } from "../../api/threads";

const surveyor = new Surveyor();

const JOBS = {
  survey: (question: SurveyQuestion, watch: Watch): Promise<Survey> =>
    surveyor.survey(question, controlOf(watch, "Reading sessions")),
};
export type PlanJobs = typeof JOBS;

serve(JOBS);
