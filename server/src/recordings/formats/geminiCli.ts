import { isObject } from "../../../../shared/src/objects";
import { ConversationBuilder } from "../builder";
import type { Context } from "../context";
import type { LogFormat, LogReader } from "../format";
import { asList, asObject, asPositive, asText, asTime, objectsIn, valueAt, type JsonObject } from "../json/values";
import { textOf, type Message } from "../message";
import { usageWithCache } from "../usage";
import { adkDialect } from "./adk";

/** A Gemini CLI session: one object with `messages`, or a log in which later lines rewrite, patch or remove them. */
export const geminiCli: LogFormat = {
  name: "gemini-cli",
  detect: (record) => "sessionId" in record && "projectHash" in record,
  open: () => new GeminiReader(),
  store: {
    title: "Gemini CLI",
    folder: "",
    variable: "GEMINI_CLI_HOME",
    sessions: [".gemini/tmp"],
    byProject: "marker",
  },
};

const NOTICES = new Set<unknown>(["info", "warning", "error"]);
const INJECTED = /^\s*<(?:session_context|hook_context|state_snapshot)>/;
/** A command to Gemini CLI itself, which is stored and not sent. */
const COMMAND = /^\s*(?:\/[\w:-]+(?:\s|$)|\?)/;

interface Entry {
  record: JsonObject;
  /** Made once the model is asked again, since until then the record may be written anew. */
  messages?: Message[];
  /** It has been in a context before, and a patch has changed it. */
  patched?: boolean;
}

class GeminiReader implements LogReader {
  private readonly builder = new ConversationBuilder("gemini-cli", adkDialect);
  private history = new Map<unknown, Entry>();
  /** The entries that `context` does not hold yet. */
  private waiting: Entry[] = [];
  private context?: Context;
  private hasNamedModel = false;

  add(record: JsonObject): void {
    const replacement = valueAt(record, "$set", "messages");
    if (record.$rewindTo !== undefined) this.rewind(record.$rewindTo);
    else if (isObject(record.$patch)) this.patch(record.$patch);
    else if (Array.isArray(replacement)) this.replace(objectsIn(replacement));
    else if (record.projectHash !== undefined)
      for (const message of objectsIn(record.messages)) this.addMessage(message);
    else if (!record.$set) this.addMessage(record);
  }

  finish(): ConversationBuilder[] {
    this.settle();
    return [this.builder];
  }

  private addMessage(record: JsonObject): void {
    if (NOTICES.has(record.type)) return;
    if (record.type !== "user" && record.type !== "gemini") return this.builder.noteUnknown(record.type);
    const known = record.id === undefined ? undefined : this.history.get(record.id);
    if (known) return void (known.record = record);
    if (record.type === "gemini") this.settle();
    const entry = { record };
    this.history.set(record.id ?? entry, entry);
    this.waiting.push(entry);
  }

  private rewind(id: unknown): void {
    const entries = [...this.history];
    const end = entries.findIndex(([key]) => key === id);
    this.changeHistory(entries.slice(0, Math.max(0, end)));
  }

  private patch(patch: JsonObject): void {
    this.settle();
    for (const { id, toolCalls, ...change } of [patch, ...objectsIn(patch.updates)]) {
      const entry = this.history.get(id);
      if (!entry) continue;
      const changed = (call: JsonObject): JsonObject => ({
        ...call,
        ...objectsIn(toolCalls).find(({ id }) => id === call.id),
      });
      entry.record = { ...entry.record, ...change, toolCalls: objectsIn(entry.record.toolCalls).map(changed) };
      Object.assign(entry, { messages: undefined, patched: true });
    }
    const removed = new Set(asList(patch.removeIds));
    const order = new Map(asList(patch.orderIds).map((id, index) => [id, index]));
    const kept = [...this.history].filter(([id]) => !removed.has(id));
    this.changeHistory(kept.sort(([a], [b]) => (order.get(a) ?? -1) - (order.get(b) ?? -1)));
    if (removed.size > 0) this.builder.noteCompaction();
  }

  private replace(records: readonly JsonObject[]): void {
    this.settle();
    const kept = records.filter(({ type }) => !NOTICES.has(type));
    if (kept.length < this.history.size) this.builder.noteCompaction();
    const isLater = this.history.size > 0;
    this.changeHistory(kept.map((record) => [record.id, { record, patched: isLater }]));
  }

  private changeHistory(entries: [unknown, Entry][]): void {
    this.settle();
    this.history = new Map(entries);
    this.waiting = [...this.history.values()];
    this.context = undefined;
  }

  /** Brings the context and the calls up to date. */
  private settle(): void {
    const entries = this.waiting.splice(0);
    // Newer versions store a result twice: with its call, and as a message from the user.
    const fromUser = entries.filter(({ record }) => record.type === "user");
    const answered = new Set(fromUser.flatMap(({ record }) => partsOf(record.content).map(idOfResult)));
    for (const entry of entries) {
      entry.messages ??= entry.record.type === "user" ? this.fromUser(entry) : this.fromModel(entry, answered);
      this.context = this.builder.appendAll(this.context, entry.messages);
    }
  }

  private messageOf({ patched }: Entry, raw: JsonObject): Message {
    return patched ? this.builder.restated(raw) : this.builder.message(raw);
  }

  private fromUser(entry: Entry): Message[] {
    const message = this.messageOf(entry, { role: "user", parts: partsOf(entry.record.content) });
    if (message.role === "tool" || INJECTED.test(textOf(message))) return [message];
    if (message.parts.length === 0 || COMMAND.test(textOf(message))) return [];
    if (entry.patched) message.startsTurn = true;
    else this.builder.startTurn(message);
    return [message];
  }

  private fromModel(entry: Entry, answered: ReadonlySet<unknown>): Message[] {
    const { content, toolCalls } = entry.record;
    const [said, calls] = [partsOf(content), objectsIn(toolCalls)];
    const asked = said.some(({ functionCall }) => functionCall) ? [] : calls;
    const parts = [...said, ...asked.map(({ id, name, args }) => ({ functionCall: { id, name, args } }))];
    const response = this.messageOf(entry, { role: "model", parts });
    if (!entry.patched) this.addCall(entry.record, response);
    const results = calls.filter(({ id }) => id === undefined || !answered.has(id)).flatMap(resultsOf);
    return results.length > 0 ? [response, this.messageOf(entry, { role: "user", parts: results })] : [response];
  }

  private addCall({ id, model, tokens, timestamp }: JsonObject, response: Message): void {
    // Gemini CLI also writes replies in the model's name, such as the one that acknowledges a summary.
    if (this.hasNamedModel && !model && !tokens) return;
    this.hasNamedModel ||= model !== undefined;
    const { input, cached, output, thoughts } = asObject(tokens);
    const figures = {
      input,
      cacheRead: cached,
      output: (asPositive(output) ?? 0) + (asPositive(thoughts) ?? 0),
      reasoning: thoughts,
    };
    const time = asTime(timestamp);
    this.builder.addCall({
      id: asText(id) && time ? `${asText(id)} ${time}` : undefined,
      model: asText(model),
      time,
      usage: usageWithCache(figures, this.builder.warn),
      context: this.context,
      response: [response],
    });
  }
}

/** Content is a string, a part, or a list of either. */
function partsOf(content: unknown): JsonObject[] {
  return objectsIn([content].flat().map((part) => (asText(part) ? { text: part } : part)));
}

function idOfResult(part: JsonObject): unknown {
  return valueAt(part, "functionResponse", "id");
}

/** A patch gives each call the results of all the parallel ones. */
function resultsOf({ id, name, result }: JsonObject): JsonObject[] {
  if (typeof result === "string") return [{ functionResponse: { id, name, response: { output: result } } }];
  return partsOf(result).filter((part) => (idOfResult(part) ?? id) === id);
}
