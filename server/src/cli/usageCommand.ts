import type { Command } from "commander";
import { print } from "./terminal";
import type { UsageFlags } from "./usage/usage";
import { daysOption, formatOption } from "./options";

export function addUsageCommand(program: Command): void {
  program
    .command("usage")
    .description("show what recorded sessions cost, and what they loaded but never used")
    .argument(
      "[paths...]",
      "recordings, or folders of them (default: this project's Claude Code, Codex, Gemini CLI, opencode and pi sessions)",
    )
    .addOption(daysOption())
    .option("--all", "list every row, not the largest")
    .addOption(formatOption("report", ["text", "json"]))
    .action(async (paths: string[], flags: UsageFlags) => {
      const { usage } = await import("./usage/usage");
      print(await usage(paths, flags), flags.format);
    });
}
