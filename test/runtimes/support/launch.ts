import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import * as TOML from "smol-toml";
import type { Settings } from "../../../shared/src/settingsTree";
import { scratchFolder } from "../../support/scratch";
import { CACHE, LAUNCHERS, NODE_FOLDER, type Start } from "./launchers";

export interface Running {
  /** Its home folder, where it keeps its sessions. */
  home: string;
  /** With all that it printed. */
  ended: Promise<string>;
  stop(): Promise<unknown>;
}

/** A repository with one commit, so that the git status that some runtimes send is the same for every project. */
export function committedProject(
  files: Record<string, string>,
  links: Record<string, string> = {},
  worktree?: string,
): string {
  const project = scratchFolder(files);
  for (const [link, target] of Object.entries(links)) {
    fs.mkdirSync(path.dirname(path.join(project, link)), { recursive: true });
    fs.symlinkSync(target, path.join(project, link));
  }
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  for (const command of [
    "init --quiet --initial-branch=main",
    "add --all",
    "commit --quiet --allow-empty --message=Start",
    ...(worktree ? [`worktree add --quiet ${worktree}`] : []),
  ]) {
    execFileSync("git", [...identity, ...command.split(" ")], { cwd: project });
  }
  return project;
}

/** Starts a runtime with a dummy key and nothing of our environment, in a scratch home folder: a new one, unless given. */
export function launch(id: string, start: Start, moreArgs: string[] = [], given?: { home?: string }): Running {
  assert.deepEqual(Object.keys(os.networkInterfaces()), ["lo"], "Start these tests with npm run test:runtimes");
  const launcher = LAUNCHERS[id]!;
  const { args, env, home: files = {} } = launcher.start(start);
  const home = given?.home ?? scratchFolder();
  for (const [file, values] of Object.entries(files)) addSettings(path.join(home, file), values);
  const child = spawn(path.join(CACHE, "node_modules", launcher.program), [...args, ...moreArgs], {
    cwd: start.project,
    env: { ...env, HOME: home, PATH: `${NODE_FOLDER}:/usr/bin:/bin` },
    stdio: ["ignore", "pipe", "pipe"],
    detached: true,
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += String(chunk)));
  const ended = once(child, "exit").then(() => output);
  return {
    home,
    ended,
    stop() {
      if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid!, "SIGKILL");
      return ended;
    },
  };
}

function addSettings(file: string, values: Settings): void {
  const format = file.endsWith(".toml") ? TOML : JSON;
  const own = fs.existsSync(file) ? (format.parse(fs.readFileSync(file, "utf8")) as Settings) : {};
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, format.stringify({ ...own, ...values }));
}
