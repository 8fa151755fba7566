import fs from "node:fs";
import type { UsageReport } from "../../../shared/src/usage";
import { InputError } from "../errors";
import type { Control } from "../pace";
import type { ConfiguredPrices } from "../prices/configured";
import { Prices } from "../prices/prices";
import { RecordingFiles, type RecordingFile } from "../recordings/files";
import { NO_RESPONSE } from "../recordings/load";
import { sessionsIn, STORES, type Home } from "../recordings/stores";
import { relative } from "../files/paths";
import type { ProjectSubject } from "./subjects";
import { Tally } from "./tally";

/** All that a report depends on, as plain data. */
export interface UsageQuestion {
  /** Files and folders. With none, the sessions in `home` that ran in `projects`. */
  paths: string[];
  projects: string[];
  home: Home;
  /** What the report's paths are relative to. */
  folder: string;
  /** In milliseconds since 1970. */
  since: number;
  prices: ConfiguredPrices;
  subjects: ProjectSubject[];
}

/** A file that cannot be read is named in the report. It is an error only if it was asked for and nothing else could be. */
export async function measureUsage(
  question: UsageQuestion,
  { signal, onProgress }: Control = {},
): Promise<UsageReport> {
  const { paths, folder, since, prices, subjects } = question;
  const targets = paths.length > 0 ? paths.flatMap(withSubagents) : await storedSessions(question);
  const files = new RecordingFiles(targets, (path) => relative(folder, path) || ".");
  const queue = inOrder(await files.list());
  const tally = new Tally(new Prices(prices), subjects, since);
  const total = queue.reduce((sum, { bytes }) => sum + bytes, 0) || 1;
  let [done, isAnyRead] = [0, false];
  for (const { file, session, bytes, modified } of queue) {
    onProgress?.(done / total);
    const control = { signal, onProgress: (share: number) => onProgress?.((done + share * bytes) / total) };
    for (const conversation of await files.loadWhole(file, control)) {
      tally.add(conversation, {
        id: conversation.number > 1 ? `${session} ${conversation.number}` : session,
        modified,
      });
      isAnyRead = true;
    }
    done += bytes;
  }
  if (paths.length > 0 && !isAnyRead) throw new InputError(files.describeNothingFound("read").join("\n"));
  const { items, ...report } = tally.report();
  return {
    ...report,
    items: items.map((item) => ({ ...item, path: item.path && relative(folder, item.path) })),
    // A session that was closed before its first answer cost nothing.
    skipped: files.skipped.filter(({ reason }) => reason !== NO_RESPONSE),
  };
}

async function storedSessions({ projects, home, since }: UsageQuestion): Promise<string[]> {
  const paths: string[] = [];
  for (const store of STORES) for await (const { path } of sessionsIn(store, projects, home, since)) paths.push(path);
  return paths;
}

/** Claude Code keeps a session's subagents in a folder of the session's name. */
function sessionOf(path: string): string {
  return path.replace(/\/subagents\/.*$|\.jsonl$/, "");
}

function withSubagents(path: string): string[] {
  const subagents = `${sessionOf(path)}/subagents`;
  return path === `${sessionOf(path)}.jsonl` && fs.existsSync(subagents) ? [path, subagents] : [path];
}

/** The oldest session first, so that a call is found in the file that made it, and each session before its subagents. */
function inOrder(
  files: readonly RecordingFile[],
): { file: RecordingFile; session: string; bytes: number; modified: number }[] {
  const queue = files.map((file) => ({ file, session: sessionOf(file.path), ...sizeAndDate(file.path) }));
  const ends = new Map<string, number>();
  for (const { session, modified } of queue) ends.set(session, Math.max(ends.get(session) ?? 0, modified));
  const byName = (a: string, b: string): number => Number(a > b) - Number(a < b);
  return queue.sort((a, b) => ends.get(a.session)! - ends.get(b.session)! || byName(a.file.path, b.file.path));
}

function sizeAndDate(path: string): { bytes: number; modified: number } {
  try {
    const { size, mtimeMs } = fs.statSync(path);
    return { bytes: size, modified: mtimeMs };
  } catch {
    // Loading it names the cause.
    return { bytes: 0, modified: 0 };
  }
}
