import { parentPort, workerData } from "node:worker_threads";
import { tokenizerFor, type TokenizerName } from ".";

export interface CountJob {
  text: string;
  limit: number;
}

// Loads the encoding while the main thread is still reading the files.
const tokenizer = tokenizerFor(workerData as TokenizerName);
tokenizer.count("");

parentPort!.on("message", ({ text, limit }: CountJob) => parentPort!.postMessage(tokenizer.overflow(text, limit)));
