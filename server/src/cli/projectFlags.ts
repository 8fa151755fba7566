import type { Command } from "commander";
import { TIER_NAMES } from "../../../shared/src/tiers";
import { TOKENIZER_NAMES } from "../api/names";

export type { ProjectFlags } from "../api/project";

/** The argument and options of every command that measures a workspace. */
export function withProjectFlags(command: Command): Command {
  return command
    .argument("[paths...]", "files or folders (default: the working folder)")
    .option("--tier <tier>", `the model's window: ${TIER_NAMES.join(", ")}`)
    .option("--tokenizer <name>", `auto (the default), ${TOKENIZER_NAMES.join(", ")}`)
    .option("--config <file>", "use this in place of the nearest context-budget.yaml");
}
