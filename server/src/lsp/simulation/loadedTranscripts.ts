import fs from "node:fs";
import { dirname, relative } from "pathe";
import type { SkippedFile } from "../../../../shared/src/replay";
import { InputError, causeOf } from "../../errors";
import { TranscriptError, loadConversations, transcriptFilesIn, type Conversation } from "../../simulator";
import { kindOnDisk, realPathOnDisk } from "../../workspace/disk";
import { canonicalPath } from "../../workspace/paths";
import type { Job, JobControl } from "./jobs";

const MOST_CAUSES = 5;

export interface Loaded {
  conversations: Conversation[];
  skipped: SkippedFile[];
}

let latest: { key: string; loaded: Loaded } | undefined;

/** The job's conversations. They are the same objects as for the job before, unless it had other transcripts. */
export async function loadedTranscripts({ transcripts, openedAt }: Job, control: JobControl): Promise<Loaded> {
  const key = JSON.stringify([transcripts, openedAt]);
  if (latest?.key !== key) {
    latest = undefined;
    latest = { key, loaded: await load(transcripts, control) };
  }
  return latest.loaded;
}

async function load(transcripts: string[], control: JobControl): Promise<Loaded> {
  const skipped: SkippedFile[] = [];
  const found: Conversation[][] = [];
  const files = await filesAmong(transcripts, skipped);
  for (const [index, { file, name }] of files.entries()) {
    const onProgress = (share: number): void =>
      control.report({ task: "Reading", fraction: (index + share) / files.length });
    try {
      onProgress(0);
      found.push(await loadConversations(file, { name, signal: control.signal, onProgress }));
    } catch (error) {
      if (!(error instanceof TranscriptError)) throw error;
      skipped.push({ path: name, reason: error.reason });
    }
  }
  if (found.length > 0) return { conversations: found.flat(), skipped };
  const causes = skipped.slice(0, MOST_CAUSES).map(({ path: name, reason }) => `Cannot replay ${name}: ${reason}`);
  throw new InputError(causes.join("\n") || `No transcript is in ${transcripts.join(", ")}`);
}

/** Each file once, however many links lead to it, and named from the folder that was chosen. */
async function filesAmong(transcripts: string[], skipped: SkippedFile[]): Promise<{ file: string; name: string }[]> {
  const once = new Map<string, { file: string; name: string }>();
  for (const target of transcripts.map(canonicalPath)) {
    const nameOf = (file: string): string => relative(dirname(target), file);
    const skip = (folder: string, error: unknown): void =>
      void skipped.push({ path: nameOf(folder), reason: causeOf(error) });
    for (const file of kindOnDisk(fs, target) === "folder" ? await transcriptFilesIn(target, skip) : [target]) {
      once.set(realPathOnDisk(fs, file) ?? file, { file, name: nameOf(file) });
    }
  }
  return [...once.values()];
}
