import type { ModelRequest, TokenCount } from "../../../shared/src/replay";
import type { Context } from "../recordings/context";
import type { Call, Conversation, Preamble } from "../recordings/conversation";
import type { Scale } from "./counters/counter";
import type { History } from "./history";

export interface Request {
  preamble: Preamble;
  history: History;
  /** Tokens that a stage had a model read in order to make this request, as for a summary. */
  sideInput?: number;
  /** The model is no longer sent its thinking in this start of the conversation. */
  thinkingGone?: Context;
  replayed?: Replayed;
}

/** A call as a replay of sizes has it, which stands in place of a count and of a model of the cache. */
export interface Replayed {
  tokens: number;
  /** What it costs above the recorded call. */
  extra: { tokens: number; dollars: number };
}

export interface CountedRequest extends Request {
  count: TokenCount;
}

export function weightOf({ preamble, history }: Request, scale: Scale): number {
  return scale.preamble(preamble).total + history.weight;
}

/** `request` itself if it has that history already, which is how a stage says that it changed nothing. */
export function withHistory(request: Request, history: History): Request {
  return history === request.history ? request : { ...request, history };
}

/** It shares objects with the recording, so a strategy gets a copy. */
export function writeRequest({ preamble, history }: Request, { dialect }: Conversation, call: Call): ModelRequest {
  return {
    framework: dialect.framework,
    model: call.model ?? null,
    messages: history.messages().map(({ raw }) => raw),
    system: preamble.system,
    tools: [...preamble.tools],
    settings: preamble.settings,
    context_metadata: preamble.metadata,
  };
}
