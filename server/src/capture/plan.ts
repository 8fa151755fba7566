import { quantity } from "../../../shared/src/format";
import type { Capture } from "../documents/captureFile";
import { InputError } from "../errors";
import { captureAt, captureProblemAt } from "../inventory/servers/captures";
import { dirname, relative } from "../files/paths";
import type { Workspace } from "../project/workspace";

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

/** As it would be typed. */
export function commandLine(words: readonly string[]): string {
  return words.map((word) => (/^[\w@%+=:,./\\*-]+$/.test(word) ? word : JSON.stringify(word))).join(" ");
}

/** A capture replaces an earlier one of its kind, even a broken one, and no other file. */
export function ensureReplaceable(workspace: Workspace, path: string, kind: Capture["kind"], advice: string): void {
  const found = captureAt(workspace, path);
  const shown = relative(dirname(dirname(path)), path);
  if (!found || found.capture?.kind === kind) return;
  if (found.capture) {
    throw new InputError(`${shown} holds the capture of ${kind === "mcp" ? "a command" : "an MCP server"}. ${advice}`);
  }
  if (new RegExp(`"version": 1,\\s*"kind": "${kind}"`).test(workspace.read(path)?.text ?? "")) return;
  throw new InputError(
    `${shown} is not replaced, since ${captureProblemAt(workspace, path)}. Move or delete it first.`,
  );
}
