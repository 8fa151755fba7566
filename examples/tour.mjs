// What `npm start` runs: each main command, on the agent and the recording in this folder.
import { spawnSync } from "node:child_process";
import path from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";

const examples = path.dirname(fileURLToPath(import.meta.url));
const STEPS = [
  ["What does the agent pay before the first message?", "report network-support"],
  ["What is over budget, missing or cut?", "check network-support"],
  ["What would a token policy save, cost and lose?", "simulate transcripts --policy support.token-policy.yaml"],
];

for (const [question, command] of STEPS) {
  process.stdout.write(`\n# ${question}\n$ context-budget ${command}\n\n`);
  const cli = path.join(examples, "../dist/cli.js");
  const { status } = spawnSync(process.execPath, [cli, ...command.split(" ")], { cwd: examples, stdio: "inherit" });
  // Status 1 means that something was found, which is the point of the example.
  if (status !== 0 && status !== 1) process.exit(2);
}
process.stdout.write("\n# Next, your own agent:\n$ node dist/cli.js check path/to/your/project\n");
