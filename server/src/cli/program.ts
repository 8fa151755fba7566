import { Command } from "commander";
import { version } from "../../../package.json";
import { addCaptureCommand } from "./captureCommand";
import { addCheckCommand } from "./checkCommand";
import { addFixCommand } from "./fixCommand";
import { addLspCommand } from "./lspCommand";
import { addPlanCommand } from "./planCommand";
import { addReportCommand } from "./reportCommand";
import { addExportCommand, addSimulateCommand, addTuneCommand } from "./simulateCommand";
import { print, printAside } from "./terminal";
import { addUsageCommand } from "./usageCommand";
import { addVerifyCommand } from "./verifyCommand";

export function createProgram(): Command {
  const program = new Command("context-budget")
    .description("What an LLM agent's skills, references and tools cost, and what a token policy would save.")
    .version(version)
    .configureOutput({ writeOut: print, writeErr: printAside })
    .exitOverride();
  addPlanCommand(program);
  addCheckCommand(program);
  addReportCommand(program);
  addFixCommand(program);
  addVerifyCommand(program);
  addSimulateCommand(program);
  addTuneCommand(program);
  addExportCommand(program);
  addUsageCommand(program);
  addCaptureCommand(program);
  addLspCommand(program);
  program
    .command("hook")
    .description("tell Claude Code when its edit broke a budget; the plugin runs this")
    .action(async () => (await import("./hook")).hook());
  return program;
}
