import fs from "node:fs";
import { Decompress } from "fzstd";
import { InputError, causeOf } from "../../errors";
import { MAX_FILE_BYTES, MAX_RECORD_BYTES, PAST_LIMIT, ensureMemory } from "../limits";

export const LARGE_TEXT = 1024 * 1024;
const CHUNK = 64 * 1024;
/** Little enough that even the densest zstd unpacks to what memory can hold. */
const PACKED_CHUNK = 4096;

export interface Line {
  text: string;
  number: number;
  /** In bytes. */
  end: number;
}

/** Splits on the LF byte alone, as U+2028 and CR may stand inside a record. */
export function* readLines(file: string): Generator<Line> {
  let pieces: Buffer[] = [];
  let [size, number, end] = [0, 1, 0];
  const add = (piece: Buffer): void => {
    pieces.push(piece);
    size += piece.length;
    if (size > MAX_RECORD_BYTES) throw new InputError(`line ${number}: ${PAST_LIMIT.line}`);
    if (end + size > MAX_FILE_BYTES) throw new InputError(PAST_LIMIT.file);
  };
  const finish = (): Line => {
    if (size > LARGE_TEXT) ensureMemory(size);
    const text = (pieces.length === 1 ? pieces[0]! : Buffer.concat(pieces)).toString();
    end += size + 1;
    [pieces, size] = [[], 0];
    return { text, number: number++, end };
  };
  for (const chunk of bytesOf(file)) {
    ensureMemory();
    let start = 0;
    for (let at = chunk.indexOf(0x0a); at >= 0; start = at + 1, at = chunk.indexOf(0x0a, start)) {
      add(chunk.subarray(start, at));
      yield finish();
    }
    add(chunk.subarray(start));
  }
  yield finish();
}

/** A file's bytes, unpacked if it is a `.zst`, as Codex's older rollouts are. */
export function bytesOf(file: string): Iterable<Buffer> {
  return /\.zst$/i.test(file) ? unpacked(chunksOf(file, PACKED_CHUNK)) : chunksOf(file, CHUNK);
}

/** It blocks, as a promise for each line costs much of what parsing it does. Long readers pause with a `Pace`. */
function* chunksOf(file: string, size: number): Generator<Buffer> {
  const descriptor = fs.openSync(file, "r");
  try {
    for (;;) {
      const chunk = Buffer.allocUnsafe(size);
      const length = fs.readSync(descriptor, chunk);
      if (length === 0) return;
      yield chunk.subarray(0, length);
    }
  } finally {
    fs.closeSync(descriptor);
  }
}

function* unpacked(packed: Iterable<Buffer>): Generator<Buffer> {
  const ready: Buffer[] = [];
  const zstd = new Decompress((data) => ready.push(Buffer.from(data)));
  const unpack = (chunk: Uint8Array, isLast: boolean): Buffer[] => {
    try {
      zstd.push(chunk, isLast);
    } catch (error) {
      throw new InputError(`it cannot be unpacked as zstd (${causeOf(error)})`);
    }
    return ready.splice(0);
  };
  for (const chunk of packed) yield* unpack(chunk, false);
  yield* unpack(new Uint8Array(), true);
}
