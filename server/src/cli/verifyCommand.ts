import type { Command } from "commander";
import type { VerifyFlags } from "./verify/verify";
import { formatOption } from "./options";

export function addVerifyCommand(program: Command): void {
  program
    .command("verify")
    .description("check a rewrite of instructions: what became of each sentence that was always loaded")
    .option("--since <ref>", "compare with where this branch left that git commit", "HEAD")
    .option("--all", "list every sentence, not the first of each section")
    .addOption(formatOption("changes", ["text", "json"]))
    .action(async (flags: VerifyFlags) => {
      const { verify } = await import("./verify/verify");
      process.exitCode = await verify(flags);
    });
}
