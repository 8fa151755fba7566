#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { version } from "../../../package.json";
import { causeOf } from "../errors";
import { addCheckCommand } from "./checkCommand";
import { addFixCommand } from "./fixCommand";
import { addLspCommand } from "./lspCommand";
import { addReportCommand } from "./reportCommand";
import { addExportCommand, addSimulateCommand, addTuneCommand } from "./simulateCommand";

const BAD_INPUT = 2;

async function main(): Promise<void> {
  const program = new Command("context-budget")
    .description("What an LLM agent's skills, references and tools cost, and what a token policy would save.")
    .version(version)
    .exitOverride();
  addCheckCommand(program);
  addReportCommand(program);
  addFixCommand(program);
  addSimulateCommand(program);
  addTuneCommand(program);
  addExportCommand(program);
  addLspCommand(program);
  await program.parseAsync();
}

// A reader such as `head` may close the pipe early.
process.stdout.on("error", () => process.exit());

main().catch((error: unknown) => {
  if (!(error instanceof CommanderError)) process.stderr.write(`context-budget: ${causeOf(error)}\n`);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : BAD_INPUT;
});
