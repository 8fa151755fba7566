import { dirname, relative } from "pathe";
import type { SkippedFile } from "../../../../shared/src/replay";
import { InputError } from "../../errors";
import { RecordingFiles, type Conversation } from "../../simulator";
import { canonicalPath } from "../../workspace/paths";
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
  const chosen = new RecordingFiles(transcripts.map(canonicalPath), (path, target) => relative(dirname(target), path));
  const files = await chosen.list();
  const found: Conversation[][] = [];
  for (const [index, file] of files.entries()) {
    const onProgress = (share: number): void =>
      control.report({ task: "Reading", fraction: (index + share) / files.length });
    onProgress(0);
    found.push(await chosen.load(file, { signal: control.signal, onProgress }));
  }
  const conversations = found.flat();
  if (conversations.length === 0) throw new InputError(chosen.describeNothingFound().join("\n"));
  return { conversations, skipped: chosen.skipped };
}
