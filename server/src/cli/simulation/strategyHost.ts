import { describeThrown } from "../../simulator/strategies";
import { printable } from "../terminal";

/** Time for an observer to finish writing its own log. */
const GRACE_MS = 2000;

/**
 * Readies this process for the user's code: what it prints goes to stderr, and what it leaves running can neither crash
 * the command nor keep it from ending. Call the result once the report is out.
 */
export function hostStrategies(): () => void {
  process.stdout.write = process.stderr.write.bind(process.stderr);
  // Every answer that the replay used was checked, so its figures stand.
  process.on("uncaughtException", (error) => {
    const cause = printable(describeThrown(error));
    process.stderr.write(`context-budget: Work that a strategy left running failed: ${cause}\n`);
  });
  return () => void setTimeout(() => process.exit(), GRACE_MS).unref();
}
