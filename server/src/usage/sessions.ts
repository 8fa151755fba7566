import fs from "node:fs";
import { isFirstSight, sumOf } from "../../../shared/src/collections";
import type { SkippedFile } from "../../../shared/src/replay";
import { InputError } from "../errors";
import { relative } from "../files/paths";
import { Pace, type Control } from "../pace";
import { NO_RESPONSE, type SideCall } from "../recordings/conversation";
import { digestOf, type Digest, type DigestCall } from "../recordings/digest/digest";
import { TextCounts } from "../recordings/digest/textCounts";
import { RecordingFiles, type RecordingFile } from "../recordings/files";
import { sessionsIn, STORES, type Home } from "../recordings/stores";
import { DigestCache } from "./digestCache";

/** Which sessions to read, as plain data. */
export interface SessionChoice {
  /** Files and folders. With none, the sessions in `home` that ran in `projects`. */
  paths: string[];
  projects: string[];
  home: Home;
  /** What the report's paths are relative to. */
  folder: string;
  /** In milliseconds since 1970. */
  since: number;
  /** Where digests are kept between runs. */
  cache: string;
}

/** One conversation of a session. A subagent's file has the `session` of its parent, and comes after it. */
export interface Recorded {
  digest: Digest;
  /** The calls to count here: those since the chosen time that no earlier file held. */
  own: ReadonlySet<DigestCall | SideCall>;
  /** As reports show it. */
  path: string;
  session: string;
  /** When its file last changed. */
  modified: number;
}

/**
 * Hands over each conversation, the oldest session first, and returns the files that could not be read. That is an error
 * only if paths were given and nothing else could be.
 */
export async function readSessions(
  choice: SessionChoice,
  take: (recorded: Recorded) => void,
  { signal, onProgress }: Control = {},
): Promise<SkippedFile[]> {
  const { paths, folder, since } = choice;
  const targets = paths.length > 0 ? paths.flatMap(withSubagents) : await storedSessions(choice);
  const files = new RecordingFiles(targets, (path) => relative(folder, path) || ".");
  const queue = inOrder(await files.list());
  const [cache, counts, pace] = [new DigestCache(choice.cache), new TextCounts(), new Pace({ signal, onProgress })];
  const seen = new Set<string>();
  const isOwn = (call: DigestCall | SideCall): boolean =>
    !("isBlankCopy" in call) && (call.time ?? Infinity) >= since && (!call.id || isFirstSight(seen, keyOfCall(call)));
  const total = sumOf(queue, ({ bytes }) => bytes) || 1;
  let [done, isAnyRead] = [0, false];
  for (const { file, session, bytes, modified } of queue) {
    if (pace.due()) await pace.pause(done / total);
    const control = { signal, onProgress: (share: number) => onProgress?.((done + share * bytes) / total) };
    const digests = await cache.digestsOf(file.path, async (consult) =>
      (await files.loadWhole(file, control, consult)).map((conversation) => digestOf(conversation, counts)),
    );
    for (const digest of digests) {
      const own = new Set([...digest.calls, ...digest.sideCalls].filter(isOwn));
      take({
        digest,
        own,
        path: file.name,
        session: digest.number > 1 ? `${session} ${digest.number}` : session,
        modified,
      });
      isAnyRead = true;
    }
    done += bytes;
  }
  cache.trim();
  if (paths.length > 0 && !isAnyRead) throw new InputError(files.describeNothingFound("read").join("\n"));
  // A session that was closed before its first answer cost nothing.
  return files.skipped.filter(({ reason }) => reason !== NO_RESPONSE);
}

/** The prompt's size is part of a call's identity: pi's ids are times, which sessions may share. */
export function keyOfCall({ id, usage }: DigestCall | SideCall): string {
  return `${id} ${usage?.input}`;
}

async function storedSessions({ projects, home, since }: SessionChoice): Promise<string[]> {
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
  const queue = files.map((file) => ({ file, session: sessionOf(file.path), ...sizeAndDate(file) }));
  const ends = new Map<string, number>();
  for (const { session, modified } of queue) ends.set(session, Math.max(ends.get(session) ?? 0, modified));
  const byName = (a: string, b: string): number => Number(a > b) - Number(a < b);
  return queue.sort((a, b) => ends.get(a.session)! - ends.get(b.session)! || byName(a.file.path, b.file.path));
}

function sizeAndDate({ path, modified = 0 }: RecordingFile): { bytes: number; modified: number } {
  try {
    const { size, mtimeMs } = fs.statSync(path);
    return { bytes: size, modified: mtimeMs };
  } catch {
    // It is in a database, or loading it names the cause.
    return { bytes: 0, modified };
  }
}
