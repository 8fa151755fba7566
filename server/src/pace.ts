import { setImmediate } from "node:timers/promises";
import type { Progress } from "../../shared/src/simulatorMessages";

/** How a caller follows and stops long work. */
export interface Control {
  /** Once it aborts, the work rejects with its reason. */
  signal?: AbortSignal;
  /** The share done, from 0 to 1. Called some twenty times a second, and never for quick work. */
  onProgress?: (share: number) => void;
}

/** The same for work in several steps, each of which gives its name. */
export interface Watch {
  signal?: AbortSignal;
  report(progress: Progress): void;
}

/** For one step. */
export function controlOf(watch: Watch, task: string): Control {
  return { signal: watch.signal, onProgress: (fraction) => watch.report({ task, fraction }) };
}

const SLICE_MS = 50;

/** Lets a long loop report progress and hear of a cancellation: `if (pace.due()) await pace.pause(share)`. */
export class Pace {
  private resumed = performance.now();

  constructor(private readonly control: Control = {}) {
    control.signal?.throwIfAborted();
  }

  due(): boolean {
    return performance.now() - this.resumed > SLICE_MS;
  }

  async pause(share: number): Promise<void> {
    this.control.onProgress?.(Math.min(1, share));
    await setImmediate();
    this.control.signal?.throwIfAborted();
    this.resumed = performance.now();
  }
}
