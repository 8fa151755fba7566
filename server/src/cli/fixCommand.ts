import type { Command } from "commander";
import { withProjectFlags } from "./projectFlags";
import type { FixFlags } from "./fix";

export function addFixCommand(program: Command): void {
  withProjectFlags(program.command("fix").description("bring files within budget, losing no text"))
    .option("--diff", "write nothing, and print the changes as a unified diff")
    .option("--unsafe-fixes", "move whatever it takes to fit, rules and the workflow too")
    .option("--instructions", "also move reference matter out of always-loaded instructions that are within budget")
    .option("--create-tool-help", "write a tool_help tool where shortened docstrings would have none to serve them")
    .action(async (paths: string[], flags: FixFlags) => {
      const { fix } = await import("./fix");
      process.exitCode = await fix(paths, flags);
    });
}
