import type { Context } from "./context";
import type { JsonObject } from "./json/values";
import type { Dialect, Message, ToolCall } from "./message";

/** A recording, whatever its format. No replay changes it, so it can be replayed under any number of policies. */
export interface Conversation {
  /** As reports show it. */
  path: string;
  /** Its place in its file, from 1. */
  number: number;
  format: string;
  dialect: Dialect;
  /** The root agent's. */
  preamble: Preamble;
  /** Never empty. The first is the root agent's. */
  calls: Call[];
  /** Every context and every prefix of one, each after its own prefixes. */
  contexts: Context[];
  turns: number;
  /** The number of the first call after each compaction. */
  compactions: number[];
  warnings: string[];
}

/** What a request holds beside its messages. */
export interface Preamble {
  /** Null if not recorded. */
  system: unknown;
  tools: readonly unknown[];
  settings: JsonObject;
  metadata: JsonObject;
}

export const NO_PREAMBLE: Preamble = { system: null, tools: [], settings: {}, metadata: {} };

/** One recorded model response. */
export interface Call {
  number: number;
  run: number;
  agent: string;
  /** Tells apart agents of one name that each have their own context. */
  thread: string;
  /** Tells the response from those of other recordings. */
  id?: string;
  model?: string;
  /** In milliseconds since 1970. */
  time?: number;
  /** The model's context window, if recorded. */
  window?: number;
  /** Absent if the request had no messages. */
  context?: Context;
  response: Message[];
  toolCalls: ToolCall[];
  /** The messages that answer the response's tool calls. */
  results: Message[];
  usage?: Usage;
  failed: boolean;
}

/** A figure that the provider did not give is absent. */
export interface Usage {
  /** The whole prompt, cache included. */
  input: number;
  cacheRead?: number;
  cacheWrite?: number;
  /** The part of `cacheWrite` that went to a one-hour cache, which costs more. */
  cacheWriteHour?: number;
  /** Reasoning included. */
  output?: number;
  reasoning?: number;
  /** The recording may hold a placeholder for the output, so the real figure is at least this. */
  outputIsLowerBound?: boolean;
}

/** What the workspace says an agent sends, for recordings that leave it out. */
export interface AgentPrompt {
  /** If an agent in the recording has this name, the prompt is its own. Otherwise it is the root agent's. */
  name?: string;
  system: string;
  tools: readonly { name: string; description?: string; parameters: Record<string, unknown> }[];
}

export function usesAnthropic({ format }: Conversation, { model }: Call): boolean {
  return model ? /claude|anthropic/i.test(model) : format === "anthropic" || format === "claude-code";
}
