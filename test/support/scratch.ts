import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { packageFile } from "../../server/src/packageFiles";

let scratch: string | undefined;

/** A new folder on disk that holds `files`, for the few tests that run the real program. */
export function scratchFolder(files: Record<string, string | Uint8Array> = {}): string {
  if (!scratch) {
    const created = (scratch = fs.realpathSync(numberedFolder(os.tmpdir(), "context-budget-")));
    process.on("exit", () => fs.rmSync(created, { recursive: true, force: true }));
  }
  const root = numberedFolder(scratch, "w");
  for (const [file, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
    fs.writeFileSync(path.join(root, file), content);
  }
  return root;
}

/** Paths reach the screen, messages and prompts, where a random name would now and then match or count differently. */
function numberedFolder(parent: string, prefix: string): string {
  for (let number = 1; ; number++) {
    const folder = path.join(parent, prefix + String(number).padStart(4, "0"));
    const isNew = fs.mkdirSync(folder, { recursive: true, mode: 0o700 }) !== undefined;
    if (isNew) return folder;
  }
}

export interface CliResult {
  status: number | null;
  stdout: string;
  stderr: string;
}

/** That of a user's CI job, so that a test gives the same result on a developer's machine and in ours. */
export const CLI_ENV: NodeJS.ProcessEnv = { ...process.env, CI: "true", FORCE_COLOR: undefined, NO_COLOR: undefined };

/** Runs the built command line. */
export function runCli(cwd: string, ...args: string[]): CliResult {
  return spawnSync(process.execPath, [packageFile("dist/cli.js"), ...args], {
    cwd,
    encoding: "utf8",
    env: CLI_ENV,
    maxBuffer: 2 ** 28,
    timeout: 50_000,
  });
}
