import fs from "node:fs";
import path from "node:path";
import { packageFile } from "../../server/src/packageFiles";
import { claudeSession, type Step } from "../support/claudeSession";
import { scratchFolder } from "../support/scratch";
import { generatedWorkspace } from "./generatedSkills";
import { compared, median, peakOf, timeOf, type Benchmark } from "./measure";

const BYTES = 100e6;
const CALLS_A_SESSION = 200;
const SKILLS = 30;

const PARSE_ONLY = `
  const fs = require("fs"), folder = process.argv[1];
  let records = 0;
  for (const name of fs.readdirSync(folder))
    for (const line of fs.readFileSync(folder + "/" + name, "utf8").split("\\n")) if (line && JSON.parse(line)) records++;
  console.log(records);`;

/** Whole processes, on generated Claude Code sessions in a project with skills. */
export function usageBenchmarks(): Benchmark[] {
  const project = generatedWorkspace(SKILLS);
  const [sessions, more, tenth] = [
    generatedSessions(BYTES),
    generatedSessions(4 * BYTES),
    generatedSessions(BYTES / 10),
  ];
  // A home folder of its own holds the cache.
  const env = { HOME: scratchFolder() };
  const forget = (): void => fs.rmSync(env.HOME, { recursive: true, force: true });
  const usage = (folder: string): string[] => [packageFile("dist/cli.js"), "usage", folder, "--format", "json"];
  // A late garbage collection adds up to a half.
  const firstPeak = (folder: string): number =>
    Math.min(...[1, 2, 3].map(() => (forget(), peakOf(project, usage(folder), env))));
  const firstPlan = (folder: string): number => {
    forget();
    return timeOf(project, usage(folder).with(1, "plan"), env);
  };
  const grow = (): void => fs.appendFileSync(path.join(sessions, "0.jsonl"), '{"type":"queue-operation"}\n');
  const rounds = Array.from({ length: 5 }, () => {
    forget();
    const first = timeOf(project, usage(sessions), env);
    grow();
    const again = timeOf(project, usage(sessions), env);
    return [first, again, timeOf(project, ["-e", PARSE_ONLY, sessions]), firstPlan(sessions), firstPlan(tenth)];
  });
  const [first, again, parsing, plan, smallPlan] = [0, 1, 2, 3, 4].map((at) =>
    median(rounds.map((round) => round[at]!)),
  );
  return [
    compared("usage on 100 MB of sessions, against only parsing their lines", [first!, parsing!], "ms", 2.5),
    compared("usage again, after one session grew, against the same", [again!, parsing!], "ms", 1),
    compared("usage's peak memory on four times as many sessions", [firstPeak(more), firstPeak(sessions)], "MB", 1.25),
    compared("plan on 100 MB of sessions, against a first usage", [plan!, first!], "ms", 3),
    compared("plan on ten times the sessions", [plan!, smallPlan!], "ms", 12),
  ];
}

/** Results of 100 bytes to 12 kB, mostly short, and a human's turn after every ten calls. */
function generatedSessions(bytes: number): string {
  const folder = scratchFolder();
  let read = 20_000;
  const steps = Array.from({ length: CALLS_A_SESSION }, (_, index): Step => {
    const result = '  12\tconst order = find("id");\n'.repeat(3 + Math.floor(400 * (((index * 37) % 100) / 100) ** 3));
    const write = 80 + Math.round(result.length / 3.4);
    const use: Step["use"] =
      index % 10 === 9 ? undefined : [["Read", "Bash", "Edit"][index % 3]!, { file_path: `src/${index}.ts` }];
    return { minute: index, read: (read += write) - write, write, output: 90, result, use };
  });
  for (let index = 0, size = 0; size < bytes; index++) {
    const text = claudeSession(steps, { id: `session${index}` });
    fs.writeFileSync(path.join(folder, `${index}.jsonl`), text);
    size += text.length;
  }
  return folder;
}
