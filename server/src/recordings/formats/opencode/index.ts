import { ConversationBuilder } from "../../builder";
import type { Context } from "../../context";
import type { Usage } from "../../conversation";
import type { LogFormat } from "../../format";
import { asObject, asPositive, asText, objectsIn, valueAt, type JsonObject } from "../../json/values";
import type { Message } from "../../message";
import { usageBesideCache, type Warn } from "../../usage";
import { anthropicDialect } from "../anthropic";

/** An opencode session, as `opencode export` writes it: one record, with each message's parts. */
export const opencode: LogFormat = {
  name: "opencode",
  detect: ({ info, messages }) => Array.isArray(messages) && !!asText(valueAt(info, "id"))?.startsWith("ses_"),
  open() {
    const builders: ConversationBuilder[] = [];
    return { add: (record) => void builders.push(new Session(record).builder), finish: () => builders };
  },
  store: { title: "opencode", folder: ".local/share", variable: "XDG_DATA_HOME", sessions: ["opencode/opencode.db"] },
};

/** One of opencode's messages. An assistant's holds the results of its tools too. */
interface Entry {
  id: unknown;
  parts: JsonObject[];
  messages: Message[];
  /** When some of its results were cleared, for as long as `messages` has them whole. */
  clearedAt: number[];
}

class Session {
  readonly builder = new ConversationBuilder("opencode", anthropicDialect);
  private history: Entry[] = [];
  private context?: Context;

  constructor({ info, messages }: JsonObject) {
    const { session } = this.builder;
    session.version = asText(valueAt(info, "version"));
    session.isSubagent = !!valueAt(info, "parentID");
    for (const message of objectsIn(messages)) {
      const [facts, parts] = [asObject(message.info), objectsIn(message.parts)];
      // A fork's copies keep their time.
      session.isFork ||= createdAt(facts)! < createdAt(info)!;
      if (facts.role === "assistant") this.addResponse(facts, parts);
      else if (facts.role === "user") this.addPrompt(facts, parts);
      else this.builder.noteUnknown(facts.role);
    }
  }

  private addPrompt({ id }: JsonObject, parts: JsonObject[]): void {
    const message = this.builder.message({ role: "user", content: parts.flatMap(blocksOf) });
    if (parts.some(({ type, synthetic }) => type === "text" && !synthetic)) this.builder.startTurn(message);
    this.extend({ id, parts, messages: [message], clearedAt: [] });
  }

  private addResponse(facts: JsonObject, parts: JsonObject[]): void {
    const { builder } = this;
    const { id, error, summary } = facts;
    const [time, model] = [createdAt(facts), asText(facts.modelID)];
    this.clearResults(time ?? 0);
    const content = parts.flatMap(blocksOf);
    const response = builder.message({ role: "assistant", content });
    const call = { id: `${model} ${time}`, time, model, usage: usageOf(facts, builder.warn), failed: !!error };
    const agent = builder.session.isSubagent ? asText(facts.agent ?? facts.mode) : undefined;
    // A summary is asked for in a request of its own, which is not recorded.
    builder.addCall({
      ...call,
      ...(summary ? { agent: "summary", response: [] } : { agent, context: this.context, response: [response] }),
    });
    if (content.length === 0 || (error && (summary || valueAt(error, "name") !== "MessageAbortedError"))) return;
    const results = parts.some(({ type }) => type === "tool") ? [builder.message(resultsIn(parts, 0))] : [];
    const clearedAt = parts.flatMap((part) => timeCleared(part) ?? []);
    this.extend({ id, parts, messages: [response, ...results], clearedAt });
    if (summary) this.compact();
  }

  /** The request for a summary and the summary come first, then the messages that it spares. */
  private compact(): void {
    const asked = this.history.at(-2)?.parts.find(({ type }) => type === "compaction");
    const tail = this.history.findIndex(({ id }) => id === asked?.tail_start_id);
    this.history = [...this.history.slice(-2), ...(tail < 0 ? [] : this.history.slice(tail, -2))];
    this.rebuild();
    this.builder.noteCompaction();
  }

  private clearResults(now: number): void {
    const due = this.history.filter(({ clearedAt }) => clearedAt.some((time) => time <= now));
    for (const entry of due) {
      entry.messages[1] = this.builder.restated(resultsIn(entry.parts, now));
      entry.clearedAt = entry.clearedAt.filter((time) => time > now);
    }
    if (due.length > 0) this.rebuild();
  }

  private extend(entry: Entry): void {
    this.history.push(entry);
    this.context = this.builder.appendAll(this.context, entry.messages);
  }

  private rebuild(): void {
    this.context = this.builder.appendAll(
      undefined,
      this.history.flatMap(({ messages }) => messages),
    );
  }
}

/** What is sent for a part. The others are for the interface, and a text file's content comes as text. */
function blocksOf({ type, text, ignored, mime, callID, tool, state }: JsonObject): JsonObject[] {
  if (type === "text" && !ignored) return [{ type, text }];
  if (type === "reasoning") return [{ type: "thinking", thinking: text }];
  if (type === "tool") return [{ type: "tool_use", id: callID, name: tool, input: valueAt(state, "input") }];
  return type === "file" && mime !== "text/plain" && mime !== "application/x-directory" ? [{ type, mime }] : [];
}

function resultsIn(parts: readonly JsonObject[], now: number): JsonObject {
  const content = parts.flatMap((part) => {
    const { output, error, attachments } = asObject(part.state);
    const whole = [{ type: "text", text: output ?? error ?? "" }, ...objectsIn(attachments).flatMap(blocksOf)];
    const result = timeCleared(part)! <= now ? "(cleared by opencode)" : whole;
    return part.type === "tool" ? { type: "tool_result", tool_use_id: part.callID, content: result } : [];
  });
  return { role: "user", content };
}

function createdAt(info: unknown): number | undefined {
  return asPositive(valueAt(info, "time", "created"));
}

function timeCleared(part: JsonObject): number | undefined {
  return asPositive(valueAt(part, "state", "time", "compacted"));
}

function usageOf({ tokens, cost }: JsonObject, warn: Warn): Usage | undefined {
  const { input, output, reasoning, total, cache } = asObject(tokens);
  const { read: cacheRead, write: cacheWrite } = asObject(cache);
  const usage = usageBesideCache({ input, output, reasoning, cacheRead, cacheWrite }, warn);
  if (!usage) return undefined;
  // Older versions have reasoning inside `output`, which the total shows.
  if (usage.output !== undefined && total !== usage.input + usage.output) usage.output += usage.reasoning ?? 0;
  // It writes zero for a subscription, and for a model whose price it does not know.
  return { ...usage, dollars: asPositive(cost) };
}
