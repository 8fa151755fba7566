import { Option, type Command } from "commander";
import { withProjectFlags, type ProjectFlags } from "./projectFlags";

export interface ReportFlags extends ProjectFlags {
  format: "text" | "json";
  user?: boolean;
}

export function addReportCommand(program: Command): void {
  withProjectFlags(program.command("report").description("show what each agent loads and when, against its window"))
    .option("--user", "add the skills and instructions of your home folder")
    .addOption(new Option("--format <format>", "how to print the report").choices(["text", "json"]).default("text"))
    .action(async (paths: string[], flags: ReportFlags) => {
      const { report } = await import("./report");
      process.stdout.write(await report(paths, flags));
    });
}
