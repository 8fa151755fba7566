import { Option, type Command } from "commander";
import type { VerifyFlags } from "./verify/verify";

export function addVerifyCommand(program: Command): void {
  program
    .command("verify")
    .description("check a rewrite of instructions: what became of each sentence that was always loaded")
    .option("--since <ref>", "compare with where this branch left that git commit", "HEAD")
    .option("--all", "list every sentence, not the first of each section")
    .addOption(new Option("--format <format>", "how to print the changes").choices(["text", "json"]).default("text"))
    .action(async (flags: VerifyFlags) => {
      const { verify } = await import("./verify/verify");
      process.exitCode = await verify(flags);
    });
}
