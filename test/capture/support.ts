import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { AccountSummary } from "../../shared/src/items";
import { planCommand, planServerCapture, runCapture, type CapturePlan } from "../../server/src/api/capture";
import { newWorkspace } from "../../server/src/api/project";
import type { Capture } from "../../server/src/documents/captureFile";
import { packageFile } from "../../server/src/packageFiles";
import type { Workspace } from "../../server/src/project/workspace";
import { accountsIn } from "../support/memoryWorkspace";
import { CLI_ENV } from "../support/scratch";

export const NODE = process.execPath;

export interface Captured<Kind> {
  capture: Extract<Capture, { kind: Kind }>;
  /** The file's text. */
  saved: string;
  announcement: string;
  remarks: string;
  costs: string[];
}

const onDisk = (folder: string): Workspace => newWorkspace(fs, { roots: [folder] });

async function captured<Kind>(folder: string, planIn: (workspace: Workspace) => CapturePlan): Promise<Captured<Kind>> {
  const workspace = onDisk(folder);
  const plan = planIn(workspace);
  const { costs, remarks } = await runCapture(workspace, plan, { signal: new AbortController().signal, print() {} });
  const saved = fs.readFileSync(plan.path, "utf8");
  const capture = JSON.parse(saved) as Captured<Kind>["capture"];
  return { capture, saved, costs, announcement: plan.announcement.join("\n"), remarks: remarks.join("\n") };
}

export function captureScript(folder: string, args: string[], seconds = 50): Promise<Captured<"command">> {
  return captured(folder, (workspace) => planCommand(workspace, { command: [NODE, ...args], folder, seconds }));
}

export function captureServer(folder: string, name: string, seconds = 50): Promise<Captured<"mcp">> {
  return captured(folder, (workspace) => planServerCapture(workspace, { name, folder, seconds }));
}

export function accountsOnDisk(folder: string): Promise<AccountSummary[]> {
  return accountsIn(onDisk(folder));
}

/** Script text that sends the stand-in one chat request. `system` is an expression. */
export function chatCall(system: string, user = "hi"): string {
  return `await fetch(process.env.OPENAI_BASE_URL + "/chat/completions", { method: "POST", body: JSON.stringify({
    model: "gpt-5", messages: [{ role: "system", content: ${system} }, { role: "user", content: "${user}" }] }) });\n`;
}

/** Script text that never ends, nor does its child, which ignores SIGTERM. Both write down their ids. */
export const HANGS = `
import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
const child = spawn(process.execPath, ["-e", 'process.on("SIGTERM", () => {}); setInterval(() => {}, 1000)'], { stdio: "ignore" });
writeFileSync("pids.json", JSON.stringify([process.pid, child.pid]));
setInterval(() => {}, 1000);
`;

export async function until(holds: () => boolean, what: string): Promise<void> {
  for (let tries = 0; tries < 400 && !holds(); tries++) await sleep(50);
  assert.ok(holds(), what);
}

/** That the two processes of `HANGS` are gone. */
export async function assertEnded(folder: string): Promise<void> {
  const isAlive = (pid: number): boolean => {
    try {
      // One that nobody has reaped yet still takes a signal.
      return (
        process.kill(pid, 0) &&
        !(process.platform === "linux" && /\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, "utf8")))
      );
    } catch {
      return false;
    }
  };
  const pids = JSON.parse(fs.readFileSync(path.join(folder, "pids.json"), "utf8")) as number[];
  await until(() => !pids.some(isAlive), "a process is left");
}

/** The built command line, while it runs. */
export function startCli(
  cwd: string,
  ...args: string[]
): { interrupt(signal: NodeJS.Signals): void; ended: Promise<[number, string]> } {
  const child = spawn(NODE, [packageFile("dist/cli.js"), ...args], {
    cwd,
    env: CLI_ENV,
    stdio: ["ignore", "ignore", "pipe"],
  });
  const status = once(child, "exit").then(([code]) => code as number);
  return { interrupt: (signal) => void child.kill(signal), ended: Promise.all([status, text(child.stderr)]) };
}
