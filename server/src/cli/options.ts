import { InvalidArgumentError, Option } from "commander";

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
