import { setTimeout as sleep } from "node:timers/promises";

/** Repeats `check` until its assertions hold, and returns its result. After a minute, its last failure is thrown. */
export async function eventually<T>(check: () => T | PromiseLike<T>, timeoutMs = 60_000): Promise<T> {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(100);
    }
  }
}
