import fs from "node:fs/promises";
import path from "node:path";
import type { SkippedFile } from "../../../../shared/src/replay";
import { InputError, causeOf } from "../../errors";
import { TranscriptError, loadConversations, transcriptFilesIn, type Conversation } from "../../simulator";
import type { Job, JobControl } from "./jobs";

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
  const { conversations, skipped }: Loaded = { conversations: [], skipped: [] };
  const files: { file: string; name: string }[] = [];
  for (const target of transcripts) {
    const nameOf = (file: string): string => path.relative(path.dirname(target), file).replaceAll(path.sep, "/");
    const skip = (folder: string, error: unknown): void =>
      void skipped.push({ path: nameOf(folder), reason: causeOf(error) });
    const isFolder = (await fs.stat(target).catch(() => undefined))?.isDirectory();
    for (const file of isFolder ? await transcriptFilesIn(target, skip) : [target])
      files.push({ file, name: nameOf(file) });
  }
  for (const [index, { file, name }] of files.entries()) {
    const onProgress = (share: number): void =>
      control.report({ task: "Reading", fraction: (index + share) / files.length });
    try {
      onProgress(0);
      for (const found of await loadConversations(file, { name, signal: control.signal, onProgress }))
        conversations.push(found);
    } catch (error) {
      if (!(error instanceof TranscriptError) || files.length === 1) throw error;
      skipped.push({ path: error.path, reason: error.reason });
    }
  }
  if (conversations.length === 0) throw new InputError(`No transcript was found in ${transcripts.join(", ")}`);
  return { conversations, skipped };
}
