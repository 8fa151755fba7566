import { spawnSync } from "node:child_process";
import { scratchFolder } from "../support/scratch";

export interface Benchmark {
  work: string;
  ratio: number;
  /** The most that the ratio may be. */
  target?: number;
  detail: string;
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1]!;
}

export function compared(work: string, [value, against]: [number, number], unit: string, target?: number): Benchmark {
  const shown = (each: number): string => `${each.toFixed(each < 100 ? 1 : 0)} ${unit}`;
  return { work, ratio: value / against, target, detail: `${shown(value)} against ${shown(against)}` };
}

/** Each command's median time. They take turns, so that a busy moment slows them all alike. */
export function inTurns(rounds: number, commands: [cwd: string, args: string[]][]): number[] {
  const times = Array.from({ length: rounds }, () => commands.map(([cwd, args]) => timeOf(cwd, args)));
  return commands.map((_, index) => median(times.map((round) => round[index]!)));
}

export function timeOf(cwd: string, args: string[], env = process.env): number {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, env, maxBuffer: 2 ** 28 });
  if (status === null || status > 1 || stdout.length === 0) throw new Error(`${args.join(" ")}: ${String(stderr)}`);
  return performance.now() - start;
}

const PRINT_PEAK = `
  if (require("worker_threads").isMainThread) process.on("exit", () => console.error(process.resourceUsage().maxRSS));`;

/** In MB. */
export function peakOf(cwd: string, args: string[], env = process.env): number {
  // With `--import`, Node would parse the bundle twice.
  const probe = `${scratchFolder({ "peak.cjs": PRINT_PEAK })}/peak.cjs`;
  const { stderr } = spawnSync(process.execPath, ["--require", probe, ...args], { cwd, env, maxBuffer: 2 ** 28 });
  if (!(Number(stderr) > 0)) throw new Error(`${args.join(" ")}: ${String(stderr)}`);
  return Number(stderr) / 1024;
}
