import { describeThrown, namesStrategies, type Policy } from "../../api/replay";
import { printable } from "../terminal";

/** Time for an observer to finish writing its own log. */
const GRACE_MS = 2000;

/**
 * Does `work` in a process that is ready for the policy's strategies: what they print goes to stderr, and what they
 * leave running can neither crash the command nor keep it from ending. Only `print` reaches stdout.
 */
export async function hostingStrategies<T>(
  policy: Policy,
  work: (print: (text: string) => Promise<unknown>) => Promise<T>,
): Promise<T> {
  const write = process.stdout.write.bind(process.stdout);
  const print = (text: string): Promise<unknown> => new Promise((printed) => write(text, printed));
  if (!namesStrategies(policy)) return work(print);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  // Every answer that the replay used was checked, so its figures stand.
  process.on("uncaughtException", (error) => {
    const cause = printable(describeThrown(error));
    process.stderr.write(`context-budget: Work that a strategy left running failed: ${cause}\n`);
  });
  return work(print).finally(() => setTimeout(() => process.exit(), GRACE_MS).unref());
}
