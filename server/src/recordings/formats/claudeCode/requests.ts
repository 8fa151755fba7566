import type { ConversationBuilder } from "../../builder";
import type { Context } from "../../context";
import { NO_PREAMBLE, type Preamble } from "../../conversation";
import { asList, asObject, asPositive, objectsIn, type JsonObject } from "../../json/values";
import type { Message } from "../../message";

/** A request's first `length` messages as they were sent. One that was sent may be several of ours. */
interface Sent {
  context?: Context;
  length: number;
  shorter?: Sent;
}

const NOTHING_SENT: Sent = { length: 0 };

/** Messages in a row from one side: a response, or all that came between two. A hash without a blob is `undefined`. */
interface Run<Item> {
  isResponse: boolean;
  items: Item[];
}

/**
 * The exact requests that newer versions record. Each is part of an earlier one and then some messages, named by hash.
 * A message has a blob only if it differs from its `user` or `assistant` record.
 */
export class Requests {
  private readonly preambles = new Map<unknown, Preamble>();
  private readonly blobs = new Map<unknown, Message>();
  private readonly requests = new Map<unknown, JsonObject>();
  private readonly sent = new Map<unknown, Sent>();

  constructor(private readonly builder: ConversationBuilder) {}

  /** Whether the record was one of theirs. */
  add(record: JsonObject): boolean {
    const { type, id, hash, shapeHash, base, keep, tail } = record;
    if (type === "api-request") this.requests.set(id, { shapeHash, base, keep, tail });
    else if (type === "api-request-shape") {
      if (!this.preambles.has(shapeHash)) this.preambles.set(shapeHash, preambleOf(asObject(record.shape)));
    } else if (type === "api-request-blob") {
      const { role, content } = asObject(record.message);
      if (!this.blobs.has(hash)) this.blobs.set(hash, this.builder.restated({ role, content }));
    } else return false;
    return true;
  }

  /** A fork copies calls without their requests. They get the first prompt and tools that it does record. */
  preambleOf(id: unknown): Preamble | undefined {
    return id === undefined
      ? undefined
      : (this.preambles.get(this.requests.get(id)?.shapeHash) ?? this.preambles.values().next().value);
  }

  /** `recorded` is the context that the other records give. It stands where the request cannot be rebuilt. */
  contextOf(id: unknown, recorded: Context | undefined): Context | undefined {
    const request = this.requests.get(id);
    const keep = asPositive(request?.keep) ?? 0;
    let sent = keep > 0 ? this.sent.get(request?.base) : NOTHING_SENT;
    while (sent && sent.length > keep) sent = sent.shorter;
    if (!request || sent?.length !== keep) return recorded;
    const wanted = this.runsOfTail(asList(request.tail), sent.context?.message);
    const runs = lastRuns(recorded, wanted.length);
    for (const [index, { isResponse, items }] of wanted.entries()) {
      const run = runs[index]?.isResponse === isResponse ? runs[index].items : undefined;
      if (!run && items.includes(undefined)) return recorded;
      const typed = items.find((blob) => !blob || blob.role !== "system");
      if (typed && run?.some(({ startsTurn }) => startsTurn)) typed.startsTurn = true;
      for (const blob of items) {
        const messages = blob ? [blob] : run!.filter(({ role }) => role !== "system");
        sent = { context: this.builder.appendAll(sent.context, messages), length: sent.length + 1, shorter: sent };
      }
    }
    this.sent.set(id, sent);
    return sent.context;
  }

  /** The two sides take turns, which tells whose a hash without a blob is. */
  private runsOfTail(hashes: readonly unknown[], before: Message | undefined): Run<Message | undefined>[] {
    const runs: Run<Message | undefined>[] = [];
    let isResponse = !before || before.role === "assistant";
    for (const blob of hashes.map((hash) => this.blobs.get(hash))) {
      isResponse = blob ? blob.role === "assistant" : !isResponse;
      if (runs.at(-1)?.isResponse === isResponse) runs.at(-1)!.items.push(blob);
      else runs.push({ isResponse, items: [blob] });
    }
    return runs;
  }
}

/** Oldest first. If there are too few, the first places are empty. */
function lastRuns(context: Context | undefined, count: number): (Run<Message> | undefined)[] {
  const runs = new Array<Run<Message> | undefined>(count);
  let link = context;
  for (let index = count - 1; index >= 0 && link; index--) {
    const isResponse: boolean = link.message.role === "assistant";
    const items: Message[] = [];
    for (; link && (link.message.role === "assistant") === isResponse; link = link.previous) items.push(link.message);
    runs[index] = { isResponse, items: items.reverse() };
  }
  return runs;
}

/** The provider keeps a deferred tool out of the prompt until a search finds it. */
function preambleOf({ system = null, tools }: JsonObject): Preamble {
  return { ...NO_PREAMBLE, system, tools: objectsIn(tools).filter((tool) => !tool.defer_loading) };
}
