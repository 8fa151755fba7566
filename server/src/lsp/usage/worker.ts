// The thread that reads sessions. It answers one question and ends, which frees all that it read.
import { parentPort, workerData } from "node:worker_threads";
import type { UsageReport } from "../../../../shared/src/usage";
import { describeFailure } from "../../api/errors";
import { measureUsage, type UsageQuestion } from "../../api/usage";

export type FromWorker = { percent: number } | { report: UsageReport } | { error: string };

const post = (message: FromWorker): void => parentPort!.postMessage(message);

let percent = 0;
const onProgress = (share: number): void => {
  if (Math.floor(100 * share) > percent) post({ percent: (percent = Math.floor(100 * share)) });
};

measureUsage(workerData as UsageQuestion, { onProgress }).then(
  (report) => post({ report }),
  (error: unknown) => post({ error: describeFailure(error) }),
);
