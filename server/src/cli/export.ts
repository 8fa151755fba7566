import { exportTo } from "../api/replay";
import { chooseRecordings, readPolicyFile, reportSkipped, setupFor } from "./simulation/inputs";
import { ProgressLine } from "./simulation/progress";
import { complain, print } from "./terminal";

export interface ExportFlags {
  to: string;
  recording?: string[];
  agent?: string;
}

/** Returns the exit status. No export carries strategies, so none runs. */
export async function exportCommand(policyFile: string, flags: ExportFlags): Promise<number> {
  const setup = await setupFor(readPolicyFile(policyFile), flags);
  const progress = new ProgressLine();
  const recordings = flags.recording && chooseRecordings(flags.recording, progress);
  const loaded = await recordings?.loadAll().finally(() => progress.clear());
  const { text, warnings } = await exportTo(flags.to, setup, loaded);
  print(text, "code");
  for (const warning of warnings) complain(warning);
  return (recordings && reportSkipped(recordings)) ?? 0;
}
