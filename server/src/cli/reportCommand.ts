import type { Command } from "commander";
import { withProjectFlags } from "./projectFlags";
import type { ReportFlags } from "./report/report";
import { print } from "./terminal";
import { formatOption } from "./options";

export function addReportCommand(program: Command): void {
  withProjectFlags(program.command("report").description("show what is sent on every call, and what would save most"))
    .option("--user", "add the skills and instructions of your home folder")
    .option("--all", "list every item of every account, not a summary")
    .option("--since <ref>", "add what has changed since this git commit")
    .addOption(formatOption("report", ["text", "json", "markdown"]))
    .action(async (paths: string[], flags: ReportFlags) => {
      const { report } = await import("./report/report");
      print(await report(paths, flags), flags.format);
    });
}
