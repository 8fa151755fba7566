import type { Rates } from "../../prices/prices";
import type { Usage } from "../../recordings/conversation";

/** One agent's calls as sizes alone: all that a replay under a runtime's own settings needs. */
export interface SizedThread {
  /** The session's main agent. */
  isMain: boolean;
  calls: SizedCall[];
}

export interface SizedCall {
  /** In its conversation, from 1. */
  number: number;
  usage: Required<Pick<Usage, "input" | "cacheRead" | "cacheWrite" | "cacheWriteHour">>;
  /** The part of the prompt that comes before any message. */
  standing: number;
  /** As billed, or else as estimated. */
  output: number;
  /** Since the thread's last call. Zero where the recording has no times. */
  gapMs: number;
  /** Why its prompt does not continue the last one. The runtime made a `compaction`, and the user a `requested` one. */
  restart?: "start" | "compaction" | "requested" | "edit";
  /** A cache of any lifetime would have missed: another model, or another system prompt. */
  breaksCache: boolean;
  /** The tool results that it sends for the first time. */
  results: { tool: string; characters: number; tokens: number }[];
  /** The runtime cannot compact before this call. */
  isSpared?: boolean;
  /** False for a call that another recording holds too. */
  isBilled: boolean;
  /** They may depend on the prompt's size. */
  ratesAt(prompt: number): Rates;
}

/** The settings that a runtime has for its own context. Each that is absent stays as it was recorded. */
export interface RuntimeSettings {
  /** The size of prompt at which it compacts. */
  compactAt?: number;
  /** For the main agent. */
  cacheLife?: "5m" | "1h";
  caps?: ResultCap[];
}

export interface ResultCap {
  tools: RegExp;
  unit: "characters" | "tokens";
  most: number;
  /** What is sent of a longer result, if not `most`. */
  preview?: number;
}
