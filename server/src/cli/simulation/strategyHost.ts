import { describeThrown, namesStrategies, type Policy } from "../../api/replay";
import { complain, flushed, printable } from "../terminal";

/** Time for an observer to finish writing its own log. */
const GRACE_MS = 2000;

/**
 * Does `work` in a process that is ready for the policy's strategies: what they print goes to stderr, and what they
 * leave running can neither crash the command nor keep it from ending.
 */
export async function hostingStrategies<T>(policy: Policy, work: () => Promise<T>): Promise<T> {
  if (!namesStrategies(policy)) return work();
  // eslint-disable-next-line no-restricted-syntax -- This writes nothing of ours.
  process.stdout.write = process.stderr.write.bind(process.stderr);
  // Every answer that the replay used was checked, so its figures stand.
  process.on("uncaughtException", (error) => {
    complain(`Work that a strategy left running failed: ${printable(describeThrown(error))}`);
  });
  return work().finally(() => flushed().then(() => setTimeout(() => process.exit(), GRACE_MS).unref()));
}
