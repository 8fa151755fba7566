// What `npm start` runs: each main command, on the projects and the model-written recordings in this folder.
import { spawnSync } from "node:child_process";
import path from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";

const examples = path.dirname(fileURLToPath(import.meta.url));
const STEPS = [
  ["What would lower a project's bill, going by its own sessions?", "plan ../sessions", "bookshop"],
  ["What does a Claude Code project pay on every call, and what would save most?", "report bookshop"],
  ["What is over budget, sent twice or never loaded?", "check bookshop"],
  ["The same for an agent that is written in code", "check network-support"],
  ["What would a token policy save, cost and lose?", "simulate transcripts --policy support.token-policy.yaml"],
];

for (const [question, command, folder = ""] of STEPS) {
  process.stdout.write(`\n# ${question}\n$ ${folder && `cd ${folder} && `}context-budget ${command}\n\n`);
  const cli = path.join(examples, "../dist/cli.js");
  const { status } = spawnSync(process.execPath, [cli, ...command.split(" ")], { cwd: path.join(examples, folder), stdio: "inherit" });
  // Status 1 means that something was found, which is the point of the example.
  if (status !== 0 && status !== 1) process.exit(2);
}
process.stdout.write("\n# Next, your own project:\n$ cd path/to/your/project && node path/to/dist/cli.js plan\n");
