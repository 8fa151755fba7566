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
  /** Of the runtime that wrote it, the last if there were several. */
  version?: string;
  dialect: Dialect;
  /** The first call's. */
  preamble: Preamble;
  /** Never empty. The first is the root agent's. */
  calls: Call[];
  /** Every context and every prefix of one, each after its own prefixes. */
  contexts: Context[];
  turns: number;
  /** The number of the first call after each compaction. */
  compactions: number[];
  sideCalls: SideCall[];
  listed: Listed[];
  runningTotal?: RunningTotal;
  /** It opens with a copy of another recording's calls. */
  isFork: boolean;
  /** It is the part of another session that one subagent had. */
  isSubagent: boolean;
  /** Its first request holds history that is not in the file. */
  startsMidway: boolean;
  warnings: string[];
}

/** A request that was billed to the conversation and is no part of it, such as an advisor's or a title's. */
export interface SideCall extends Pick<Call, "id" | "model" | "time"> {
  purpose: string;
  usage: Usage;
}

/** Something that the runtime told the model of on every call, as the recording itself shows. */
export interface Listed {
  kind: "skill" | "subagent" | "server";
  name: string;
  /** What was sent for it. A server has an entry for each tool, and one for its instructions. */
  text: string;
}

/** The runtime's own count of all that a session has used, its subagents and unrecorded calls included. */
export interface RunningTotal {
  /** When the count began. A fork goes on with its parent's. */
  since: number;
  byModel: [model: string, usage: Usage][];
}

/** What a request holds beside its messages. */
export interface Preamble {
  /** Null if not recorded. */
  system: unknown;
  tools: readonly unknown[];
  settings: JsonObject;
  metadata: JsonObject;
}

export const NO_RESPONSE = "it holds no model response";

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
  /** In a fork: the name, without its extension, of the file whose call this is. */
  copiedFrom?: string;
  model?: string;
  /** In milliseconds since 1970. */
  time?: number;
  /** The model's context window, if recorded. */
  window?: number;
  /** Calls share one object for as long as nothing in it changes. */
  preamble: Preamble;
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
  /** What the runtime itself says that it cost. */
  dollars?: number;
  /** What changes the price: a tier of service such as `fast`, `priority`, `flex` or `batch`, and a region. */
  tier?: string;
  region?: string;
  /** What else the same response was billed for. The builder makes side calls of them. */
  otherPasses?: SideCall[];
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
