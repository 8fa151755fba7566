import { isDeepStrictEqual } from "node:util";
import { isObject } from "../../../../shared/src/objects";
import type { ModelRequest } from "../../../../shared/src/replay";
import type { Preamble } from "../../recordings/conversation";
import type { JsonObject } from "../../recordings/json/values";
import { toolOf, type Dialect, type Message } from "../../recordings/message";
import { History } from "../history";
import { writeRequest } from "../request";
import type { Stage } from "./stage";

/** It has no setting of its own: the module that `strategies` names may export it. */
export const requestTransform: Stage<Record<never, never>, "agent"> = {
  name: "request_transform",
  group: "Reduce",
  owner: "agent",
  settings: {},
  open(_, { measured: { conversation, counter }, strategies }) {
    if (!strategies.has("request_transform")) return undefined;
    const reader = new TransformReader(conversation.dialect);
    return {
      reduce: (request, { call }) =>
        strategies.ask("request_transform", request, call, (returned) => {
          const given = { messages: request.history.messages(), preamble: request.preamble };
          const { messages, preamble } = reader.read(returned, writeRequest(request, conversation, call), given);
          const same =
            messages.length === given.messages.length && messages.every((each, at) => each === given.messages[at]);
          if (same && preamble === request.preamble) return request;
          const history = same ? request.history : History.listed(messages, counter.scale, request.history.dropped);
          return { ...request, preamble, history };
        }),
    };
  },
};

const FIXED = ["framework", "model", "tools", "context_metadata"] as const;

interface Transformed {
  messages: Message[];
  preamble: Preamble;
}

/** Reads back what a `request_transform` returned, call after call. */
class TransformReader {
  /** By their JSON. Most come back in the next request too, and need not be counted again. */
  private lastWritten = new Map<string, Message>();

  constructor(private readonly dialect: Dialect) {}

  /** `given` is what the strategy got a copy of. Throws if it changed more than it may. */
  read(returned: unknown, given: ModelRequest, { messages, preamble }: Transformed): Transformed {
    if (!isObject(returned)) throw new Error("it must return the request");
    const result = JSON.parse(JSON.stringify(returned)) as JsonObject;
    const missing = FIXED.find((key) => !(key in result));
    if (missing) throw new Error(`it must return the whole request, and it left out ${missing}`);
    const changed = FIXED.find((key) => JSON.stringify(result[key]) !== JSON.stringify(given[key]));
    if (changed) throw new Error(`it may change only messages, system and settings, and it changed ${changed}`);
    const { system = null, settings } = result;
    if (!Array.isArray(result.messages) || !result.messages.every(isObject)) {
      throw new Error("its messages must be an array of objects");
    }
    if (typeof system !== "string" && typeof system !== "object") throw new Error("its system must be a text or null");
    if (!isObject(settings)) throw new Error("its settings must be an object");
    const sameSettings = isDeepStrictEqual(settings, preamble.settings);
    const same = sameSettings && isDeepStrictEqual(system, preamble.system);
    return {
      messages: this.messagesOf(result.messages, messages),
      preamble: same ? preamble : { ...preamble, system, settings: sameSettings ? preamble.settings : settings },
    };
  }

  private messagesOf(returned: readonly JsonObject[], given: readonly Message[]): Message[] {
    const givenJson = given.map(({ raw }) => JSON.stringify(raw));
    const untouched = new Map(given.map((message, index) => [givenJson[index], message]));
    const results = given.flatMap(({ parts }) => parts.filter((part) => part.kind === "result"));
    const tools = new Map(results.map(({ answer }) => [answer.id, toolOf(answer)]));
    const written = new Map<string, Message>();
    const messages = returned.map((raw, index) => {
      const json = JSON.stringify(raw);
      const known = json === givenJson[index] ? given[index] : untouched.get(json);
      if (known) return known;
      const message = this.lastWritten.get(json) ?? this.describe(raw, tools);
      written.set(json, message);
      return message;
    });
    this.lastWritten = written;
    return messages;
  }

  private describe(raw: JsonObject, tools: ReadonlyMap<string | undefined, string>): Message {
    const { role, parts } = this.dialect.describe(raw);
    for (const part of parts) if (part.kind === "result") part.answer.tool ??= tools.get(part.answer.id);
    return { raw, role, parts, startsTurn: role === "user" };
  }
}
