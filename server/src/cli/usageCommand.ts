import { InvalidArgumentError, Option, type Command } from "commander";
import { print } from "./terminal";
import type { UsageFlags } from "./usage/usage";

export function addUsageCommand(program: Command): void {
  program
    .command("usage")
    .description("show what recorded sessions cost, and what they loaded but never used")
    .argument(
      "[paths...]",
      "recordings, or folders of them (default: this project's Claude Code, Codex, Gemini CLI, opencode and pi sessions)",
    )
    .option("--days <n>", "only the calls of the last n days", parseDays)
    .option("--all", "list every row, not the largest")
    .addOption(new Option("--format <format>", "how to print the report").choices(["text", "json"]).default("text"))
    .action(async (paths: string[], flags: UsageFlags) => {
      const { usage } = await import("./usage/usage");
      print(await usage(paths, flags), flags.format);
    });
}

export function parseDays(typed: string): number {
  const days = Number(typed);
  if (!Number.isFinite(days) || days <= 0) throw new InvalidArgumentError("It must be a number above 0.");
  return days;
}
