import type { Readable } from "node:stream";
import type { CaptureHost } from "./plan";
import type { Redactor } from "./redact";

/** A reader may be slow or gone, and what it has not taken waits in memory. */
const MOST_SHOWN = 2 ** 20;

/** Passes on what a program prints, less the values that it was given. A flood is read and dropped, so it can go on. */
export function relay(streams: readonly Readable[], redactor: Redactor, host: CaptureHost): void {
  let room = MOST_SHOWN;
  for (const stream of streams) {
    const cleaned = redactor.stream();
    const show = (piece?: string): void => {
      const text = room > 0 && cleaned(piece);
      if (!text) return;
      room -= text.length;
      host.print(room > 0 ? text : `${text}\n[The rest of its output is left out.]\n`);
    };
    stream.setEncoding("utf8").on("data", show).on("end", show);
  }
}
