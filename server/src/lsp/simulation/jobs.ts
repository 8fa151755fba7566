import { Document, visit } from "yaml";
import { formatNumber } from "../../../../shared/src/format";
import type { CallDetail, ConversationReport, ModelRequest } from "../../../../shared/src/replay";
import { replayReport } from "../../../../shared/src/replaySummary";
import type { Settings } from "../../../../shared/src/settingsTree";
import { shownReport } from "../../../../shared/src/shownReport";
import type { CallAddress, OpenedCall, Progress, Replayed, Scenario } from "../../../../shared/src/simulatorMessages";
import { InputError } from "../../errors";
import { RepeatedCalls, inspectCall, loadStrategies, replay, strategyModulesOf, tune } from "../../simulator";
import type { AgentPrompt, Policy, ReplayOptions } from "../../simulator";
import { Pace } from "../../pace";
import { loadedTranscripts } from "./loadedTranscripts";

/** A scenario, checked and resolved by the server. */
export interface Job extends Pick<Scenario, "transcripts" | "openedAt"> {
  policy: Policy;
  /** What the policy's `strategies` are relative to. Without it none runs. */
  strategyFolder?: string;
  prompt?: AgentPrompt;
}

export interface JobControl {
  signal: AbortSignal;
  report(progress: Progress): void;
}

export type JobName = keyof typeof JOBS;
export type JobParams<Name extends JobName> = Omit<Parameters<(typeof JOBS)[Name]>[0], keyof Job>;
export type JobResult<Name extends JobName> = Awaited<ReturnType<(typeof JOBS)[Name]>>;

/** The work that runs in the replay thread. */
export const JOBS = {
  async replay(job: Job, control: JobControl): Promise<Replayed> {
    const { conversations, skipped } = await loadedTranscripts(job, control);
    const options = await optionsFor(job, control);
    const total = conversations.reduce((sum, { calls }) => sum + calls.length, 0);
    const reports: ConversationReport[] = [];
    const repeated = new RepeatedCalls();
    let done = 0;
    const report = (calls: number): void => control.report({ task: "Replaying", fraction: calls / total });
    const pace = new Pace({ signal: control.signal, onProgress: (share) => report(share * total) });
    for (const conversation of conversations) {
      if (pace.due()) await pace.pause(done / total);
      const onProgress = (share: number): void => report(done + share * conversation.calls.length);
      const replayed = await replay(conversation, job.policy, { ...options, onProgress });
      reports.push(repeated.flag({ ...replayed, warnings: replayed.warnings.map(inPanelTerms) }, conversation));
      done += conversation.calls.length;
    }
    return {
      report: JSON.stringify(shownReport(replayReport(reports, skipped))),
      strategiesLeftOut: !options.strategies && strategyModulesOf(job.policy).length > 0,
    };
  },

  async call(job: Job & CallAddress, control: JobControl): Promise<OpenedCall> {
    const { report, composition } = await inspect(job, control);
    return { conversation: job.conversation, call: job.call, lost: report.lost, composition };
  },

  async requests(job: Job & CallAddress, control: JobControl): Promise<{ before: string; after: string }> {
    const { before, after } = await inspect(job, control);
    return { before: readable(before), after: readable(after) };
  },

  async tune(job: Job & { fit: number }, control: JobControl): Promise<Settings> {
    const { conversations } = await loadedTranscripts(job, control);
    const { fits, policy, peak } = await tune(conversations, job.fit, {
      ...(await optionsFor(job, control)),
      base: job.policy,
      onProgress: (fraction) => control.report({ task: "Tuning", fraction }),
    });
    if (fits) return policy;
    throw new InputError(
      `No policy fits every call in ${formatNumber(job.fit)} tokens. The tightest needs ${formatNumber(peak)}.`,
    );
  },
};

async function optionsFor({ policy, strategyFolder, prompt }: Job, { signal }: JobControl): Promise<ReplayOptions> {
  const strategies = strategyFolder === undefined ? undefined : await loadStrategies(policy, strategyFolder);
  return { agent: prompt, strategies, signal };
}

async function inspect(job: Job & CallAddress, control: JobControl): Promise<CallDetail> {
  const conversation = (await loadedTranscripts(job, control)).conversations[job.conversation];
  if (!conversation) throw new InputError("That conversation is no longer in the transcript. Reload it.");
  return inspectCall(conversation, job.policy, job.call, await optionsFor(job, control));
}

function inPanelTerms(warning: string): string {
  return warning.replace("--agent", 'An agent chosen under "Prompt and tools"');
}

/** As YAML in short lines, so that a diff shows just where a text was cut. */
function readable({ messages, ...rest }: ModelRequest): string {
  const document = new Document({ ...rest, messages }, { aliasDuplicateObjects: false });
  visit(document, {
    Scalar(_, scalar) {
      // Only a double-quoted text can be folded where it has no space, as in compact JSON.
      const { value } = scalar;
      if (typeof value === "string" && !value.includes("\n") && /(?:^| )[^ ]{200}/.test(value))
        scalar.type = "QUOTE_DOUBLE";
    },
  });
  return document.toString({ lineWidth: 70, blockQuote: "literal" });
}
