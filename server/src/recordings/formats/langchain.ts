import { isObject } from "../../../../shared/src/objects";
import type { Usage } from "../conversation";
import { asList, asObject, asPositive, asText, objectsIn, valueAt, withValues } from "../json/values";
import type { JsonObject, JsonPath } from "../json/values";
import type { Dialect, Part, Role } from "../message";
import { ConversationBuilder } from "../builder";
import { answerTo, describeContent, resultParts, roleNamed, toolCall } from "../content";
import type { ListFormat } from "../format";
import { LinearThread, modelOf, preambleOf } from "../lists";
import { chatToolCalls } from "./openaiChat";
import { billOf, usageWithCache, type Warn } from "../usage";

/** LangChain messages in any of their three spellings, and so LangGraph states. They are read as data only. */
export const langchain: ListFormat = {
  name: "langchain",
  detect: ({ items }) =>
    items.some((item) => item.lc === 1 || /^(human|ai|AIMessageChunk)$/.test(asText(item.type) ?? "")),
  read(list) {
    const builder = new ConversationBuilder("langchain", langchainDialect);
    builder.preamble = preambleOf(list.holder);
    const thread = new LinearThread(builder);
    for (const item of mergeChunks(list.items)) {
      const { fields, type, role } = unwrap(item);
      if (!role) {
        builder.noteUnknown(type);
        continue;
      }
      const message = builder.message(item);
      const summary = valueAt(fields, "additional_kwargs", "lc_source") === "summarization";
      if (summary) builder.noteCompaction();
      const metadata = asObject(fields.response_metadata);
      const facts = {
        id: asText(metadata.id) ?? asText(fields.id),
        agent: asText(fields.name),
        model: asText(metadata.model_name) ?? asText(metadata.model) ?? modelOf(list),
        usage: usageOf(fields, builder.warn),
      };
      thread.add(message, facts, message.role === "user" && !summary);
    }
    return builder;
  },
};

const langchainDialect: Dialect = {
  framework: "langgraph",
  describe(raw) {
    const { fields, path, role = "user" } = unwrap(raw);
    const contentPath = [...path, "content"];
    if (role === "tool") {
      return { role, parts: resultParts(fields.content, contentPath, answerTo(fields.tool_call_id, fields.name)) };
    }
    const described = describeContent(role, fields.content, contentPath);
    // One tool call may be written three times over.
    const spellings: Part[][] = [
      objectsIn(fields.tool_calls).map((call) => toolCall(call.id, call.name, call.args)),
      chatToolCalls(asObject(fields.additional_kwargs)),
      described.parts.filter(({ kind }) => kind === "call"),
    ];
    const calls = spellings.find((spelling) => spelling.length > 0) ?? [];
    return { role: described.role, parts: [...described.parts.filter(({ kind }) => kind !== "call"), ...calls] };
  },
};

interface Unwrapped {
  fields: JsonObject;
  /** Where `fields` stand in the item. */
  path: JsonPath;
  type: string | undefined;
  role: Role | undefined;
}

function unwrap(item: JsonObject): Unwrapped {
  const key = ["kwargs", "data"].find((name) => isObject(item[name]));
  const fields = key ? asObject(item[key]) : item;
  const type = asText(key === "kwargs" ? asList(item.id).at(-1) : item.type);
  const role = roleNamed(type?.replace(/Message(Chunk)?$/, "")) ?? roleNamed(fields.role);
  return { fields, path: key ? [key] : [], type, role };
}

function usageOf(fields: JsonObject, warn: Warn): Usage | undefined {
  const usage = asObject(fields.usage_metadata);
  const details = asObject(usage.input_token_details);
  const byLifetime =
    (asPositive(details.ephemeral_5m_input_tokens) ?? 0) + (asPositive(details.ephemeral_1h_input_tokens) ?? 0);
  const figures = {
    input: usage.input_tokens,
    ...undoubled(
      usage.input_tokens,
      { cacheRead: details.cache_read, cacheWrite: details.cache_creation || byLifetime },
      warn,
    ),
    cacheWriteHour: details.ephemeral_1h_input_tokens,
    output: usage.output_tokens,
    reasoning: valueAt(usage, "output_token_details", "reasoning"),
  };
  const metadata = asObject(fields.response_metadata);
  const usageOfProvider = (onFault: Warn): Usage | undefined =>
    billOf({ ...metadata, usage: metadata.token_usage ?? metadata.tokenUsage ?? metadata.usage }, onFault).usage;
  const own = usageWithCache(figures, warn);
  // LangChain's own figures lack what changes the price.
  const { tier, region, otherPasses } = (own && usageOfProvider(() => undefined)) ?? {};
  return own && !otherPasses ? { ...own, tier, region } : usageOfProvider(warn);
}

const LEAST_CACHED_SHARE = 0.8;

/** Some JavaScript versions add up a stream's two reports of the cache, which then just fits the input at half its size. */
function undoubled(input: unknown, cache: Record<"cacheRead" | "cacheWrite", unknown>, warn: Warn): typeof cache {
  const [cacheRead, cacheWrite] = [(asPositive(cache.cacheRead) ?? 0) / 2, (asPositive(cache.cacheWrite) ?? 0) / 2];
  const share = (cacheRead + cacheWrite) / (asPositive(input) ?? Infinity);
  if (share < LEAST_CACHED_SHARE || share > 1 || ![cacheRead, cacheWrite].every(Number.isInteger)) return cache;
  warn("Some calls report about twice as many cached tokens as input tokens, so their cache was taken to be doubled.");
  return { cacheRead, cacheWrite };
}

/** A streamed response is many chunks with one id or, if they have none, next to each other. */
function mergeChunks(items: readonly JsonObject[]): JsonObject[] {
  const groups: JsonObject[][] = [];
  const streams = new Map<unknown, JsonObject[]>();
  for (const item of items) {
    const { type, fields } = unwrap(item);
    const id = asText(fields.id);
    const stream = type === "AIMessageChunk" ? streams.get(id) : undefined;
    if (stream) stream.push(item);
    else groups.push([item]);
    if (type !== "AIMessageChunk") streams.delete(undefined);
    else if (!stream) streams.set(id, groups.at(-1)!);
  }
  return groups.map((group) => (group.length === 1 ? group[0]! : mergeStream(group)));
}

function mergeStream(items: readonly JsonObject[]): JsonObject {
  const chunks = items.map((item) => unwrap(item).fields);
  const texts = chunks.flatMap(({ content }) =>
    typeof content === "string" ? content : objectsIn(content).map(({ text }) => asText(text) ?? ""),
  );
  const calls = new Map<unknown, { id?: unknown; name: string; args: string }>();
  for (const piece of chunks.flatMap((chunk) => objectsIn(chunk.tool_call_chunks))) {
    const { id, name, args } = calls.get(piece.index ?? piece.id) ?? { name: "", args: "" };
    const joined = { name: name + (asText(piece.name) ?? ""), args: args + (asText(piece.args) ?? "") };
    calls.set(piece.index ?? piece.id, { id: id ?? piece.id, ...joined });
  }
  const merged = {
    ...chunks[0],
    content: texts.join(""),
    tool_calls: calls.size > 0 ? [...calls.values()] : chunks.flatMap((chunk) => asList(chunk.tool_calls)),
    tool_call_chunks: [],
    response_metadata: Object.assign({}, ...chunks.map((chunk) => asObject(chunk.response_metadata))) as JsonObject,
    usage_metadata: chunks.map((chunk) => chunk.usage_metadata).reduce(addFigures),
  };
  return withValues(items[0]!, [[unwrap(items[0]!).path, merged]]);
}

/** Each chunk reports its own share of the usage. */
function addFigures(a: unknown, b: unknown): unknown {
  if (typeof a === "number" && typeof b === "number") return a + b;
  if (!isObject(a) || !isObject(b)) return a ?? b;
  return Object.fromEntries(Object.keys({ ...a, ...b }).map((key) => [key, addFigures(a[key], b[key])]));
}
