// The command line makes every word and verdict. This fetches the history that it needs, and posts the comment.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { keepComment } from "./comment";

const {
  GITHUB_BASE_REF: branch,
  GITHUB_EVENT_PATH,
  GITHUB_STEP_SUMMARY,
  PROJECT = ".",
  TOKEN = "",
  ...env
} = process.env;
const DEEPER = ["--depth=2", "--depth=100", "--unshallow"];

const git = (...args: string[]): { status: number | null; stdout: string } =>
  spawnSync("git", args, { cwd: PROJECT, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });

function contextBudget(args: string[], stdout: "pipe" | "inherit"): { status: number | null; stdout: string } {
  const cli = path.join(__dirname, "cli.js");
  return spawnSync(process.execPath, [cli, ...args], {
    cwd: PROJECT,
    env,
    encoding: "utf8",
    stdio: ["ignore", stdout, "inherit"],
  });
}

/** As little of the base branch and of this one as shows where they part. */
function fetchBase(name: string): string {
  const base = `origin/${name}`;
  const wanted = [`+refs/heads/${name}:refs/remotes/${base}`, git("rev-parse", "HEAD").stdout.trim()];
  const isShallow = git("rev-parse", "--is-shallow-repository").stdout.trim() === "true";
  for (const depth of isShallow ? DEEPER.map((each) => [each]) : [[]]) {
    git("fetch", "--quiet", "--no-tags", ...depth, "origin", ...wanted);
    if (git("merge-base", base, "HEAD").status === 0) break;
  }
  // A partial clone fetches the earlier files for a diff, which the command line never does.
  git("diff", "--shortstat", `${base}...HEAD`);
  return base;
}

async function main(): Promise<number> {
  const since = branch ? ["--since", fetchBase(branch)] : [];
  const report = contextBudget(["report", ...since, "--format", "markdown"], "pipe");
  if (report.status !== 0) return report.status ?? 2;
  if (GITHUB_STEP_SUMMARY) fs.appendFileSync(GITHUB_STEP_SUMMARY, report.stdout);

  if (branch && env.COMMENT !== "false") {
    const { pull_request: pull } = JSON.parse(fs.readFileSync(GITHUB_EVENT_PATH!, "utf8")) as {
      pull_request: { number: number };
    };
    const place = { api: env.GITHUB_API_URL!, repository: env.GITHUB_REPOSITORY!, number: pull.number, token: TOKEN };
    // A fork's token may not write. The verdict does not depend on it.
    await keepComment(place, PROJECT, report.stdout).catch((error: Error) => {
      console.log(`::notice::The report is in the job's summary, since no comment could be written: ${error.message}`);
    });
  }
  const limits = Object.entries({ "--max-growth": branch && env.MAX_GROWTH, "--max-warnings": env.MAX_WARNINGS });
  const flags = limits.flatMap(([flag, value]) => (value ? [flag, value] : []));
  return contextBudget(["check", ...since, ...flags, "--format", "github"], "inherit").status ?? 2;
}

void main().then((status) => (process.exitCode = status));
