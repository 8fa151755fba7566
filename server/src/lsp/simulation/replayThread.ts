import { Worker } from "node:worker_threads";
import type { CancellationToken } from "vscode-languageserver";
import type { Progress } from "../../../../shared/src/simulatorMessages";
import { causeOf } from "../../api/errors";
import { packageFile } from "../../api/files";
import type { Job, JobName, JobParams, JobResult } from "./jobs";

/** A message without a job cancels the one with that id. */
export type ToWorker = { id: number; name: JobName; job: Job } | { id: number };
export type FromWorker = { id: number } & (
  { progress: Progress } | { result: unknown } | { error: string } | { stopped: true }
);

/** A thread that has not heard of a cancellation by then is stuck, most likely in a strategy, and is replaced. */
const PATIENCE_MS = 3000;

interface Pending {
  message: ToWorker;
  resolve(result: unknown): void;
  reject(error: Error): void;
}

/** Runs replays off the server's thread, one at a time, so that typing never waits for one. */
export class ReplayThread {
  private worker?: Worker;
  private readonly pending = new Map<number, Pending>();
  private watchdog?: NodeJS.Timeout;
  private lastId = 0;

  constructor(private readonly onProgress: (progress: Progress) => void) {}

  run<Name extends JobName>(
    name: Name,
    job: Job & JobParams<Name>,
    token: CancellationToken,
  ): Promise<JobResult<Name>> {
    const id = ++this.lastId;
    return new Promise((resolve, reject) => {
      if (token.isCancellationRequested) return reject(new Error("Cancelled"));
      this.pending.set(id, { message: { id, name, job }, resolve, reject });
      this.send({ id, name, job });
      token.onCancellationRequested(() => this.cancel(id));
    });
  }

  /** Frees the loaded conversations. The next job starts a new thread. */
  async stop(cause = "Cancelled"): Promise<void> {
    for (const id of this.pending.keys()) this.take(id)?.reject(new Error(cause));
    await this.dropWorker();
  }

  private cancel(id: number): void {
    if (!this.pending.has(id)) return;
    this.take(id)?.reject(new Error("Cancelled"));
    this.send({ id });
    this.watchdog ??= setTimeout(() => {
      void this.dropWorker();
      for (const { message } of this.pending.values()) this.send(message);
    }, PATIENCE_MS).unref();
  }

  private send(message: ToWorker): void {
    (this.worker ??= this.start()).postMessage(message);
  }

  private start(): Worker {
    // What a strategy prints must not get into the protocol, which may be on stdout.
    const worker = new Worker(packageFile("dist/replayWorker.js"), { stdout: true });
    worker.stdout.on("data", (chunk: Buffer) => process.stderr.write(chunk));
    const fail = (cause: string): void => void (worker === this.worker && this.stop(`The replay stopped: ${cause}`));
    worker.on("message", (message: FromWorker) => this.receive(message));
    worker.on("error", (error) => fail(causeOf(error)));
    worker.on("exit", () => fail("a strategy ended its thread"));
    return worker;
  }

  private receive(message: FromWorker): void {
    if ("stopped" in message) this.clearWatchdog();
    else if ("result" in message) this.take(message.id)?.resolve(message.result);
    else if ("error" in message) this.take(message.id)?.reject(new Error(message.error));
    else if (this.pending.has(message.id)) this.onProgress(message.progress);
  }

  private take(id: number): Pending | undefined {
    const pending = this.pending.get(id);
    this.pending.delete(id);
    return pending;
  }

  private async dropWorker(): Promise<void> {
    const { worker } = this;
    this.worker = undefined;
    this.clearWatchdog();
    await worker?.terminate();
  }

  private clearWatchdog(): void {
    clearTimeout(this.watchdog);
    this.watchdog = undefined;
  }
}
