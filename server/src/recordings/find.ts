import fs from "node:fs/promises";
import { bytesOf } from "./json/lines";

const HEAD_BYTES = 64 * 1024;

/** Keys that every format shows early. The backslashes allow for JSON that is encoded twice. */
const SIGNS = [
  /"role\\*"\s*:\s*\\*"(?:user|assistant|system|developer|model|tool)\\*"/i,
  /"type\\*"\s*:\s*\\*"(?:human|ai|session_meta|response_item|file-history-snapshot|queue-operation)\\*"/,
  /"(?:parentUuid|leafUuid|invocation_id|invocationId|traj|trajectory)"\s*:/,
  /"(?:part_kind|projectHash|openinference\.span\.kind|ai\.operationId|gen_ai\.[\w.]+)\\*"/,
  /"(?:Human|AI|System)Message\\*"/,
];

/** A guess from the start of the file, for a picker. Only loading it can tell for sure. */
export async function looksLikeRecording(file: string): Promise<boolean> {
  const head = await headOf(file);
  return /^\s*[[{"]/.test(head) && SIGNS.some((sign) => sign.test(head));
}

/** The first 64 KiB of a regular file, or nothing if it cannot be read. */
async function headOf(file: string): Promise<string> {
  let head = Buffer.alloc(0);
  try {
    if (!(await fs.stat(file)).isFile()) return "";
    for (const chunk of bytesOf(file)) {
      head = Buffer.concat([head, chunk]);
      if (head.length >= HEAD_BYTES) break;
    }
  } catch {
    // What is wrong with the file is said when it is loaded.
  }
  return head.toString("utf8", 0, HEAD_BYTES);
}
