import { WriteStream } from "node:tty";
import picocolors from "picocolors";

/** Left to itself, picocolors also paints a pipe or a file: on Windows, and wherever `CI` is set. */
export function colorsFor(stream: { isTTY?: boolean }, env = process.env): ReturnType<typeof picocolors.createColors> {
  const isWanted = stream.isTTY === true || Boolean(env.FORCE_COLOR);
  return picocolors.createColors(isWanted && WriteStream.prototype.hasColors(env));
}

/** For text that goes to stdout. */
export const colors = colorsFor(process.stdout);

/** The user's text with no control character, so that it cannot move the cursor or pose as another line of output. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029\u202A-\u202E\u2066-\u2069]+/gu, " ");
}

/** To stderr. The message may have several lines, and may quote the user's files. */
export function complain(message: string): void {
  process.stderr.write(`context-budget: ${message.split("\n").map(printable).join("\n")}\n`);
}
