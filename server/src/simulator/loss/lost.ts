import { remembered } from "../../remembered";
import { firstIndexWhere } from "../../text/counting";
import type { Context } from "../../recordings/context";
import type { Call, Conversation, Preamble } from "../../recordings/conversation";
import { systemText } from "../counters/tokens";
import type { Message } from "../../recordings/message";
import type { Pace } from "../../pace";
import type { PreparedCall } from "../pipeline";
import { Selection, type History } from "../request";
import { usedValues } from "./usedValues";
import { WordFinder } from "./wordFinder";

const indexes = new WeakMap<Conversation, LossIndex>();

/** Knows which messages hold each value that the agent used, so that no request has to be searched. */
export class LossIndex {
  /** By value: the contexts whose last message holds it, in order. */
  private readonly holders = new Map<string, Context[]>();

  /** Built once for a conversation. `share` is the caller's progress, which stands still meanwhile. */
  static async of(conversation: Conversation, pace: Pace, share: number): Promise<LossIndex> {
    const known = indexes.get(conversation);
    if (known) return known;
    const index = new LossIndex(conversation.calls.map(usedValues));
    const valueSpelled = new Map<string, string>();
    for (const value of new Set(index.used.flat())) for (const word of spellings(value)) valueSpelled.set(word, value);
    const finder = new WordFinder([...valueSpelled.keys()]);
    for (const context of valueSpelled.size > 0 ? conversation.contexts : []) {
      const found = (word: string): void => index.noteHolder(valueSpelled.get(word)!, context);
      for (const { text } of context.message.parts) finder.search(text, found);
      if (pace.due()) await pace.pause(share);
    }
    indexes.set(conversation, index);
    return index;
  }

  private constructor(private readonly used: readonly string[][]) {}

  /** The values that `call` used, and that are in its original request but not in its reduced one. */
  lost(call: Call, { before, after }: PreparedCall): string[] {
    return this.used[call.number - 1]!.filter((value) => {
      const fate = this.fateInMessages(value, call.context, after.history);
      if (fate === "kept") return false;
      const wasThere = fate === "gone" || (before.preamble !== after.preamble && inPreamble(before.preamble, value));
      return wasThere && !inPreamble(after.preamble, value);
    });
  }

  private fateInMessages(value: string, context: Context | undefined, reduced: History): "absent" | "kept" | "gone" {
    const holders = this.holders.get(value) ?? [];
    const holds = (message: Message): boolean => message.parts.some(({ text }) => inText(text, value));
    let fate: "absent" | "gone" = "absent";
    let index = context ? firstIndexWhere(holders.length, (at) => holders[at]!.id > context.id) : 0;
    while (index-- > 0) {
      const holder = holders[index]!;
      if (!context!.startsWith(holder)) continue;
      fate = "gone";
      if (!(reduced instanceof Selection) || holder.length < (reduced.firstKept?.length ?? 0)) break;
      const { message } = reduced.ledger.entryFor(holder);
      if (message === holder.message || holds(message)) return "kept";
    }
    const others = reduced instanceof Selection ? (fate === "gone" ? reduced.pinned() : []) : [...reduced.messages()];
    return others.some(holds) ? "kept" : fate;
  }

  private noteHolder(value: string, context: Context): void {
    const holders = this.holders.get(value);
    if (!holders) this.holders.set(value, [context]);
    else if (holders.at(-1) !== context) holders.push(context);
  }
}

/** As it is, and as it stands inside JSON: with its backslashes doubled and, from Python, its accents escaped. */
function spellings(value: string): string[] {
  const escaped = JSON.stringify(value).slice(1, -1);
  const ascii = escaped.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return ascii === value ? [value] : [...new Set([value, escaped, ascii])];
}

function inText(text: string, value: string): boolean {
  return spellings(value).some((word) => text.includes(word));
}

const textOfPreamble = remembered(({ system, tools }: Preamble) => `${systemText(system)}\n${JSON.stringify(tools)}`);

function inPreamble(preamble: Preamble, value: string): boolean {
  return inText(textOfPreamble(preamble), value);
}
