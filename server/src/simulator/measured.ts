import { countUp } from "../../../shared/src/collections";
import type { AgentPrompt, Call, Conversation, Preamble } from "../recordings/conversation";
import { remembered } from "../remembered";
import { calibratedCounter, calibratedEncoding, reportedSize } from "./counters/calibrated";
import { plainCounter, type Counter, type CounterChoice } from "./counters/counter";
import { estimateScale } from "./counters/estimate";
import { tokenScale } from "./counters/tokens";
import { Ledger, type MessageEdit } from "./ledger";
import { ensureMemory } from "../recordings/limits";
import type { Message } from "../recordings/message";
import type { Pace } from "../pace";
import { tokenizerOfModel, type TokenizerName } from "../text/tokenizers";

type CounterName = Exclude<CounterChoice, "auto">;

const EDITS_KEPT = 6;
const latest = new WeakMap<Conversation, Measured>();

/** A conversation under one counter. It is kept from replay to replay, so that another policy only pays for what it cuts. */
export class Measured {
  readonly counter: Counter;
  /** With nothing reduced. */
  readonly original: Ledger;
  /** The agent that `prompt` belongs to. */
  readonly prompted: string;
  private readonly withPrompt: (recorded: Preamble) => Preamble;
  private readonly edits = new Map<string, MessageEdit>();

  /** `share` is how much of the caller's progress the counting is. */
  static async of(
    conversation: Conversation,
    name: CounterName,
    prompt: AgentPrompt | undefined,
    { pace, share }: { pace: Pace; share: number },
  ): Promise<Measured> {
    const known = latest.get(conversation);
    if (known?.counter.name === name && samePrompt(known.prompt, prompt)) return known;
    const scale =
      name === "estimate" ? estimateScale : tokenScale(name === "calibrated" ? calibratedEncoding(conversation) : name);
    for (const { id, message } of conversation.contexts) {
      scale.message(message);
      if (!pace.due()) continue;
      ensureMemory();
      await pace.pause((share * id) / conversation.contexts.length);
    }
    const measured = new Measured(conversation, prompt, name === "calibrated" ? undefined : plainCounter(name, scale));
    latest.set(conversation, measured);
    return measured;
  }

  private constructor(
    readonly conversation: Conversation,
    readonly prompt: AgentPrompt | undefined,
    counter: Counter | undefined,
  ) {
    const { calls, contexts } = conversation;
    this.prompted = (calls.find(({ agent }) => agent === prompt?.name) ?? calls[0]!).agent;
    this.withPrompt = remembered((preamble: Preamble) => ({
      ...preamble,
      system: recordsSystem(conversation) ? preamble.system : (preamble.system ?? (prompt?.system || null)),
      tools: preamble.tools.length > 0 ? preamble.tools : (prompt?.tools ?? []),
    }));
    this.counter = counter ?? calibratedCounter(conversation, (call) => this.preambleOf(call));
    this.original = new Ledger(contexts.length, this.counter.scale);
  }

  preambleOf({ agent, preamble }: Call): Preamble {
    return agent === this.prompted ? this.withPrompt(preamble) : preamble;
  }

  /** `edit`, or the one that an earlier replay gave for the same `settings`, whose results are then still at hand. */
  sharedEdit(settings: unknown[], edit: (message: Message) => Message): MessageEdit {
    const key = JSON.stringify(settings);
    const shared = this.edits.get(key) ?? onceEach(edit);
    this.edits.delete(key);
    this.edits.set(key, shared);
    if (this.edits.size > EDITS_KEPT) this.edits.delete(this.edits.keys().next().value!);
    return shared;
  }
}

/** A message may stand in several contexts, and the guard asks about a result before any request holds it. */
function onceEach(edit: (message: Message) => Message): MessageEdit {
  const changed = new Map<Message, Message>();
  return (message) => {
    const edited = changed.get(message) ?? edit(message);
    if (edited !== message) changed.set(message, edited);
    return edited;
  };
}

export function recordsSystem({ preamble, calls }: Conversation): boolean {
  return preamble.system !== null || (calls[0]!.context?.messages().some(({ role }) => role === "system") ?? false);
}

export function counterName(conversation: Conversation, choice: CounterChoice = "auto", model?: string): CounterName {
  if (choice !== "auto" && choice !== "calibrated") return choice;
  if (conversation.calls.some(reportedSize)) return "calibrated";
  return tokenizerOfModel(model ?? commonestModel(conversation)).name as TokenizerName;
}

export function commonestModel({ calls }: Conversation): string | null {
  const counts = new Map<string, number>();
  for (const { model } of calls) if (model) countUp(counts, model);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0] ?? null;
}

function samePrompt(a: AgentPrompt | undefined, b: AgentPrompt | undefined): boolean {
  return a === b || JSON.stringify(a) === JSON.stringify(b);
}
