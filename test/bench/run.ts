/** `npm run bench -- [folder]`. docs/performance.md has the method. */
import os from "node:os";
import path from "node:path";
import { checkBenchmarks } from "./check";
import { editingBenchmarks } from "./editing";
import type { Benchmark } from "./measure";
import { replayBenchmarks } from "./replay";

async function main(typedFolder: string | undefined): Promise<void> {
  // npm runs a script from the package's root, and says where the user was.
  const folder = typedFolder && path.resolve(process.env.INIT_CWD ?? ".", typedFolder);
  console.log(`Node ${process.version} on ${os.availableParallelism()} cores, ${typedFolder ?? "generated skills"}\n`);
  console.log("| Work | Ratio | At most | Measured |\n| --- | --: | --: | --- |");
  checkBenchmarks(folder).forEach(print);
  (await editingBenchmarks()).forEach(print);
  (await replayBenchmarks()).forEach(print);
}

function print({ work, ratio, target, detail }: Benchmark): void {
  const missed = target !== undefined && ratio > target;
  console.log(`| ${work} | ${ratio.toFixed(2)}${missed ? " (missed)" : ""} | ${target ?? ""} | ${detail} |`);
  if (missed) process.exitCode = 1;
}

main(process.argv[2]).catch((error: unknown) => {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 2;
});
