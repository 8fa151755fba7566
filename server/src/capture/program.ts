import { spawnSync, type ChildProcess } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import spawn from "cross-spawn";
import { causeOf, InputError } from "../errors";

/** Between asking a program to end and ending it. */
const GRACE_MS = 2000;
const IS_WINDOWS = process.platform === "win32";
/** A child may leave its process group, but it inherits this variable. Linux lets us find it by that. */
const MARK = "CONTEXT_BUDGET_CAPTURE";
const FINDS_DAEMONS = process.platform === "linux";

export const ENDED_WITH = `with all that it started${FINDS_DAEMONS ? "" : ", but for a daemon"}`;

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
  const mark = randomUUID();
  // An editor runs our server with this set, which would turn any Electron program into Node.
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined, ...options.env, [MARK]: mark };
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
  const end = (signal: NodeJS.Signals): void => {
    signalGroup(child, signal);
    if (FINDS_DAEMONS) signalMarked(`${MARK}=${mark}`, signal);
  };
  const kill = (): void => end("SIGKILL");
  process.once("exit", kill);
  return {
    child,
    ended,
    async stop() {
      end("SIGTERM");
      await Promise.race([closed, sleep(GRACE_MS, undefined, { ref: false })]);
      kill();
      process.off("exit", kill);
      // A child that has left the group may still hold these open.
      for (const stream of child.stdio) stream?.destroy();
    },
  };
}

function signalMarked(mark: string, signal: NodeJS.Signals): void {
  const ourStart = startOf("self");
  for (const pid of fs.readdirSync("/proc").filter((name) => /^\d+$/.test(name))) {
    try {
      if (startOf(pid) >= ourStart && fs.readFileSync(`/proc/${pid}/environ`).includes(mark))
        process.kill(+pid, signal);
    } catch {
      // It has ended, or is another user's.
    }
  }
}

/** In ticks since the machine started. */
function startOf(pid: string): number {
  const stat = fs.readFileSync(`/proc/${pid}/stat`, "utf8");
  return Number(stat.slice(stat.lastIndexOf(")")).split(" ")[20]);
}

function signalGroup({ pid, exitCode }: ChildProcess, signal: NodeJS.Signals): void {
  try {
    if (!IS_WINDOWS) process.kill(-pid!, signal);
    else if (exitCode === null) spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"], { windowsHide: true });
  } catch {
    // None of them is left.
  }
}
