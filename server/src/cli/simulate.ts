import { asJson, quantity } from "../../../shared/src/format";
import type { ReplayReport } from "../../../shared/src/replay";
import * as api from "../api/replay";
import { InputError } from "../api/errors";
import { chooseRecordings, readPolicyFile, reportSkipped, setupFor } from "./simulation/inputs";
import { ProgressLine } from "./simulation/progress";
import { replayAsText } from "./simulation/replayText";
import { hostingStrategies } from "./simulation/strategyHost";
import { print } from "./terminal";

export interface SimulateFlags {
  policy?: string;
  tier?: string;
  agent?: string;
  format: "text" | "json" | "html";
  request?: number;
  conversation?: number;
}

/** Returns the exit status. */
export async function simulate(paths: readonly string[], flags: SimulateFlags): Promise<number> {
  const override = flags.tier === undefined ? {} : api.checkPolicy({ tier: flags.tier }, "Option");
  const policy = { ...(flags.policy !== undefined && readPolicyFile(flags.policy)), ...override };
  const setup = await setupFor(policy, flags);
  const progress = new ProgressLine();
  const recordings = chooseRecordings(paths, progress);
  return hostingStrategies(policy, async () => {
    const { text, stopped } = await replay(recordings, setup, flags, progress).finally(() => progress.clear());
    print(text, flags.request ? "json" : flags.format);
    return reportSkipped(recordings) ?? Number(stopped);
  });
}

interface Outcome {
  text: string;
  /** Whether a call was blocked or a run aborted. */
  stopped: boolean;
}

async function replay(
  recordings: api.ChosenRecordings,
  setup: api.Setup,
  flags: SimulateFlags,
  watch: api.Watch,
): Promise<Outcome> {
  const number = flags.conversation ?? (flags.request && 1);
  const only = number ? await numbered(number, recordings) : undefined;
  if (only && flags.request) {
    return { text: asJson((await api.openCall(only, flags.request, setup, watch)).after), stopped: false };
  }
  const source = only ? api.sourceOf({ all: [only], skipped: recordings.skipped }, watch) : recordings;
  const report = await api.simulate(source, setup, watch);
  const { totals, aborts } = report.summary;
  return { text: await format(report, setup.policy, flags), stopped: totals.blocked + aborts > 0 };
}

async function numbered(number: number, recordings: api.ChosenRecordings): Promise<api.Conversation> {
  let seen = 0;
  for await (const { conversation } of recordings.conversations()) if (++seen === number) return conversation;
  throw new InputError(`There is no conversation ${number}: the input holds ${quantity(seen, "conversation")}`);
}

async function format(report: ReplayReport, policy: api.Policy, flags: SimulateFlags): Promise<string> {
  if (flags.format === "json") return asJson(report);
  if (flags.format === "html") return (await import("./htmlReport")).htmlReport(report, policy);
  return replayAsText(report, { observing: flags.policy === undefined && flags.tier === undefined });
}
