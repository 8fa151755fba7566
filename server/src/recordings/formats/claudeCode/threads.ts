import { MAIN_AGENT, type ConversationBuilder } from "../../builder";
import type { Context } from "../../context";
import type { Call } from "../../conversation";
import { asList, asObject, objectsIn, type JsonObject } from "../../json/values";
import { textOf, type Message } from "../../message";
import { anthropicDialect } from "../anthropic";
import type { OwnCall } from "./billing";
import { clearedUnrecorded, withResultsCleared } from "./clearing";
import type { Entries, Entry, Exchange } from "./entries";
import type { Requests } from "./requests";

/** Where the conversation stands after an entry. */
interface Place {
  context?: Context;
  agent: string;
  thread: string;
  /** The latest call that `context` continues. */
  last?: Call;
}

/** Walks the tree of entries, and gives each call the context that it had. */
export class Threads {
  private readonly places = new Map<Entry | undefined, Place>();
  private readonly ends = new Map<Exchange | undefined, Place>();
  /** By the entry that they follow: the messages that a compaction spared, and the entry that ended them. */
  private readonly spared = new Map<Entry | undefined, { messages: Message[]; tail: Entry }>();

  /** `ownCalls` loses those that are placed in a thread. */
  constructor(
    private readonly builder: ConversationBuilder,
    private readonly entries: Entries,
    private readonly requests: Requests,
    private readonly ownCalls: Set<OwnCall>,
  ) {}

  placeAll(): void {
    for (const entry of this.entries.all) {
      if (!this.places.has(entry) && this.places.has(this.entries.parentOf(entry))) {
        this.places.set(entry, this.place(entry));
        continue;
      }
      // A parent may be written after its child.
      const unplaced = new Set<Entry>();
      let link: Entry | undefined = entry;
      for (; link && !this.places.has(link) && !unplaced.has(link); link = this.entries.parentOf(link))
        unplaced.add(link);
      for (const each of [...unplaced].reverse()) this.places.set(each, this.place(each));
    }
  }

  private place(entry: Entry): Place {
    const from = this.places.get(this.entries.parentOf(entry)) ?? this.startThread(entry);
    if (entry.exchange) {
      const end = this.ends.get(entry.exchange) ?? this.addCall(entry.exchange, from);
      return from.context?.startsWith(end.context) ? from : end;
    }
    let place = from;
    if (entry.compaction) place = this.compact(entry, entry.compaction, from);
    else if (entry.cleared) place = this.clearResults(from, entry.cleared);
    else if (entry.message && !(entry.approximated && this.entries.rendersAttachments)) {
      if (entry.human && entry.sidechain) entry.message.startsTurn = true;
      else if (entry.human) this.builder.startTurn(entry.message);
      place = { ...from, context: this.builder.append(from.context, entry.message) };
    }
    const spared = this.spared.get(entry);
    if (!spared) return place;
    place = { ...place, context: this.builder.appendAll(place.context, spared.messages) };
    this.places.set(spared.tail, place);
    return place;
  }

  private startThread({ sidechain, message, uuid }: Entry): Place {
    if (!sidechain) return { agent: MAIN_AGENT, thread: MAIN_AGENT };
    const agent = this.entries.subagentByTask.get(message && textOf(message)) ?? "subagent";
    return { agent, thread: `subagent ${uuid}` };
  }

  private addCall(exchange: Exchange, from: Place): Place {
    const { model, time, usage, copiedFrom, request, results, agent = from.agent } = exchange;
    const id = this.entries.sharedIds.has(exchange.id) ? `${exchange.id} ${time ?? exchange.uuid}` : exchange.id;
    const response = responseOf(exchange);
    const preamble = this.requests.preambleOf(request);
    const context = request ? this.requests.contextOf(request, from.context) : this.inferContext(exchange, from);
    const { thread } = from;
    const last = this.builder.addCall({
      agent,
      thread,
      id,
      model,
      time,
      usage,
      copiedFrom,
      preamble,
      context,
      response: [response],
    });
    const end = { agent, thread, last, context: this.builder.appendAll(context, [response, ...results]) };
    this.ends.set(exchange, end);
    return end;
  }

  private inferContext({ usage }: Exchange, from: Place): Context | undefined {
    const cleared = usage && from.last?.usage && clearedUnrecorded(from.context, from.last.usage, usage);
    if (!cleared) return from.context;
    this.builder.warn("Claude Code cleared old tool results without recording which. They were told from the usage.");
    return this.clearResults(from, cleared).context;
  }

  private compact(entry: Entry, metadata: JsonObject, from: Place): Place {
    this.addSummarisingCall(from);
    this.builder.noteCompaction();
    const [segment, listed] = [asObject(metadata.preservedSegment), asObject(metadata.preservedMessages)];
    const { byUuid } = this.entries;
    const head = byUuid.get(segment.headUuid ?? asList(listed.uuids)[0]);
    const tail = byUuid.get(segment.tailUuid ?? asList(listed.uuids).at(-1));
    const earlier = this.places.get(tail)?.context?.messages() ?? [];
    const headMessage = head?.message ?? this.ends.get(head?.exchange)?.last?.response[0];
    const first = earlier.findIndex((message) => message === headMessage);
    if (tail && first >= 0) {
      const anchor = byUuid.get(segment.anchorUuid ?? listed.anchorUuid) ?? entry;
      this.spared.set(anchor, { messages: earlier.slice(first), tail });
    }
    return { agent: from.agent, thread: from.thread };
  }

  /** The call that wrote a compaction's summary, if it was recorded. Its request is the history and one more prompt. */
  private addSummarisingCall({ last, ...from }: Place): void {
    const placeOf = ({ after }: OwnCall): Pick<Place, "context"> | undefined =>
      after === undefined ? from : this.places.get(this.entries.byUuid.get(after));
    const own = [...this.ownCalls].find((call) => call.purpose === "compact" && placeOf(call));
    if (!own) return;
    this.ownCalls.delete(own);
    const { id, time, usage, prompt, model = last?.model } = own;
    const asked = prompt ? [this.builder.message({ role: "user", content: prompt })] : [];
    const context = this.builder.appendAll(placeOf(own)!.context, asked);
    this.builder.addCall({ ...from, id, model, time, usage, context, preamble: last?.preamble, response: [] });
  }

  private clearResults({ agent, thread, context }: Place, ids: ReadonlySet<unknown>): Place {
    this.builder.noteCompaction();
    return { agent, thread, context: this.builder.appendAll(undefined, withResultsCleared(context, ids)) };
  }
}

/** The lines of a response as one message. */
function responseOf({ lines }: Exchange): Message {
  if (lines.length === 1) return lines[0]!;
  const raw = { role: "assistant", content: lines.flatMap((line) => objectsIn(line.raw.content)) };
  const calls = lines.flatMap(({ parts }) => parts.filter(({ kind }) => kind === "call"));
  // The lines' own tool calls are the ones that the results are paired with.
  const parts = anthropicDialect.describe(raw).parts.map((part) => (part.kind === "call" && calls.shift()) || part);
  return { raw, role: "assistant", startsTurn: false, parts };
}
