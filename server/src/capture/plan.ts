import { quantity } from "../../../shared/src/format";
import type { Capture } from "../documents/captureFile";

/** A capture that is ready to start. Making one starts nothing. */
export interface CapturePlan {
  /** What will be started and when it will be ended, a line each, with no secret. */
  announcement: string[];
  /** The file that it will write. */
  path: string;
  run(host: CaptureHost): Promise<Outcome>;
}

export interface CaptureHost {
  /** The user wants it to end now. */
  signal: AbortSignal;
  /** Takes what the program prints. */
  print(text: string): void;
  /** A command may read our own standard input. */
  sharesInput?: boolean;
}

export interface Outcome {
  capture: Capture;
  /** What the user should know of it, a sentence each. */
  remarks: string[];
}

/** Settles with why the wait was cut short, to complete "It was …". `release` must follow. */
export function deadline(seconds: number, signal: AbortSignal): { passed: Promise<string>; release(): void } {
  let timer: NodeJS.Timeout;
  const passed = new Promise<string>((resolve) => {
    timer = setTimeout(resolve, 1000 * seconds, `stopped after ${quantity(seconds, "second")}`);
    if (signal.aborted) resolve("cancelled");
    signal.addEventListener("abort", () => resolve("cancelled"), { once: true });
  });
  return { passed, release: () => clearTimeout(timer) };
}
