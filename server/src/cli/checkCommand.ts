import { InvalidArgumentError, type Command } from "commander";
import { withProjectFlags } from "./projectFlags";
import type { CheckFlags } from "./check";
import { formatOption } from "./options";

const FORMATS = ["text", "json", "sarif", "github"] satisfies CheckFlags["format"][];

export function addCheckCommand(program: Command): void {
  withProjectFlags(program.command("check").description("find what is over budget, missing or cut"))
    .addOption(formatOption("findings", FORMATS))
    .option("--max-warnings <count>", "exit 1 when there are more warnings than this", wholeNumber)
    .option("--since <ref>", "only the findings that are new or worse than at this git commit")
    .option("--max-growth <tokens>", "with --since: an error if what loads on every call grew by more", wholeNumber)
    .action(async (paths: string[], flags: CheckFlags) => {
      const { check } = await import("./check");
      process.exitCode = await check(paths, flags);
    });
}

function wholeNumber(typed: string): number {
  if (!/^\d+$/.test(typed)) throw new InvalidArgumentError("It must be a whole number from 0.");
  return Number(typed);
}
