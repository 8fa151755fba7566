// The thread that reads sessions and plans.
import { Surveyor, type Survey, type SurveyQuestion } from "../../api/survey";
import { serve, type JobWatch } from "../../api/threads";

const surveyor = new Surveyor();

const JOBS = {
  survey: (question: SurveyQuestion, watch: JobWatch): Promise<Survey> =>
    surveyor.survey(question, {
      signal: watch.signal,
      onProgress: (fraction) => watch.report({ task: "Reading sessions", fraction }),
    }),
};
export type PlanJobs = typeof JOBS;

serve(JOBS);
