// The one printer. ESLint lets no other file of the command line write to stdout or stderr.
import { randomInt } from "node:crypto";
import { WriteStream } from "node:tty";
import { causeOf } from "../api/errors";

export const BAD_INPUT = 2;

const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202A-\u202E\u2066-\u2069]+/gu;
/** Our own styles carry this, so that an escape in the user's text cannot pass for one. */
const OWN_STYLE = `\x1b[${randomInt(10_000)};${randomInt(10_000)};`;
const STYLE_CODE = /^\d+m/;

/** Kept from the start, since a policy's strategies have their `process.stdout` turned to stderr. */
const writeOut = process.stdout.write.bind(process.stdout);
const writeErr = process.stderr.write.bind(process.stderr);

/** A pipe or a file is not painted, even where `CI` is set. */
export function isPainted(stream: { isTTY?: boolean }, env = process.env): boolean {
  return (stream.isTTY === true || Boolean(env.FORCE_COLOR)) && WriteStream.prototype.hasColors(env);
}

function style(on: number, off: number): (text: string) => string {
  if (!isPainted(process.stdout) && !isPainted(process.stderr)) return (text) => text;
  const [open, close] = [`${OWN_STYLE}${on}m`, `${OWN_STYLE}${off}m`];
  return (text) => text && open + text.replaceAll(close, close + open) + close;
}

/** For either stream: the printer leaves them out of one that is not painted. */
export const colors = {
  bold: style(1, 22),
  dim: style(2, 22),
  red: style(31, 39),
  green: style(32, 39),
  yellow: style(33, 39),
  blue: style(34, 39),
  cyan: style(36, 39),
};

/** A name or a message on one line, so that it cannot pose as another line of output. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, " ");
}

/** With nothing that a terminal or a CI runner would obey, but for our own styles, tabs and line ends. */
function inert(text: string, painted: boolean): string {
  const parts = text.split(OWN_STYLE).map((part, index) => {
    const code = (index > 0 && STYLE_CODE.exec(part)?.[0]) || "";
    const rest = part.slice(code.length).replace(/\r\n/g, "\n");
    return (painted && code ? `\x1b[${code}` : "") + rest.replace(/[^\t\n]+/g, printable);
  });
  return parts
    .join("")
    .replace(/^([^\S\n]*)::/gm, "$1\\::")
    .replace(/##(?=(?:vso|teamcity)?\[)/g, "## ");
}

/** JSON holds the same values with these escaped. */
function inertJson(json: string): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return json.replace(/[\x7f-\x9f\u2028\u2029\u202A-\u202E\u2066-\u2069]|#(?=#\w*\[)/g, escaped);
}

/** To stdout. Text for a program keeps its bytes in a pipe: code, a diff, a page or annotations. */
export function print(text: string, format = "text"): void {
  if (format === "json" || format === "sarif") writeOut(inertJson(text));
  else if (format !== "text" && format !== "markdown" && !process.stdout.isTTY) writeOut(text);
  else writeOut(inert(text, isPainted(process.stdout)));
}

/** To stderr. */
export function printAside(text: string): void {
  writeErr(inert(text, isPainted(process.stderr)));
}

/** To stderr. The message may have several lines. */
export function complain(message: string): void {
  printAside(`context-budget: ${message}\n`);
}

/** Settles once all that was printed has been taken, or cannot be. */
export function flushed(): Promise<unknown> {
  return Promise.all([writeOut, writeErr].map((write) => new Promise((done) => write("", done))));
}

/** A reader such as `head` may close a pipe early. The work then goes on, and gives the same exit status. */
export function outliveReaders(): void {
  process.stderr.on("error", () => undefined);
  let hasFailed = false;
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code === "EPIPE" || hasFailed) return;
    hasFailed = true;
    complain(`Cannot write the output: ${causeOf(error)}`);
    process.on("exit", () => (process.exitCode = BAD_INPUT));
  });
}
