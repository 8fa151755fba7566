import { InvalidArgumentError, type Command } from "commander";
import { TIER_NAMES } from "../../../shared/src/tiers";
import type * as Replay from "../api/replay";
import type { ExportFlags } from "./export";
import type { SimulateFlags } from "./simulate";
import type { TuneFlags } from "./tune";
import { formatOption } from "./options";

const REPORT_FORMATS = ["text", "json", "html"] satisfies SimulateFlags["format"][];
const POLICY_FORMATS = ["yaml", "python"] satisfies TuneFlags["format"][];

const RECORDINGS = ["<paths...>", "recordings, or folders of them"] as const;
const AGENT = [
  "--agent <path>",
  "supply the prompt and tools of this agent or capture where a recording lacks them",
] as const;

export function addSimulateCommand(program: Command): void {
  program
    .command("simulate")
    .description("replay recordings through a token policy")
    .argument(...RECORDINGS)
    .option("--policy <file>", "a *.token-policy.yaml or .json (default: observe only)")
    .option("--tier <tier>", `the model's size, in place of the policy's: ${TIER_NAMES.join(", ")}`)
    .option(...AGENT)
    .addOption(formatOption("report", REPORT_FORMATS))
    .option("--request <call>", "print that call's request after the reductions, as JSON", numberFromOne)
    .option("--conversation <number>", "replay only that conversation, counted from 1", numberFromOne)
    .action(async (paths: string[], flags: SimulateFlags) => {
      const { simulate } = await import("./simulate");
      process.exitCode = await simulate(paths, flags);
    });
}

export function addTuneCommand(program: Command): void {
  program
    .command("tune")
    .description("find the policy that fits every call with the least cost and loss")
    .argument(...RECORDINGS)
    .requiredOption("--fit <tokens>", "the most input tokens that one call may have", numberFromOne)
    .option("--for <target>", "search only what this library or coding agent can carry (default: harnest)")
    .option(...AGENT)
    .addHelpText("after", listTargets)
    .addOption(formatOption("policy", POLICY_FORMATS))
    .action(async (paths: string[], flags: TuneFlags) => {
      const { tuneCommand } = await import("./tune");
      process.exitCode = await tuneCommand(paths, flags);
    });
}

export function addExportCommand(program: Command): void {
  program
    .command("export")
    .description("print a token policy as a library's own code or settings")
    .argument("<policy>", "a *.token-policy.yaml or .json")
    .requiredOption("--to <target>", "the library")
    .option("--recording <paths...>", "measure on these what the policy's sizes come to in the library's own count")
    .option(...AGENT)
    .addHelpText("after", listTargets)
    .action(async (policy: string, flags: ExportFlags) => {
      const { exportCommand } = await import("./export");
      process.exitCode = await exportCommand(policy, flags);
    });
}

function listTargets(): string {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- Help cannot wait, and other commands need not load it.
  const { targetChoices } = require("../api/replay") as typeof Replay;
  return `\nTargets: ${targetChoices()
    .map(({ name }) => name)
    .join(", ")}`;
}

/** As 24000, 24,000, 24_000 or 24k. */
function numberFromOne(typed: string): number {
  const match = /^(\d+|\d{1,3}(?:[,_]\d{3})+)(k?)$/i.exec(typed);
  const number = match ? Number(match[1]!.replace(/\D/g, "")) * (match[2] ? 1000 : 1) : 0;
  if (number < 1 || !Number.isSafeInteger(number)) throw new InvalidArgumentError("It must be a whole number from 1.");
  return number;
}
