import fs from "node:fs/promises";
import path from "node:path";

const TRANSCRIPT_EXTENSIONS = ["json", "jsonl", "ndjson", "traj"];

const SKIPPED_FOLDERS = new Set([".git", "node_modules"]);
const HEAD_BYTES = 64 * 1024;

/** Keys that every format shows early. The backslashes allow for JSON that is encoded twice. */
const SIGNS = [
  /"role\\*"\s*:\s*\\*"(?:user|assistant|system|developer|model|tool)\\*"/i,
  /"type\\*"\s*:\s*\\*"(?:human|ai|session_meta|response_item|file-history-snapshot|queue-operation)\\*"/,
  /"(?:parentUuid|leafUuid|invocation_id|invocationId|traj|trajectory)"\s*:/,
  /"(?:Human|AI|System)Message\\*"/,
];

/** A guess from the first 64 KiB, for a picker. Only loading the file can tell for sure. Never throws. */
export async function looksLikeTranscript(file: string): Promise<boolean> {
  let handle: fs.FileHandle | undefined;
  try {
    if (!(await fs.stat(file)).isFile()) return false;
    handle = await fs.open(file);
    const { buffer, bytesRead } = await handle.read(Buffer.alloc(HEAD_BYTES));
    const head = buffer.toString("utf8", 0, bytesRead);
    return /^\s*[[{"]/.test(head) && SIGNS.some((sign) => sign.test(head));
  } catch {
    return false;
  } finally {
    await handle?.close();
  }
}

/** The files under `folder` that may be transcripts, in order. Links to folders are not followed. */
export async function transcriptFilesIn(
  folder: string,
  onUnreadable: (folder: string, error: unknown) => void,
): Promise<string[]> {
  const entries = await fs.readdir(folder, { withFileTypes: true }).catch((error: unknown) => {
    onUnreadable(folder, error);
    return [];
  });
  const found: string[][] = [];
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const file = path.join(folder, entry.name);
    if (entry.isDirectory())
      found.push(SKIPPED_FOLDERS.has(entry.name) ? [] : await transcriptFilesIn(file, onUnreadable));
    else if (TRANSCRIPT_EXTENSIONS.includes(path.extname(file).slice(1).toLowerCase())) found.push([file]);
  }
  return found.flat();
}
