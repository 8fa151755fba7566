import { spawnSync, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import spawn from "cross-spawn";
import { causeOf, InputError } from "../errors";

/** Between asking a program to end and ending it. */
const GRACE_MS = 2000;
const IS_WINDOWS = process.platform === "win32";

export interface ProgramOptions {
  cwd: string;
  /** Over our own. */
  env: NodeJS.ProcessEnv;
  stdin: "pipe" | "inherit" | "ignore";
  /** The one word is a line for the shell. */
  shell?: boolean;
}

/** One of the user's programs. */
export interface Program {
  child: ChildProcess;
  /** Nothing where it ended well; else how it did, as "ended with status 1". */
  ended: Promise<string | undefined>;
  /** Ends it, and all that it started. */
  stop(): Promise<void>;
}

export async function startProgram([name, ...args]: readonly string[], options: ProgramOptions): Promise<Program> {
  const { cwd, stdin, shell } = options;
  // An editor runs our server with this set, which would turn any Electron program into Node.
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined, ...options.env };
  let child: ChildProcess;
  try {
    // As the leader of a process group, so that one signal reaches its children too.
    child = spawn(name!, args, {
      cwd,
      env,
      shell,
      stdio: [stdin, "pipe", "pipe"],
      detached: !IS_WINDOWS,
      windowsHide: true,
    });
    await once(child, "spawn");
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === "ENOENT";
    throw new InputError(`Cannot start ${name}: ${isMissing ? "no such program" : causeOf(error)}`);
  }
  // A server that has ended cannot be written to. That it ended is what the user is told.
  child.stdin?.on("error", () => undefined);
  const closed = new Promise((resolve) => child.on("close", resolve));
  const ended = new Promise<string | undefined>((resolve) => {
    child.on("error", (error) => resolve(`failed (${causeOf(error)})`));
    child.on("exit", (status, signal) =>
      resolve(status === 0 ? undefined : signal ? `was ended by ${signal}` : `ended with status ${status}`),
    );
  });
  const kill = (): void => signalAll(child, "SIGKILL");
  process.once("exit", kill);
  return {
    child,
    ended,
    async stop() {
      signalAll(child, "SIGTERM");
      await Promise.race([closed, sleep(GRACE_MS, undefined, { ref: false })]);
      kill();
      process.off("exit", kill);
      // A child that has left the group may still hold these open.
      for (const stream of child.stdio) stream?.destroy();
    },
  };
}

function signalAll({ pid, exitCode }: ChildProcess, signal: NodeJS.Signals): void {
  try {
    if (!IS_WINDOWS) process.kill(-pid!, signal);
    else if (exitCode === null) spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"], { windowsHide: true });
  } catch {
    // None of them is left.
  }
}
