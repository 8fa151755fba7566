// The thread that tokenises while the main one reads and parses.
import { tokenizerFor, type TokenizerName } from ".";
import { serve } from "../../threads";
import type { Counted } from "../size";

interface CountJob {
  text: string;
  tokenizer: TokenizerName;
  limit: number;
  /** A text within its limit is counted too. */
  exact: boolean;
}

const JOBS = {
  load: (name: TokenizerName): number => tokenizerFor(name).count(""),

  count({ text, tokenizer: name, limit, exact }: CountJob): Counted {
    const tokenizer = tokenizerFor(name);
    const tokens = exact ? tokenizer.count(text) : undefined;
    const overflow = tokens === undefined || tokens > limit ? tokenizer.overflow(text, limit) : undefined;
    return { limit, overflow, tokens };
  },
};
export type CountJobs = typeof JOBS;

serve(JOBS);
