import { exportTo } from "../api/replay";
import type { ExportFlags } from "./simulateCommand";
import { chooseRecordings, readPolicyFile, reportSkipped, setupFor } from "./simulation/inputs";
import { ProgressLine } from "./simulation/progress";

/** Returns the exit status. No export carries strategies, so none runs. */
export async function exportCommand(policyFile: string, flags: ExportFlags): Promise<number> {
  const setup = await setupFor(readPolicyFile(policyFile), flags);
  const progress = new ProgressLine();
  const recordings = flags.recording && chooseRecordings(flags.recording, progress);
  const loaded = await recordings?.loadAll().finally(() => progress.clear());
  const { text, warnings } = await exportTo(flags.to, setup, loaded);
  process.stdout.write(text);
  for (const warning of warnings) process.stderr.write(`context-budget: ${warning}\n`);
  return (recordings && reportSkipped(recordings)) ?? 0;
}
