// What simulate, tune and export take from the command line.
import { dirname } from "../../api/files";
import { ChosenRecordings, parsePolicy, type Policy, type Setup } from "../../api/replay";
import { policyTextAt, replayInputs } from "../../api/replayInputs";
import { absolutePath, openWorkspace, shownPath } from "../project";
import { complain, printable } from "../terminal";
import type { ProgressLine } from "./progress";

export function readPolicyFile(typed: string): Policy {
  return parsePolicy(policyTextAt(absolutePath(typed), typed), typed);
}

/** Strategies may run only if `typed.policy` names the file that `policy` is from. */
export async function setupFor(policy: Policy, typed: { policy?: string; agent?: string }): Promise<Setup> {
  const agent = typed.agent === undefined ? undefined : { path: absolutePath(typed.agent), shown: typed.agent };
  const strategyFolder = typed.policy === undefined ? undefined : dirname(absolutePath(typed.policy));
  return { policy, strategyFolder, ...(await replayInputs(openWorkspace(), absolutePath("."), agent)) };
}

export function chooseRecordings(typedPaths: readonly string[], progress: ProgressLine): ChosenRecordings {
  return new ChosenRecordings(typedPaths.map(absolutePath), shownPath, progress, printable);
}

/** Names the skipped files on stderr, so that no format hides them. Gives the exit status, if that decides it. */
export function reportSkipped({ files }: ChosenRecordings): number | undefined {
  for (const line of files.describeSkipped()) complain(printable(line));
  return files.skippedNamedFile ? 2 : undefined;
}
