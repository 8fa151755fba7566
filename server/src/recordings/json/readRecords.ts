import fs from "node:fs";
import { quantity } from "../../../../shared/src/format";
import { InputError, causeOf } from "../../errors";
import { countLines } from "../../text/counting";
import { MAX_FILE_BYTES, MAX_RECORD_BYTES, PAST_LIMIT, ensureMemory } from "../limits";
import type { Pace } from "../../pace";
import { bytesOf, LARGE_TEXT, readLines, type Line } from "./lines";
import { parseContainer, scanJson, spliced, type Scan } from "./scan";
import { wholeFloats, type JsonObject } from "./values";

/** Hands over each top-level value of a JSON or JSONL file, whatever its name. Returns warnings on unreadable lines. */
export async function readRecords(
  file: string,
  take: (record: unknown) => Promise<void> | undefined,
  pace: Pace,
): Promise<string[]> {
  const stats = fs.statSync(file);
  if (!stats.isFile()) throw new InputError(stats.isDirectory() ? "it is a folder" : "it is not a regular file");
  if (stats.size > MAX_FILE_BYTES) throw new InputError(PAST_LIMIT.file);

  const unreadable: { first?: Line; lines: number } = { lines: 0 };
  let [lines, records] = [0, 0];
  for (const line of readLines(file)) {
    if (line.text.trim() === "") continue;
    if (++lines === 1 && line.text.includes("\0")) throw new InputError("it is not UTF-8 text");
    if (lines === 2 && records === 0 && opensDocument(unreadable.first?.text ?? "", line.text)) {
      const document = parseDocument(wholeText(file));
      for (const record of document ?? []) await take(record);
      if (document) return [];
    }
    const { values, whole } = onLine(line.number, () => parseRecords(line.text));
    records += values.length;
    for (const value of values) {
      const taking = take(value);
      if (taking) await taking;
    }
    if (!whole && unreadable.lines++ === 0) unreadable.first = line;
    if (pace.due()) await pace.pause(line.end / stats.size);
  }
  if (lines === 0) throw new InputError("it is empty");
  if (!unreadable.first) return [];
  if (records === 0) throw syntaxError(unreadable.first.text, unreadable.first.number);
  return [`Skipped ${quantity(unreadable.lines, "torn or unreadable line")}, from line ${unreadable.first.number}.`];
}

function wholeText(file: string): string {
  const chunks: Buffer[] = [];
  let size = 0;
  for (const chunk of bytesOf(file)) {
    if ((size += chunk.length) > MAX_RECORD_BYTES) throw new InputError(PAST_LIMIT.document);
    chunks.push(chunk);
  }
  ensureMemory(size);
  return Buffer.concat(chunks).toString();
}

const BYTES_PER_VALUE = 64;

/** Whether two lines may start JSON that is laid out over lines. JSONL whose first lines are torn can look the same. */
function opensDocument(first: string, second: string): boolean {
  if (!/^\s*[[{]/.test(first)) return false;
  return /[[{,:]/.test(first.trimEnd().slice(-1)) || !second.startsWith("{") || !parseContainer(second);
}

const RECORD_AFTER_RECORD = /\}\s*\n\{ *"/;
/** With records on lines of their own, this is an array that lacks a comma. */
const OPENS_ARRAY = /^\s*\[\s*\{/;

/** Nothing, if the text turns out to be JSONL. */
function parseDocument(text: string): unknown[] | undefined {
  const { values, whole } = parseRecords(text);
  if (whole) return values;
  if (RECORD_AFTER_RECORD.test(text) && !OPENS_ARRAY.test(text)) return undefined;
  throw syntaxError(text, 1);
}

/** Records may follow each other with nothing between them. */
function parseRecords(text: string): { values: unknown[]; whole: boolean } {
  if (/^\s*"/.test(text)) return parseEncodedTwice(text);
  const scan = scanJson(text);
  if (scan.nonFinite.length > 0) return parseRecords(spliced(text, scan.nonFinite, "null"));
  if (text.length > LARGE_TEXT) ensureMemory((text.length + scan.values * BYTES_PER_VALUE) * copiesParsed(scan));
  // The text with each `1.0` as `1.5`: where the two parse differently, a whole float stood.
  const twin = scan.wholeFloats.length > 0 ? spliced(text, scan.wholeFloats, "5") : undefined;
  const values: unknown[] = [];
  for (const { start, end } of scan.spans) {
    try {
      values.push(JSON.parse(text.slice(start, end)));
      if (twin) noteWholeFloats(values.at(-1) as JsonObject, JSON.parse(twin.slice(start, end)) as JsonObject);
    } catch {
      return { values, whole: false };
    }
  }
  return { values, whole: scan.clean };
}

/** Some tracing tools export a state as a string of JSON. */
function parseEncodedTwice(text: string): { values: unknown[]; whole: boolean } {
  let inner: string;
  try {
    inner = JSON.parse(text.trim()) as string;
  } catch {
    return { values: [], whole: false };
  }
  return parseRecords(inner);
}

function copiesParsed(scan: Scan): number {
  return scan.wholeFloats.length > 0 ? 2 : 1;
}

function noteWholeFloats(container: JsonObject, twin: JsonObject): void {
  let count = 0;
  for (const [key, value] of Object.entries(container)) {
    if (typeof value === "object" && value) noteWholeFloats(value as JsonObject, twin[key] as JsonObject);
    else if (typeof value === "number" && value !== twin[key]) count++;
  }
  if (count > 0) wholeFloats.set(container, count);
}

function onLine<T>(number: number, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof InputError ? new InputError(`line ${number}: ${error.message}`) : error;
  }
}

function syntaxError(text: string, firstLine: number): InputError {
  try {
    JSON.parse(text.replace(/^\uFEFF/, " "));
    return new InputError("it holds no JSON object or array");
  } catch (error) {
    // The parser's message may quote the text, which may be a secret.
    const cause = causeOf(error).replace(/(?:, (?:\.\.\.)?".*| in JSON at .*| at position .*)$/s, "");
    const position = /at position (\d+)/.exec(causeOf(error))?.[1];
    const where = position ? ` on line ${firstLine + countLines(`${text.slice(0, Number(position))} `) - 1}` : "";
    return new InputError(`it is not JSON or JSONL (${cause}${where})`);
  }
}
