import { Console } from "node:console";
import fs from "node:fs";
import { dirname } from "pathe";
import { quantity } from "../../../shared/src/format";
import type { ConversationReport, ReplayReport } from "../../../shared/src/replay";
import { replayReport } from "../../../shared/src/replaySummary";
import { InputError } from "../errors";
import { checkSettings, readSettings } from "../settings/readSettings";
import { inspectCall, loadStrategies, policySchema, replay } from "../simulator";
import type { Conversation, Policy, ReplayOptions } from "../simulator";
import { RepeatedCalls } from "../simulator/repeatedCalls";
import { SourceText } from "../text/sourceText";
import { contentOnDisk } from "../workspace/disk";
import { loadAgentOption } from "./agentOption";
import { absolutePath } from "./project";
import type { SimulateFlags } from "./simulateCommand";
import { ProgressLine } from "./simulation/progress";
import { Recordings } from "./simulation/recordings";
import { replayAsText } from "./simulation/replayText";

/** Returns the exit status. */
export async function simulate(paths: readonly string[], flags: SimulateFlags): Promise<number> {
  const policy = readPolicy(flags);
  // What a strategy logs must not land in the JSON.
  globalThis.console = new Console(process.stderr);
  const options: ReplayOptions = {
    strategies: await loadStrategies(policy, dirname(absolutePath(flags.policy ?? "."))),
    agent: flags.agent === undefined ? undefined : await loadAgentOption(flags.agent),
  };
  const progress = new ProgressLine();
  const recordings = new Recordings(paths, progress);
  const chosen = flags.conversation ?? (flags.request === undefined ? undefined : 1);
  const conversations = chosen ? only(chosen, recordings.conversations()) : recordings.conversations();
  let output = "";
  let stopped = false;
  try {
    const reports: ConversationReport[] = [];
    const repeated = new RepeatedCalls();
    for await (const conversation of conversations) {
      options.onProgress = recordings.showReplay;
      if (flags.request === undefined) {
        const report = await replay(conversation, policy, options);
        reports.push({ ...report, warnings: [...report.warnings, ...repeated.warningsOn(conversation)] });
      } else output = asJson((await inspectCall(conversation, policy, flags.request, options)).after);
    }
    const report = replayReport(reports, recordings.skipped);
    if (flags.request === undefined) output = await format(report, policy, flags);
    stopped = report.summary.totals.blocked + report.summary.aborts > 0;
  } finally {
    progress.clear();
  }
  process.stdout.write(output);
  recordings.reportSkipped();
  return recordings.skippedNamedFile ? 2 : Number(stopped);
}

function readPolicy({ policy: typed, tier }: SimulateFlags): Policy {
  const override = tier === undefined ? {} : checkSettings({ tier }, policySchema, "Option");
  if (typed === undefined) return override;
  const path = absolutePath(typed);
  const { text, problem } = contentOnDisk(fs, path);
  if (problem !== undefined) throw new InputError(`Cannot read ${typed}: ${problem}`);
  return { ...readSettings(new SourceText(path, text), policySchema, typed), ...override };
}

async function* only(number: number, conversations: AsyncIterable<Conversation>): AsyncGenerator<Conversation> {
  let seen = 0;
  for await (const conversation of conversations) {
    if (++seen < number) continue;
    yield conversation;
    return;
  }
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
