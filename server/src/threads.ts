// Work on another thread. A bundle of its own calls `serve` with its jobs, and a `Thread` runs them by name.
import { once } from "node:events";
import { parentPort, Worker } from "node:worker_threads";
import type { Progress } from "../../shared/src/simulatorMessages";
import { causeOf, describeFailure, InputError } from "./errors";
import { packageFile } from "./packageFiles";
import type { Watch } from "./pace";

/** What a job takes and gives is plain data. */
type Jobs = Record<string, (params: never, watch: Watch) => unknown>;

/** One without a job cancels the job with that id. */
type Order = { id: number; name: string; params: unknown } | { id: number };
type Answer = { id: number } & ({ progress: Progress } | { result: unknown } | { error: string } | { stopped: true });

/** A thread that has not heard of a cancellation by then is stuck, most likely in the user's code, and is replaced. */
const PATIENCE_MS = 3000;

interface Pending {
  order: Order;
  report?: Watch["report"];
  resolve(result: unknown): void;
  reject(error: Error): void;
}

/** Runs jobs one at a time, in the order asked. It starts with the first, and keeps what they remember until `stop`. */
export class Thread<Served extends Jobs> {
  private worker?: Worker;
  private readonly pending = new Map<number, Pending>();
  private watchdog?: NodeJS.Timeout;
  private lastId = 0;

  /** `bundle` is the name of an entry point in esbuild.mjs. */
  constructor(private readonly bundle: string) {}

  /** Rejects with a message for the user, and at once when the signal aborts. */
  run<Name extends keyof Served & string>(
    name: Name,
    params: Parameters<Served[Name]>[0],
    { signal, report }: Partial<Watch> = {},
  ): Promise<Awaited<ReturnType<Served[Name]>>> {
    const order = { id: ++this.lastId, name, params };
    return new Promise((resolve, reject) => {
      if (signal?.aborted) return reject(new InputError("Cancelled"));
      this.pending.set(order.id, { order, report, resolve, reject });
      this.send(order);
      signal?.addEventListener("abort", () => this.cancel(order.id));
    });
  }

  /** Frees all that the thread holds. The next job starts a new one. */
  async stop(cause = "Cancelled"): Promise<void> {
    for (const id of this.pending.keys()) this.take(id)?.reject(new InputError(cause));
    await this.dropWorker();
  }

  private cancel(id: number): void {
    if (!this.pending.has(id)) return;
    this.take(id)?.reject(new InputError("Cancelled"));
    this.send({ id });
    this.watchdog ??= setTimeout(() => {
      void this.dropWorker();
      for (const { order } of this.pending.values()) this.send(order);
    }, PATIENCE_MS).unref();
  }

  private send(order: Order): void {
    (this.worker ??= this.start()).postMessage(order);
  }

  private start(): Worker {
    // What the user's code prints must not get into the protocol, which may be on stdout.
    const worker = new Worker(packageFile(`dist/${this.bundle}.js`), { stdout: true });
    worker.stdout.on("data", (chunk: Buffer) => process.stderr.write(chunk));
    const fail = (cause: string): void => void (worker === this.worker && this.stop(`The work stopped: ${cause}`));
    worker.on("message", (answer: Answer) => this.receive(answer));
    worker.on("error", (error) => fail(causeOf(error)));
    worker.on("exit", () => fail("code that it ran ended its thread"));
    return worker;
  }

  private receive(answer: Answer): void {
    if ("stopped" in answer) this.clearWatchdog();
    else if ("result" in answer) this.take(answer.id)?.resolve(answer.result);
    else if ("error" in answer) this.take(answer.id)?.reject(new InputError(answer.error));
    else this.pending.get(answer.id)?.report?.(answer.progress);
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

/** The thread's own side. */
export function serve(jobs: Jobs): void {
  const running = new Map<number, AbortController>();
  const post = (answer: Answer): void => parentPort!.postMessage(answer);
  let queue = Promise.resolve();
  parentPort!.on("message", (order: Order) => {
    const { id } = order;
    if (!("name" in order)) {
      running.get(id)?.abort();
      return post({ id, stopped: true });
    }
    const { signal } = running.set(id, new AbortController()).get(id)!;
    queue = queue.then(async () => {
      try {
        signal.throwIfAborted();
        const work = jobs[order.name]!(order.params as never, { signal, report: (progress) => post({ id, progress }) });
        // A job that never answers must not hold up the queue once it is cancelled.
        post({ id, result: await Promise.race([work, once(signal, "abort").then(() => undefined)]) });
      } catch (error) {
        post({ id, error: describeFailure(error) });
      } finally {
        running.delete(id);
      }
    });
  });
}
