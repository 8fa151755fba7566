import { getOrMake } from "../../../../shared/src/collections";
import { remembered } from "../../remembered";
import { ConversationBuilder, MAIN_AGENT } from "../builder";
import type { Call } from "../conversation";
import type { JsonObject } from "../json/values";
import type { Dialect, Message } from "../message";

export interface TracedCall extends Pick<Call, "id" | "model" | "time" | "usage" | "failed" | "preamble"> {
  trace?: string;
  session?: string;
  agent?: string;
  /** For a subagent: the span of the tool call that started it. */
  task?: string;
  input: JsonObject[];
  output: JsonObject[];
}

/** A history without its system messages, known by its last message. */
class Branch {
  /** The conversation in which a call had this history, or gave this answer. */
  owner?: ConversationBuilder;
  readonly messages = new Map<ConversationBuilder, Message>();
  private readonly next = new Map<string, Branch>();

  after(key: string): Branch {
    return getOrMake(this.next, key, () => new Branch());
  }
}

/** Joins calls that each hold their whole request into conversations: by trace, by session, else by shared history. */
export class Stitcher {
  readonly builders: ConversationBuilder[] = [];
  private readonly byId = new Map<string | undefined, ConversationBuilder>();
  private readonly histories = new Branch();
  private readonly systemMessages = new Branch();

  constructor(
    private readonly format: string,
    private readonly dialect: Dialect,
  ) {}

  /** In the order in which the calls were made. */
  add({ trace, session, task, input, output, agent = MAIN_AGENT, ...facts }: TracedCall): void {
    let history = this.histories;
    const branches = [...input, ...output].map((raw) => {
      const { isSystem, key } = this.identityOf(raw);
      return isSystem ? this.systemMessages.after(key) : (history = history.after(key));
    });
    const continued = branches.slice(0, input.length - 1).findLast(({ owner }) => owner)?.owner;
    const builder = this.byId.get(trace) ?? (session ? this.byId.get(session) : continued) ?? this.startConversation();
    for (const id of [trace, session]) if (id) this.byId.set(id, builder);
    const fresh = new Set<Message>();
    const messages = [...input, ...output].map((raw, index) => {
      const known = branches[index]!.messages;
      if (!known.has(builder)) fresh.add(known.set(builder, builder.message(raw)).get(builder)!);
      return known.get(builder)!;
    });
    const [asked, response] = [messages.slice(0, input.length), messages.slice(input.length)];
    for (const index of [input.length - 1, messages.length - 1]) {
      if (messages[index]!.role !== "system") branches[index]!.owner = builder;
    }
    // A request with a trimmed history restates old turns, so only what follows the last response can be a new one.
    const lastResponse = asked.findLastIndex(({ role }) => role === "assistant");
    for (const [index, message] of asked.entries()) {
      if (message.role !== "user" || !fresh.has(message)) continue;
      if (index > lastResponse && task === undefined) builder.startTurn(message);
      else message.startsTurn = true;
    }
    const context = builder.appendAll(undefined, asked);
    builder.addCall({ ...facts, agent, thread: `${agent} ${task ?? ""}`, context, response });
  }

  private startConversation(): ConversationBuilder {
    const builder = new ConversationBuilder(this.format, this.dialect);
    this.builders.push(builder);
    return builder;
  }

  /** A response is written one way as an output and another way in later inputs, but its tool calls keep their ids. */
  private readonly identityOf = remembered((raw: JsonObject) => {
    const { role, parts } = this.dialect.describe(raw);
    const calls = parts
      .filter((part) => part.kind === "call")
      .map(({ id, text }) => `${id} ${text.replace(/\s/g, "")}`);
    const isPlain = parts.every(({ kind }) => kind === "text");
    const content =
      calls.length > 0 ? calls.join() : isPlain ? parts.map(({ text }) => text).join("") : JSON.stringify(raw);
    return { isSystem: role === "system", key: `${role} ${content}` };
  });
}
