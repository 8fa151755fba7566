// Content is a string or a list of typed blocks in every format but ADK's. Frameworks pass their providers' blocks
// through, so one reading serves them all.
import { isObject } from "../../../shared/src/objects";
import { asText, type JsonObject, type JsonPath } from "./json/values";
import type { Answer, Part, Role, ToolCall } from "./message";

const MEDIA_TYPE = /image|audio|video|file|document|media|encrypted|redacted|screenshot/;
const CALL_TYPES = new Set(["tool_use", "server_tool_use", "mcp_tool_use", "toolCall", "tool_call", "function_call"]);

/** The parts of the content that stands at `path` in its message. */
export function contentParts(content: unknown, path: JsonPath): Part[] {
  if (typeof content === "string") return [{ kind: "text", text: content, path }];
  if (!Array.isArray(content)) return isObject(content) ? blockParts(content, path) : [];
  // Every message passes here, and `flatMap` is several times slower.
  const parts: Part[] = [];
  content.forEach((block, index) => {
    for (const part of contentParts(block, [...path, index])) parts.push(part);
  });
  return parts;
}

/** The parts of a tool's result. There is at least one, so that an empty result still answers its call. */
export function resultParts(content: unknown, path: JsonPath, answer: Answer): Part[] {
  answer.path = path;
  if (typeof content === "number" || typeof content === "boolean")
    return [{ kind: "result", text: `${content}`, answer }];
  if (isData(content)) return [{ kind: "result", text: JSON.stringify(content), path, structured: true, answer }];
  const parts = contentParts(content, path).map((part): Part => {
    if (part.kind === "media") return part;
    return { kind: "result", text: part.text, path: part.kind === "text" ? part.path : undefined, answer };
  });
  return parts.some(({ kind }) => kind === "result") ? parts : [...parts, { kind: "result", text: "", answer }];
}

export function toolCall(id: unknown, name: unknown, args: unknown): ToolCall {
  const tool = asText(name) ?? "unknown";
  const written = typeof args === "string" ? args : JSON.stringify(args ?? {});
  return { kind: "call", id: asText(id), name: tool, args, text: `${tool} ${written}` };
}

export function answerTo(id: unknown, tool?: unknown): Answer {
  return { id: asText(id), tool: asText(tool) };
}

const ROLES = new Map<string, Role>([
  ["system", "system"],
  ["developer", "system"],
  ["user", "user"],
  ["human", "user"],
  ["assistant", "assistant"],
  ["ai", "assistant"],
  ["model", "assistant"],
  ["tool", "tool"],
  ["function", "tool"],
]);

export function roleNamed(name: unknown): Role | undefined {
  return typeof name === "string" ? ROLES.get(name.trim().toLowerCase()) : undefined;
}

/** A message of `role` whose content may hold results, as Anthropic's user messages do. */
export function describeContent(role: Role, content: unknown, path: JsonPath): { role: Role; parts: Part[] } {
  return withRole(role, contentParts(content, path));
}

/** A user message that carries results is a tool's. */
export function withRole(role: Role, parts: Part[]): { role: Role; parts: Part[] } {
  return { role: role === "user" && parts.some(({ kind }) => kind === "result") ? "tool" : role, parts };
}

/** Whether a block that is about tools is read as a call, a result, or what a provider's own tool returned. */
export function isKnownBlock(type: string): boolean {
  return CALL_TYPES.has(type) || /(?:^|_)tool_(?:result|reference)$/.test(type);
}

function blockParts(block: JsonObject, path: JsonPath): Part[] {
  const type = asText(block.type) ?? "";
  if (type === "tool_result") return resultParts(block.content, [...path, "content"], answerTo(block.tool_use_id));
  if (typeof block.text === "string") return [{ kind: "text", text: block.text, path: [...path, "text"] }];
  if (CALL_TYPES.has(type)) {
    return [toolCall(block.call_id ?? block.id, block.name, block.input ?? block.arguments ?? block.args)];
  }
  if (type === "thinking" || type === "reasoning") return [{ kind: "text", text: asText(block[type]) ?? "" }];
  if (MEDIA_TYPE.test(type)) return [{ kind: "media", text: "", path }];
  return [{ kind: "text", text: JSON.stringify(block, withoutCiphertext) }];
}

function withoutCiphertext(key: string, value: unknown): unknown {
  return /^encrypted_|signature$/i.test(key) ? undefined : value;
}

/** A tool's own object or rows, saved without being turned into text. */
function isData(content: unknown): boolean {
  const isBlock = (value: unknown): boolean =>
    isObject(value) && typeof value.type === "string" && ("text" in value || MEDIA_TYPE.test(value.type));
  if (!Array.isArray(content)) return isObject(content) && !isBlock(content);
  return content.length > 0 && !content.some((item) => typeof item === "string" || isBlock(item));
}
