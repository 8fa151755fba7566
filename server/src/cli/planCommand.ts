import { Option, type Command } from "commander";
import type { PlanFlags } from "./plan/plan";
import { daysOption, formatOption } from "./options";

export function addPlanCommand(program: Command): void {
  program
    .command("plan")
    .description("show how to lower this project's bill, priced on your own sessions, and do it")
    .argument("[paths...]", "recordings, or folders of them (default: this project's sessions)")
    .addOption(daysOption())
    .option("--all", "list every step, not the largest")
    .option("--diff", "print what --apply would change, and write nothing")
    .option("--apply [ids...]", "make the safe steps, or those named")
    .option("--shared", "write settings to the team's file, not your own")
    .addOption(
      new Option("--undo [ids...]", "take back the applied steps, or those named").conflicts(["apply", "diff"]),
    )
    .addOption(formatOption("plan", ["text", "json"]))
    .action(async (paths: string[], flags: PlanFlags) => (await import("./plan/plan")).plan(paths, flags));
}
