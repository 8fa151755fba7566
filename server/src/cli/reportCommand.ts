import { Option, type Command } from "commander";
import { withProjectFlags } from "./projectFlags";
import type { ReportFlags } from "./report/report";
import { print } from "./terminal";

export function addReportCommand(program: Command): void {
  withProjectFlags(program.command("report").description("show what is sent on every call, and what would save most"))
    .option("--user", "add the skills and instructions of your home folder")
    .option("--all", "list every item of every account, not a summary")
    .option("--since <ref>", "add what has changed since this git commit")
    .addOption(
      new Option("--format <format>", "how to print the report").choices(["text", "json", "markdown"]).default("text"),
    )
    .action(async (paths: string[], flags: ReportFlags) => {
      const { report } = await import("./report/report");
      print(await report(paths, flags), flags.format);
    });
}
