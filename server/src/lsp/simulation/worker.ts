// The replay thread. It keeps the loaded conversations, and with them their counts, from one job to the next.
import { formatNumber } from "../../../../shared/src/format";
import type { Settings } from "../../../../shared/src/settingsTree";
import { shownReport } from "../../../../shared/src/shownReport";
import type { CallAddress, Exported, OpenedCall, Replayed } from "../../../../shared/src/simulatorMessages";
import { exportTo, namesStrategies, openCall, simulate, sourceOf, tunePolicy } from "../../api/replay";
import type { Setup, Watch } from "../../api/replay";
import { InputError } from "../../api/errors";
import { serve } from "../../api/threads";
import { loadedRecordings, namesAmong, type Opened } from "./loadedRecordings";

/** A scenario, checked and resolved by the server. */
export interface Job extends Setup, Opened {}

export type ReplayJobs = typeof JOBS;

const JOBS = {
  async replay(job: Job, watch: Watch): Promise<Replayed> {
    const report = await simulate(sourceOf(await loadedRecordings(job, watch), watch), job, watch);
    for (const conversation of report.transcripts) conversation.warnings = conversation.warnings.map(inPanelTerms);
    const chosen = job.recordings.map(namesAmong(job.recordings));
    return {
      report: JSON.stringify(shownReport(report)),
      strategiesLeftOut: job.strategyFolder === undefined && namesStrategies(job.policy),
      files: [...new Set(report.transcripts.map(({ path }) => path))],
      unread: report.skipped.filter(({ path }) => chosen.includes(path)),
    };
  },

  async call(job: Job & CallAddress, watch: Watch): Promise<OpenedCall> {
    const { lost, composition } = await open(job, watch);
    return { lost, composition };
  },

  async diff(job: Job & CallAddress, watch: Watch): Promise<string> {
    return (await open(job, watch)).diff();
  },

  async tune(job: Job & { fit: number; target?: string }, watch: Watch): Promise<Settings> {
    const { fits, policy, peak } = await tunePolicy(await loadedRecordings(job, watch), job, job, watch);
    if (fits) return policy;
    throw new InputError(
      `No policy fits every call in ${formatNumber(job.fit)} tokens. The tightest needs ${formatNumber(peak)}.`,
    );
  },

  async export(job: Job & { target: string }, watch: Watch): Promise<Exported> {
    return exportTo(job.target, job, job.recordings.length > 0 ? await loadedRecordings(job, watch) : undefined, watch);
  },
};

serve(JOBS);

async function open(job: Job & CallAddress, watch: Watch): ReturnType<typeof openCall> {
  const conversation = (await loadedRecordings(job, watch)).all[job.conversation];
  if (!conversation) throw new InputError("That conversation is no longer in the recording. Reload it.");
  return openCall(conversation, job.call, job, watch);
}

function inPanelTerms(warning: string): string {
  return warning.replace("--agent", 'An agent chosen under "Prompt and tools"');
}
