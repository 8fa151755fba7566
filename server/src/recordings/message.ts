import { parseContainer } from "./json/scan";
import { withValues, type JsonObject, type JsonPath } from "./json/values";

/** One entry of a request, in any format. It never changes: a reduction makes a new one. */
export interface Message {
  /** As the recording's format writes it. */
  raw: JsonObject;
  role: Role;
  /** A human turn, or a subagent's task: where `keep_recent_turns` may cut. */
  startsTurn: boolean;
  parts: Part[];
}

/** `system` covers developer messages, and `tool` any message that carries results. */
export type Role = "system" | "user" | "assistant" | "tool";

export type Part = TextPart | ToolCall | ResultPart | MediaPart;

interface Counted {
  /** What the model reads of it. */
  text: string;
  /** The part that this one was cut from. */
  origin?: Part;
  /** Filled in by the counter. It is kept here since a table of every part would cost as much as the counting. */
  tokens?: TokenCache;
}

export interface TokenCache {
  encoding: string;
  total: number;
  /** The tokens up to some offsets in the text, in order. */
  checkpoints: readonly { offset: number; tokens: number }[];
}

export interface TextPart extends Counted {
  kind: "text";
  /** Where `text` stands in `raw`. Without one, no reduction changes it. */
  path?: JsonPath;
}

export interface ToolCall extends Counted {
  kind: "call";
  id?: string;
  name: string;
  /** The group that the tool is in, such as an MCP server's. */
  namespace?: string;
  /** An object, or the text of one, as recorded. */
  args: unknown;
}

/** One text of a tool's result. */
export interface ResultPart extends Counted {
  kind: "result";
  path?: JsonPath;
  /** The value at `path` is an object or array, and `text` is its JSON. */
  structured?: boolean;
  /** Shared by all the texts of one result. */
  answer: Answer;
}

export interface Answer {
  id?: string;
  tool?: string;
  /** Where the whole result stands in `raw`, if it may be several parts. */
  path?: JsonPath;
  /** Set once the reader has paired them. */
  call?: ToolCall;
}

/** An image, a file or encrypted reasoning: sent, but not text. */
export interface MediaPart extends Counted {
  kind: "media";
  path: JsonPath;
}

/** How a family of formats writes messages. */
export interface Dialect {
  /** As strategies see it. */
  framework: string;
  describe(raw: JsonObject): Pick<Message, "role" | "parts">;
}

export function toolOf({ tool, call }: Answer): string {
  return call?.name ?? tool ?? "unknown";
}

export function argumentsOf({ args }: ToolCall): unknown {
  return typeof args === "string" ? (parseContainer(args) ?? args) : args;
}

export function textOf({ parts }: Pick<Message, "parts">): string {
  return parts.map(({ text }) => text).join("\n");
}

/** `message` with a new value for each part that `change` gives one for, or `message` itself if none differs. */
export function rewrite(message: Message, change: (part: TextPart | ResultPart) => unknown): Message {
  const changes: [JsonPath, unknown][] = [];
  const parts = message.parts.map((part): Part => {
    if (part.kind === "call" || part.kind === "media" || !part.path) return part;
    const value = change(part);
    if (value === undefined) return part;
    const text = typeof value === "string" ? value : JSON.stringify(value);
    if (text === part.text) return part;
    changes.push([part.path, value]);
    return { ...part, text, origin: part.origin ?? part, tokens: undefined };
  });
  return changes.length === 0 ? message : { ...message, raw: withValues(message.raw, changes), parts };
}
