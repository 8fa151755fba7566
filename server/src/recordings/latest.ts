// The start of the newest session of a project, which tells what the user's runtime is and sends.
import { InputError } from "../errors";
import type { Conversation } from "./conversation";
import { LOG_FORMATS } from "./formats";
import { readLines } from "./json/lines";
import { conversationsIn } from "./load";
import { sessionsIn, type Home } from "./stores";

/** A session may be hundreds of megabytes, and its first call comes early. */
const MOST_RECORDS = 100;
const MOST_FILES = 5;

/** Its first calls only. */
export async function latestSession(
  format: string,
  projects: readonly string[],
  home: Home,
): Promise<Conversation | undefined> {
  const store = LOG_FORMATS.find(({ name }) => name === format)?.store;
  let tried = 0;
  for await (const { path } of store ? sessionsIn(store, projects, home) : []) {
    if (path.includes("/subagents/")) continue;
    const start = startOf(path);
    if (start && !start.isSubagent) return start;
    if (++tried === MOST_FILES) break;
  }
  return undefined;
}

/** Nothing for a session with no call yet, or one that is being written. */
function startOf(path: string): Conversation | undefined {
  try {
    const records: unknown[] = [];
    for (const { text } of readLines(path)) {
      if (text.trim() && records.push(JSON.parse(text)) === MOST_RECORDS) break;
    }
    return conversationsIn(records, path)[0];
  } catch (error) {
    if (error instanceof InputError || error instanceof SyntaxError || "code" in (error as object)) return undefined;
    throw error;
  }
}
