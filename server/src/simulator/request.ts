import type { ModelRequest } from "../../../shared/src/replay";
import type { Context } from "../recordings/context";
import type { Call, Conversation, Preamble } from "../recordings/conversation";
import type { Scale } from "./counters/counter";
import type { Entry, Ledger } from "./ledger";
import type { Message } from "../recordings/message";

export interface Request {
  preamble: Preamble;
  history: History;
}

/** A request's messages. */
export type History = Selection | ListedHistory;

/** A context as one ledger reduces it, from `firstKept` on. No list of its messages is made unless one is asked for. */
export class Selection {
  readonly length: number;
  readonly turns: number;
  readonly weight: number;
  readonly end?: Entry;
  /** The last of what was dropped. */
  readonly dropped?: Entry;

  constructor(
    readonly ledger: Ledger,
    readonly context: Context | undefined,
    readonly firstKept?: Context,
    skipMemories = false,
  ) {
    const end = (this.end = context && ledger.entryFor(context, skipMemories));
    const dropped = (this.dropped = firstKept?.previous && ledger.entryFor(firstKept.previous));
    this.length = (context?.length ?? 0) - (dropped?.context.length ?? 0) + (dropped?.pinned?.count ?? 0);
    this.turns = (context?.turns ?? 0) - (dropped?.context.turns ?? 0);
    this.weight = (end?.cut ?? 0) - (dropped?.cut ?? 0) + (dropped?.pinned?.cut ?? 0);
  }

  /** The system messages of the turns that were dropped. */
  pinned(): Message[] {
    const messages: Message[] = [];
    for (let link = this.dropped?.pinned; link; link = link.earlier) messages.push(link.message);
    return messages.reverse();
  }

  *messages(): Generator<Message> {
    yield* this.pinned();
    const { context, ledger } = this;
    for (let length = this.firstKept?.length ?? 1; context && length <= context.length; length++) {
      yield ledger.entryFor(context.prefix(length)).message;
    }
  }

  /** Whether this is `earlier` with more messages at its end, as far as can be told without reading them. */
  continues(earlier: History): boolean {
    const alike =
      earlier instanceof Selection && earlier.ledger === this.ledger && earlier.firstKept === this.firstKept;
    return alike && (this.context?.startsWith(earlier.context) ?? false);
  }
}

/** The messages that a `request_transform` returned. */
export class ListedHistory {
  readonly length: number;
  readonly turns: number;
  readonly weight: number;

  constructor(
    private readonly list: readonly Message[],
    scale: Scale,
  ) {
    this.length = list.length;
    this.turns = list.filter(({ startsTurn }) => startsTurn).length;
    this.weight = list.reduce((sum, message) => sum + scale.message(message), 0);
  }

  messages(): IterableIterator<Message> {
    return this.list.values();
  }
}

export function weightOf({ preamble, history }: Request, scale: Scale): number {
  return scale.preamble(preamble).total + history.weight;
}

/** It shares objects with the recording, so a strategy gets a copy. */
export function writeRequest({ preamble, history }: Request, { dialect }: Conversation, call: Call): ModelRequest {
  return {
    framework: dialect.framework,
    model: call.model ?? null,
    messages: Array.from(history.messages(), ({ raw }) => raw),
    system: preamble.system,
    tools: [...preamble.tools],
    settings: preamble.settings,
    context_metadata: preamble.metadata,
  };
}
