#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { version } from "../../../package.json";
import { causeOf, describeFailure } from "../api/errors";
import { addCaptureCommand } from "./captureCommand";
import { addCheckCommand } from "./checkCommand";
import { addFixCommand } from "./fixCommand";
import { addLspCommand } from "./lspCommand";
import { addReportCommand } from "./reportCommand";
import { addExportCommand, addSimulateCommand, addTuneCommand } from "./simulateCommand";
import { complain } from "./terminal";
import { addUsageCommand } from "./usageCommand";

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
  addUsageCommand(program);
  addCaptureCommand(program);
  addLspCommand(program);
  await program.parseAsync();
}

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // A reader such as `head` may close the pipe early.
  if (error.code === "EPIPE") process.exit();
  complain(`Cannot write the output: ${causeOf(error)}`);
  process.exit(BAD_INPUT);
});

main().catch((error: unknown) => {
  if (!(error instanceof CommanderError)) complain(describeFailure(error));
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : BAD_INPUT;
});
