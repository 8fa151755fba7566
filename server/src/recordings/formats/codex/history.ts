// A continued or forked rollout may leave its history in the file that it came from, and only say where that ends.
import { dirname, nameOf } from "../../../files/paths";
import { asObject, asPositive, asText, valueAt, type JsonObject } from "../../json/values";
import type { Neighbours } from "../../neighbours";

/** The records of `file` from ordinal `start` up to, and without, `end`. */
export interface Page {
  file: string;
  start: number;
  end: number;
}

/** The pages that come before the rollout in `file`, oldest first. If the first does not start at 0, one is missing. */
export async function earlierPages(file: string, header: JsonObject, neighbours: Neighbours): Promise<Page[]> {
  const thread = asText(valueAt(header, "history_base", "thread_id"));
  const end = startOf(header);
  if (!thread) return [];
  let latest: { page: Page; header: JsonObject } | undefined;
  for (const candidate of await rolloutsAround(file, neighbours)) {
    if (!nameOf(candidate).includes(thread)) continue;
    const { type, payload } = neighbours.firstRecord(candidate);
    const start = startOf(asObject(payload));
    const isBase = type === "session_meta" && (valueAt(payload, "id") === thread || thread.length >= UUID_LENGTH);
    if (isBase && start < end && start > (latest?.page.start ?? -1)) {
      latest = { page: { file: candidate, start, end }, header: asObject(payload) };
    }
  }
  return latest ? [...(await earlierPages(file, latest.header, neighbours)), latest.page] : [];
}

const UUID_LENGTH = 36;

export function startOf(header: JsonObject): number {
  return asPositive(valueAt(header, "history_base", "end_ordinal_exclusive")) ?? 0;
}

async function rolloutsAround(file: string, neighbours: Neighbours): Promise<string[]> {
  const home = /^(.*\/|)(?:archived_)?sessions\//.exec(file.replaceAll("\\", "/"))?.[1];
  const folders = home === undefined ? [dirname(file)] : [`${home}sessions`, `${home}archived_sessions`];
  const paths = await Promise.all(folders.map((folder) => neighbours.under(folder)));
  return paths.flat().filter((path) => /\.jsonl(?:\.zst)?$/.test(path));
}
