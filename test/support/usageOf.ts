import { measureUsage, type UsageQuestion } from "../../server/src/api/usage";
import type { UsageReport } from "../../shared/src/usage";
import { scratchFolder } from "./scratch";

/** Asks about the recordings in `folder`, with no project and an empty cache. */
export function questionOn(folder: string, rest: Partial<UsageQuestion> = {}): UsageQuestion {
  const home = { folder, env: {} };
  return {
    paths: [folder],
    folder,
    projects: [],
    home,
    since: 0,
    prices: {},
    subjects: [],
    cache: scratchFolder(),
    ...rest,
  };
}

export function usageOfFiles(files: Record<string, string>, rest?: Partial<UsageQuestion>): Promise<UsageReport> {
  return measureUsage(questionOn(scratchFolder(files), rest));
}
