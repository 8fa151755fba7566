import fs from "node:fs";
import { dirname } from "pathe";
import { quantity } from "../../../shared/src/format";
import type { ConversationReport, ReplayReport } from "../../../shared/src/replay";
import { replayReport } from "../../../shared/src/replaySummary";
import { InputError } from "../errors";
import { checkSettings, readSettings } from "../text/readSettings";
import { RepeatedCalls, inspectCall, loadStrategies, policySchema, replay, strategyModulesOf } from "../simulator";
import type { Conversation, Policy, ReplayOptions } from "../simulator";
import { SourceText } from "../text/sourceText";
import { contentOnDisk } from "../workspace/disk";
import { loadAgentOption } from "./agentOption";
import { absolutePath } from "./project";
import type { SimulateFlags } from "./simulateCommand";
import { ProgressLine } from "./simulation/progress";
import { Recordings } from "./simulation/recordings";
import { replayAsText } from "./simulation/replayText";
import { hostStrategies } from "./simulation/strategyHost";

/** Returns the exit status. */
export async function simulate(paths: readonly string[], flags: SimulateFlags): Promise<number> {
  const policy = readPolicy(flags);
  const progress = new ProgressLine();
  const recordings = new Recordings(paths, progress);
  const print = process.stdout.write.bind(process.stdout);
  const release = strategyModulesOf(policy).length > 0 ? hostStrategies() : undefined;
  try {
    const { text, stopped } = await replayAll(recordings, policy, flags).finally(() => progress.clear());
    await new Promise((printed) => print(text, printed));
    recordings.reportSkipped();
    return recordings.files.skippedNamedFile ? 2 : Number(stopped);
  } finally {
    release?.();
  }
}

interface Outcome {
  text: string;
  /** Whether a call was blocked or a run aborted. */
  stopped: boolean;
}

async function replayAll(recordings: Recordings, policy: Policy, flags: SimulateFlags): Promise<Outcome> {
  const options: ReplayOptions = {
    strategies: await loadStrategies(policy, dirname(absolutePath(flags.policy ?? "."))),
    agent: flags.agent === undefined ? undefined : await loadAgentOption(flags.agent),
    onProgress: (share) => recordings.showReplay?.(share),
  };
  if (flags.request !== undefined) {
    const conversation = await numbered(flags.conversation ?? 1, recordings);
    return { text: asJson((await inspectCall(conversation, policy, flags.request, options)).after), stopped: false };
  }
  const conversations = flags.conversation
    ? [await numbered(flags.conversation, recordings)]
    : recordings.conversations();
  const reports: ConversationReport[] = [];
  const repeated = new RepeatedCalls();
  for await (const conversation of conversations) {
    reports.push(repeated.flag(await replay(conversation, policy, options), conversation));
  }
  const report = replayReport(reports, recordings.files.skipped);
  const { totals, aborts } = report.summary;
  return { text: await format(report, policy, flags), stopped: totals.blocked + aborts > 0 };
}

function readPolicy({ policy: typed, tier }: SimulateFlags): Policy {
  const override = tier === undefined ? {} : checkSettings({ tier }, policySchema, "Option");
  if (typed === undefined) return override;
  const path = absolutePath(typed);
  const { text, problem } = contentOnDisk(fs, path);
  if (problem !== undefined) throw new InputError(`Cannot read ${typed}: ${problem}`);
  return { ...readSettings(new SourceText(path, text), policySchema, typed), ...override };
}

async function numbered(number: number, recordings: Recordings): Promise<Conversation> {
  let seen = 0;
  for await (const conversation of recordings.conversations()) if (++seen === number) return conversation;
  throw new InputError(`There is no conversation ${number}: the input holds ${quantity(seen, "conversation")}`);
}

async function format(report: ReplayReport, policy: Policy, flags: SimulateFlags): Promise<string> {
  if (flags.format === "json") return asJson(report);
  if (flags.format === "html") return (await import("./htmlReport")).htmlReport(report, policy);
  return replayAsText(report, { observing: flags.policy === undefined && flags.tier === undefined });
}

function asJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
