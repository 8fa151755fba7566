import { formatNumber, quantity } from "../../../shared/src/format";
import { REPLAY_CAVEAT, type ConversationReport } from "../../../shared/src/replay";
import { summarize } from "../../../shared/src/replaySummary";
import { describeCounters, headline } from "../../../shared/src/replayWords";
import { policyToPython, policyToYaml, replay, tune, type Conversation, type Policy } from "../simulator";
import { loadAgentOption } from "./agentOption";
import type { TuneFlags } from "./simulateCommand";
import { conversationName, wrapped } from "./simulation/layout";
import { ProgressLine } from "./simulation/progress";
import { Recordings } from "./simulation/recordings";
import { describeWarnings } from "./simulation/replayText";

/** Returns the exit status. */
export async function tuneCommand(paths: readonly string[], flags: TuneFlags): Promise<number> {
  const agent = flags.agent === undefined ? undefined : await loadAgentOption(flags.agent);
  // Harnest enforces on its own estimate, so a policy for it must fit by that count.
  const base: Policy = flags.format === "python" ? { counter: "estimate" } : {};
  const progress = new ProgressLine();
  const recordings = new Recordings(paths, progress);
  const conversations: Conversation[] = [];
  const search = async (): ReturnType<typeof tune> => {
    for await (const conversation of recordings.conversations()) conversations.push(conversation);
    return tune(conversations, flags.fit, { base, agent, onProgress: (share) => progress.show("Tuning", share) });
  };
  const { fits, policy } = await search().finally(() => progress.clear());

  const reports: ConversationReport[] = [];
  for (const conversation of conversations) reports.push(await replay(conversation, policy, { agent }));
  recordings.reportSkipped();
  if (fits) {
    const comment = explain(reports, flags.fit).flatMap((paragraph) =>
      wrapped(paragraph, 98).map((line) => `# ${line}\n`),
    );
    process.stdout.write(
      comment.join("") + (flags.format === "python" ? policyToPython(policy) : policyToYaml(policy)),
    );
  } else process.stderr.write(`context-budget: ${describeMisfit(reports, flags.fit)}\n`);
  return recordings.files.skippedNamedFile ? 2 : Number(!fits);
}

function explain(reports: readonly ConversationReport[], fit: number): string[] {
  const summary = summarize(reports);
  const { peak_before: before, peak_after: after } = summary.totals;
  const calls = quantity(summary.calls, "recorded call");
  return [
    before <= fit
      ? `The largest of ${calls} has ${formatNumber(before)} tokens, so all fit ${formatNumber(fit)} even with no policy.`
      : `Fits ${calls} in ${formatNumber(fit)} tokens: the largest falls from ${formatNumber(before)} to ${formatNumber(after)}.`,
    headline(summary),
    ...describeCounters(reports),
    REPLAY_CAVEAT,
    ...describeWarnings(reports).map((warning) => `Warning: ${warning}`),
  ];
}

function describeMisfit(reports: readonly ConversationReport[], fit: number): string {
  const worst = reports.reduce((a, b) => (b.totals.peak_after > a.totals.peak_after ? b : a));
  const { peak_after: peak } = worst.totals;
  const { call } = worst.calls.find(({ input_after }) => input_after.tokens === peak)!;
  return (
    `Nothing fits ${quantity(fit, "token")}. With one turn and no tool output, call ${call} of ` +
    `${conversationName(worst, reports)} still has ${formatNumber(peak)}.`
  );
}
