// The replay thread. It keeps the loaded conversations, and with them their counts, from one job to the next.
import { once } from "node:events";
import { parentPort } from "node:worker_threads";
import type { Progress } from "../../../../shared/src/simulatorMessages";
import { causeOf } from "../../api/errors";
import { JOBS } from "./jobs";
import type { FromWorker, ToWorker } from "./replayThread";

const running = new Map<number, AbortController>();
const post = (message: FromWorker): void => parentPort!.postMessage(message);
let queue = Promise.resolve();

parentPort!.on("message", (message: ToWorker) => {
  const { id } = message;
  if (!("name" in message)) {
    running.get(id)?.abort();
    return post({ id, stopped: true });
  }
  const controller = new AbortController();
  const control = { signal: controller.signal, report: (progress: Progress) => post({ id, progress }) };
  running.set(id, controller);
  queue = queue.then(async () => {
    try {
      control.signal.throwIfAborted();
      // A strategy that never answers must not hold up the queue once its job is cancelled.
      const result = await Promise.race([
        JOBS[message.name](message.job as never, control),
        once(control.signal, "abort"),
      ]);
      if (!control.signal.aborted) post({ id, result });
    } catch (error) {
      if (!control.signal.aborted) post({ id, error: causeOf(error) });
    } finally {
      running.delete(id);
    }
  });
});
