// What a replay reports. These are the fields of `simulate --format json`: numbers only, but for names and `lost`.

import type { PromptPart } from "./promptParts";

/** Every report carries this sentence. */
export const REPLAY_CAVEAT = "A replay cannot know how the agent would have behaved on the reduced input.";

/** The files that may be recordings. The menus in package.json list them too. */
export const RECORDING_EXTENSIONS = [".json", ".jsonl", ".ndjson", ".traj"];

export type Budget = "input_tokens" | "context_window" | "model_calls";

/** `after` and `error` (recorded as failed) were dispatched. */
export type Phase = "after" | "error" | "blocked" | "not_reached";

export interface ReplayReport {
  version: 1;
  transcripts: ConversationReport[];
  summary: ReplaySummary;
  /** Files that could not be replayed. */
  skipped: SkippedFile[];
  caveat: string;
}

export interface SkippedFile {
  path: string;
  reason: string;
}

/** The figures that one conversation and a summary over many have in common. All are over dispatched calls. */
export interface Outcome {
  totals: Totals;
  /** Input tokens saved by each stage, in the order in which they run. They add up to `input_before - input_after`. */
  saved_by_stage: Record<string, number>;
  /** The models that have no price. */
  unpriced: string[];
  /** What filled the input, largest first. A `tool_result` share's `before - after` is the saving on that tool. */
  composition: Share[];
}

export interface ReplaySummary extends Outcome {
  conversations: number;
  calls: number;
  turns: number;
  aborts: number;
  /** Calls that exceed a budget and are sent all the same, as it is not enforced. */
  sent_over_budget: number;
  /** Calls whose response would have been cut short. */
  outputs_cut: number;
  calls_with_cut_results: number;
  /** Of the calls with loss, those that quote text which was removed. */
  calls_with_lost_quotes: number;
}

export interface ConversationReport extends Outcome {
  path: string;
  /** Its place in its file, from 1. */
  conversation: number;
  /** The name of the recording's format. */
  format: string;
  /** The model of most calls, if recorded. */
  model: string | null;
  /** What made the counts: `calibrated`, `estimate`, a tokenizer, or the policy's own `count_tokens`. */
  counter: string;
  /** Null unless the counter is `calibrated`. */
  fit: CounterFit | null;
  /** Human turns. */
  turns: number;
  usage: UsageTotals | null;
  /** The root agent first. */
  agents: AgentReport[];
  calls: CallReport[];
  aborts: Abort[];
  /** The first call after each recorded compaction. */
  compactions: number[];
  warnings: string[];
}

/** How the calibrated counter prices what the provider did not report. */
export interface CounterFit {
  /** The one whose counts it scales. */
  tokenizer: string;
  /** Calls whose prompt size the provider reported. */
  reported_calls: number;
  /** Tokens in each of the root agent's prompts that the recording does not show. */
  overhead: number;
  per_message: number;
  /** The provider's tokens for one of ours. */
  scale: number;
  /** A fit on the first half of the reported calls, tested on the second half. Null if there are too few. */
  error: { calls: number; median_percent: number; p95_percent: number } | null;
}

/** Four figures that do not overlap. */
export interface UsageTotals {
  uncached_input: number;
  cache_read: number;
  cache_write: number;
  output: number;
}

/** An agent and the limits that held for it. Null is no limit. */
export interface AgentReport {
  name: string;
  /** From the policy, else from the recording. */
  window: number | null;
  max_input_tokens: number | null;
  max_model_calls: number | null;
  /** The share of the window at which the guard aborts. */
  guard_percent: number | null;
  enforce: boolean;
}

export interface TokenCount {
  tokens: number;
  estimated: boolean;
}

export interface Violation {
  budget: Budget;
  limit: number;
  observed: number;
}

export interface CallReport {
  /** From 1, as is `run`. */
  call: number;
  run: number;
  agent_name: string;
  phase: Phase;
  model_calls: number;
  input_before: TokenCount;
  input_after: TokenCount;
  exceeded: Budget[];
  violation: Violation | null;
  messages_removed: number;
  turns_removed: number;
  tools_removed: number;
  /** Tool results in the request that are shorter than recorded, or cleared. */
  results_cut: number;
  /** Tokens that a model read to write a summary for this request. They are in `cost_after`, and in no call's input. */
  side_input_tokens: number;
  output_cut: boolean;
  /** Text from the recording, so not for a report that is passed around. Empty for a call that was not dispatched. */
  lost: string[];
  /** Lost values that are long texts. `lost` has each as `tool.argument`. */
  lost_quotes: number;
  /** As recorded, with the cache. This and the next four are null where the recording does not say. */
  input_tokens: number | null;
  output_tokens: number | null;
  total_tokens: number | null;
  cached_input_tokens: number | null;
  reasoning_tokens: number | null;
}

export interface Abort {
  run: number;
  call: number;
  /** For `context_percent`, `limit` and `observed` are in percent. */
  reason: "run_tokens" | "context_percent";
  limit: number;
  observed: number;
}

export interface Totals {
  input_before: number;
  input_after: number;
  peak_before: number;
  peak_after: number;
  /** In uncached-token equivalents. */
  cost_before: number;
  cost_after: number;
  /** The same input at list prices. Null unless every call's model has one. */
  dollars_before: number | null;
  dollars_after: number | null;
  blocked: number;
  not_reached: number;
  calls_with_loss: number;
}

/** One kind of input, in tokens. */
export interface Share {
  kind: PromptPart;
  /** The tool's name, for `tool_result`. */
  tool: string | null;
  before: number;
  after: number;
}

/** A request as strategies get it and `--request` prints it. Messages are as the recording's format writes them. */
export interface ModelRequest {
  framework: string;
  model: string | null;
  messages: unknown[];
  system: unknown;
  tools: unknown[];
  settings: Record<string, unknown>;
  context_metadata: Record<string, unknown>;
}

export function isDispatched({ phase }: Pick<CallReport, "phase">): boolean {
  return phase === "after" || phase === "error";
}
