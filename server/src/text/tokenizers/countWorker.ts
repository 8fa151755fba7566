import { parentPort, workerData } from "node:worker_threads";
import { tokenizerFor, type TokenizerName } from ".";
import type { Counted } from "../size";

export interface CountJob {
  text: string;
  tokenizer: TokenizerName;
  limit: number;
}

export interface CountSettings {
  /** The one to load while the main thread is still reading the files. */
  first: TokenizerName;
  /** A text within its limit is counted too. */
  exact: boolean;
}

const { first, exact } = workerData as CountSettings;
tokenizerFor(first).count("");

parentPort!.on("message", ({ text, tokenizer: name, limit }: CountJob) => {
  const tokenizer = tokenizerFor(name);
  const tokens = exact ? tokenizer.count(text) : undefined;
  const overflow = tokens === undefined || tokens > limit ? tokenizer.overflow(text, limit) : undefined;
  parentPort!.postMessage({ limit, overflow, tokens } satisfies Counted);
});
