import { formatNumber, quantity } from "../../../shared/src/format";
import { describeCounters, headline } from "../../../shared/src/replayWords";
import { InputError } from "../api/errors";
import { exportTo, policyAsYaml, targetChoice, tunePolicy, type Policy, type Tuned } from "../api/replay";
import { chooseRecordings, reportSkipped, setupFor } from "./simulation/inputs";
import { conversationName, wrapped } from "./simulation/layout";
import { ProgressLine } from "./simulation/progress";
import { describeWarnings } from "./simulation/replayText";
import { complain, print, printable } from "./terminal";

export interface TuneFlags {
  fit: number;
  for?: string;
  agent?: string;
  format: "yaml" | "python";
}

/** Returns the exit status. */
export async function tuneCommand(paths: readonly string[], flags: TuneFlags): Promise<number> {
  const { name: target, title } = targetChoice(flags.for);
  const setup = await setupFor(startingPolicy(target, flags), flags);
  const progress = new ProgressLine();
  const recordings = chooseRecordings(paths, progress);
  const tuned = await recordings
    .loadAll()
    .then((loaded) => tunePolicy(loaded, { fit: flags.fit, target }, setup, progress))
    .finally(() => progress.clear());

  const status = reportSkipped(recordings);
  if (!tuned.fits) {
    complain(describeMisfit(tuned, flags.fit, title));
    return status ?? 1;
  }
  const comment = explain(tuned, flags.fit, title).flatMap((paragraph) => wrapped(paragraph, 98));
  const { policy } = tuned;
  const text = flags.format === "python" ? (await exportTo(target, { policy })).text : policyAsYaml(policy);
  // A coding agent's settings are a line or two, so they are shown at once.
  if (policy.runtime) comment.push("Its settings:", ...(await exportTo(target, { policy })).text.trimEnd().split("\n"));
  print(comment.map((line) => `# ${printable(line)}\n`).join("") + text, flags.format);
  return status ?? 0;
}

/** Harnest can enforce the size too, and does that on its own estimate, so code for it must fit by that count. */
function startingPolicy(target: string, { fit, format }: TuneFlags): Policy {
  if (target === "harnest") return { ...(format === "python" && { counter: "estimate" }), max_input_tokens: fit };
  if (format === "yaml") return {};
  throw new InputError(`--format python prints Harnest's TokenPolicy. Save the YAML, then run export --to ${target}.`);
}

function explain({ report, warnings }: Tuned, fit: number, target: string): string[] {
  const { summary, transcripts: reports, caveat } = report;
  const [before, after] = [summary.totals.peak_before, summary.totals.peak_after].map(formatNumber);
  const calls = quantity(summary.calls, "recorded call");
  return [
    summary.totals.peak_before <= fit
      ? `For ${target}. The largest of ${calls} has ${before} tokens, so all fit ${formatNumber(fit)} even with no policy.`
      : `For ${target}. Fits ${calls} in ${formatNumber(fit)} tokens: the largest falls from ${before} to ${after}.`,
    headline(summary),
    ...describeCounters(reports),
    caveat,
    ...[...warnings, ...describeWarnings(reports)].map((warning) => `Warning: ${warning}`),
  ];
}

function describeMisfit({ report: { transcripts: reports }, peak }: Tuned, fit: number, target: string): string {
  const worst = reports.find(({ totals }) => totals.peak_after === peak)!;
  const { call } = worst.calls.find(({ input_after }) => input_after.tokens === peak)!;
  return (
    `Nothing fits ${quantity(fit, "token")}. Under the tightest policy for ${target}, call ${call} of ` +
    `${conversationName(worst, reports)} still has ${formatNumber(peak)}.`
  );
}
