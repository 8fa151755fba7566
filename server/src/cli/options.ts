import { InvalidArgumentError, Option, type Command } from "commander";
import { TIER_NAMES } from "../../../shared/src/tiers";
import { TOKENIZER_NAMES } from "../api/names";

const DAY_SECONDS = 86_400;

/** The argument and options of every command that measures a workspace. */
export function withProjectFlags(command: Command): Command {
  return command
    .argument("[paths...]", "files or folders (default: the working folder)")
    .option("--tier <tier>", `the model's window: ${TIER_NAMES.join(", ")}`)
    .option("--tokenizer <name>", `auto (the default), ${TOKENIZER_NAMES.join(", ")}`)
    .option("--config <file>", "use this in place of the nearest context-budget.yaml");
}

/** The first of the formats is the default. */
export function formatOption(subject: string, formats: readonly string[]): Option {
  return new Option("--format <format>", `how to print the ${subject}`).choices(formats).default(formats[0]);
}

export function daysOption(): Option {
  return new Option("--days <n>", "only the calls of the last n days").argParser((typed) => {
    const days = Number(typed);
    if (!Number.isFinite(days) || days <= 0) throw new InvalidArgumentError("It must be a number above 0.");
    return days;
  });
}

export function wholeNumber(typed: string): number {
  if (!/^\d+$/.test(typed)) throw new InvalidArgumentError("It must be a whole number from 0.");
  return Number(typed);
}

/** As 24000, 24,000, 24_000 or 24k. */
export function numberFromOne(typed: string): number {
  const match = /^(\d+|\d{1,3}(?:[,_]\d{3})+)(k?)$/i.exec(typed);
  const number = match ? Number(match[1]!.replace(/\D/g, "")) * (match[2] ? 1000 : 1) : 0;
  if (number < 1 || !Number.isSafeInteger(number)) throw new InvalidArgumentError("It must be a whole number from 1.");
  return number;
}

export function seconds(typed: string): number {
  const number = Number(/^(\d+)s?$/.exec(typed)?.[1]);
  if (number >= 1 && number <= DAY_SECONDS) return number;
  throw new InvalidArgumentError(`It must be a whole number of seconds, from 1 to ${DAY_SECONDS}.`);
}
