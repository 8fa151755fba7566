import type { AgentPrompt, Call, Conversation, Preamble } from "../recordings/conversation";
import { calibratedCounter, reportedSize } from "./counters/calibrated";
import { plainCounter, type Counter } from "./counters/counter";
import { estimateScale } from "./counters/estimate";
import { tokenScale } from "./counters/tokens";
import { Ledger, type MessageRules } from "./ledger";
import { ensureMemory } from "../recordings/limits";
import type { Pace } from "../pace";
import type { Policy } from "./policy";

const LEDGERS_KEPT = 4;
const latest = new WeakMap<Conversation, Measured>();

/** A conversation under one counter. It is kept from replay to replay, so that another policy only pays for what it cuts. */
export class Measured {
  readonly counter: Counter;
  /** With nothing reduced. */
  readonly original: Ledger;
  /** The agent that `prompt` belongs to. */
  readonly prompted: string;
  private readonly promptedPreamble: Preamble;
  private readonly ledgers = new Map<string, Ledger>();

  /** `share` is how much of the caller's progress the counting is. */
  static async of(
    conversation: Conversation,
    choice: Policy["counter"],
    prompt: AgentPrompt | undefined,
    { pace, share }: { pace: Pace; share: number },
  ): Promise<Measured> {
    const name = counterName(conversation, choice);
    const known = latest.get(conversation);
    if (known?.counter.name === name && samePrompt(known.prompt, prompt)) return known;
    const scale = name === "estimate" ? estimateScale : tokenScale(name === "calibrated" ? "o200k_base" : name);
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
    const { calls, preamble, contexts } = conversation;
    this.prompted = (calls.find(({ agent }) => agent === prompt?.name) ?? calls[0]!).agent;
    this.promptedPreamble = {
      ...preamble,
      system: recordsSystem(conversation) ? preamble.system : prompt?.system || null,
      tools: preamble.tools.length > 0 ? preamble.tools : (prompt?.tools ?? []),
    };
    this.counter = counter ?? calibratedCounter(conversation, (call) => this.preambleOf(call));
    this.original = new Ledger(contexts.length, this.counter.scale);
  }

  preambleOf({ agent }: Call): Preamble {
    return agent === this.prompted ? this.promptedPreamble : this.conversation.preamble;
  }

  /** A ledger that also skips memories depends on the replay that fills it, so it is not `shared`. */
  ledger(rules: MessageRules, shared: boolean): Ledger {
    const key = JSON.stringify(rules);
    if (shared && key === JSON.stringify({ toolLimits: {} })) return this.original;
    const ledger =
      (shared && this.ledgers.get(key)) || new Ledger(this.conversation.contexts.length, this.counter.scale, rules);
    if (!shared) return ledger;
    this.ledgers.delete(key);
    this.ledgers.set(key, ledger);
    if (this.ledgers.size > LEDGERS_KEPT) this.ledgers.delete(this.ledgers.keys().next().value!);
    return ledger;
  }
}

export function recordsSystem({ preamble, calls }: Conversation): boolean {
  return preamble.system !== null || (calls[0]!.context?.messages().some(({ role }) => role === "system") ?? false);
}

function counterName({ calls }: Conversation, choice: Policy["counter"] = "auto"): Exclude<typeof choice, "auto"> {
  if (choice !== "auto" && choice !== "calibrated") return choice;
  return calls.some(reportedSize) ? "calibrated" : "o200k_base";
}

function samePrompt(a: AgentPrompt | undefined, b: AgentPrompt | undefined): boolean {
  return a === b || JSON.stringify(a) === JSON.stringify(b);
}
