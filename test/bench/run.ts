/** `npm run bench -- [folder] [recording]`. docs/performance.md has the method. */
import os from "node:os";
import path from "node:path";
import { checkBenchmarks } from "./check";
import { editingBenchmarks } from "./editing";
import type { Benchmark } from "./measure";
import { replayBenchmarks } from "./replay";
import { usageBenchmarks } from "./usage";

async function main(typed: string[]): Promise<void> {
  // npm runs a script from the package's root, and says where the user was.
  const [folder, recording] = typed.map((each) => path.resolve(process.env.INIT_CWD ?? ".", each));
  const inputs = `${typed[0] ?? "generated skills"} and ${typed[1] ?? "a generated recording"}`;
  console.log(`Node ${process.version} on ${os.availableParallelism()} cores, with ${inputs}\n`);
  console.log("| Work | Ratio | At most | Measured |\n| --- | --: | --: | --- |");
  checkBenchmarks(folder).forEach(print);
  (await editingBenchmarks()).forEach(print);
  (await replayBenchmarks(recording)).forEach(print);
  usageBenchmarks().forEach(print);
}

function print({ work, ratio, target, detail }: Benchmark): void {
  const missed = target !== undefined && ratio > target;
  console.log(`| ${work} | ${ratio.toFixed(2)}${missed ? " (missed)" : ""} | ${target ?? ""} | ${detail} |`);
  if (missed) process.exitCode = 1;
}

main(process.argv.slice(2)).catch((error: unknown) => {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 2;
});
