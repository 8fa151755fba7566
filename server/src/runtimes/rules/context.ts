import type { Site } from "./site";

/** The settings by which a runtime keeps its own context small. Each was seen to act in the real runtime. */
export interface ContextRules {
  /** Its size is the prompt at which the runtime compacts. */
  compaction: Dial;
  /** It summarises only what came before the user's latest prompt, so a long task grows past the limit. */
  sparesTask?: true;
  /** What its compaction leaves, where that is known: tokens, and a share of the history. */
  keeps?: { tokens: number; share: number };
  /** The key that takes `5m` or `1h`. */
  cacheLife?: string[];
  caps?: CapDial[];
  /** A model of the same family that costs less. */
  cheaperModel?(model: string): string | undefined;
}

/** What a setting's meaning depends on. */
export type DialSite = Pick<Site, "settings" | "model" | "window">;

/** A setting that stands for a size. */
export interface Dial {
  /** Nothing where it cannot be set for this model. */
  path(site: DialSite): string[] | undefined;
  /** Those worth trying, the smallest first. The runtime may ignore any less than that. */
  sizes: number[];
  valueFor(size: number, site: DialSite): unknown;
  /** Nothing for a value that the runtime ignores. */
  sizeOf(value: unknown, site: DialSite): number | undefined;
}

export interface CapDial extends Dial {
  /** Its name in a policy. */
  key: "shell_chars" | "read_tokens" | "mcp_tokens" | "output_chars";
  /** "shell output". */
  noun: string;
  tools: RegExp;
  unit: "characters" | "tokens";
  /** What is sent of a longer result, if not the size itself. */
  preview?: number;
  /** Completes "Of these results, the model gets …". */
  leaves: string;
}
