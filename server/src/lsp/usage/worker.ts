// The thread that reads sessions.
import type { UsageReport } from "../../../../shared/src/usage";
import { serve, type JobWatch } from "../../api/threads";
import { measureUsage, type UsageQuestion } from "../../api/usage";

const JOBS = {
  measure: (question: UsageQuestion, watch: JobWatch): Promise<UsageReport> =>
    measureUsage(question, {
      signal: watch.signal,
      onProgress: (fraction) => watch.report({ task: "Reading sessions", fraction }),
    }),
};
export type UsageJobs = typeof JOBS;

serve(JOBS);
