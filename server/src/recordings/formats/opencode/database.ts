// opencode keeps every project's sessions in one SQLite file. Each is given a path inside it, laid out as Claude Code's
// files are: `opencode.db/SESSION`, and `opencode.db/SESSION/subagents/CHILD`.
import { InputError } from "../../../errors";
import { NO_RESPONSE } from "../../conversation";
import type { JsonObject } from "../../json/values";

const PLACE = /^(.*\/opencode[\w.-]*\.db)(?:\/(?:.*\/)?(ses_\w+))?$/;

export interface DatabaseSession {
  path: string;
  /** Where it ran. */
  folder: string;
  modified: number;
}

interface Sqlite {
  DatabaseSync: new (
    file: string,
    options: { readOnly: true; timeout: number },
  ) => { prepare(sql: string): { all(...values: unknown[]): unknown[] }; close(): void };
}

/** Whether it is a database, or a session in one. */
export function isInDatabase(path: string): boolean {
  return PLACE.test(path);
}

/** Where the bytes of a recording are. SQLite has its latest changes in a log. */
export function filesHolding(path: string): string[] {
  const file = PLACE.exec(path)?.[1];
  return file ? [file, `${file}-wal`] : [path];
}

/** The sessions at or below `path`, oldest first. */
export function sessionsAt(path: string): DatabaseSession[] {
  return select(
    path,
    `SELECT ?2 || '/' || coalesce(parent_id || '/subagents/', '') || id AS path, directory AS folder, time_updated AS modified
     FROM session WHERE ?1 IS NULL OR id = ?1 OR parent_id = ?1 ORDER BY time_created`,
    filesHolding(path)[0],
  );
}

/** As `opencode export` writes it. */
export function exportedSession(path: string): JsonObject {
  const [info] = select<JsonObject>(
    path,
    "SELECT id, parent_id AS parentID, version, time_created AS created FROM session WHERE id = ?1",
  );
  if (!info) throw new InputError(filesHolding(path)[0] === path ? NO_RESPONSE : "the database has no such session");
  const rows = select<{ id: string; data: string; part: string | null }>(
    path,
    `SELECT message.id, message.data, part.data AS part FROM message LEFT JOIN part ON message_id = message.id
     WHERE message.session_id = ?1 ORDER BY message.time_created, message.id, part.id`,
  );
  const messages = new Map<string, { info: object; parts: unknown[] }>();
  for (const { id, data, part } of rows) {
    if (!messages.has(id)) messages.set(id, { info: { ...(JSON.parse(data) as object), id }, parts: [] });
    if (part) messages.get(id)!.parts.push(JSON.parse(part));
  }
  return { info: { ...info, time: { created: info.created } }, messages: [...messages.values()] };
}

/** `?1` is the id of the session that `path` names. */
function select<Row>(path: string, sql: string, ...values: unknown[]): Row[] {
  const [, file, id = null] = PLACE.exec(path)!;
  const sqlite = process.getBuiltinModule("node:sqlite") as Sqlite | undefined;
  if (!sqlite) throw new InputError("opencode's database needs Node 22.13 or later, or a file from `opencode export`");
  const database = new sqlite.DatabaseSync(file!, { readOnly: true, timeout: 5000 });
  try {
    return database.prepare(sql).all(id, ...values) as Row[];
  } finally {
    database.close();
  }
}
