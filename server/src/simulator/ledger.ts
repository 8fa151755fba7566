import type { Context } from "../recordings/context";
import type { Message } from "../recordings/message";
import type { Scale } from "./counters/counter";

/** What a stage does to a message, which earlier stages made from `recorded`. Nothing drops it. */
export type MessageEdit = (message: Message, recorded: Message) => Message | undefined;

/** Figures that add up over messages. */
export interface Sums {
  weight: number;
  length: number;
  turns: number;
  /** Tool results that are shorter than recorded, or cleared. */
  cutResults: number;
}

/** Running sums over a context. */
export interface Entry extends Sums {
  /** The context's last message as edited, unless it was dropped. */
  message: Message | undefined;
  /** How many messages the ledger's own edit changed or dropped. */
  changed: number;
}

const EMPTY: Entry = { message: undefined, weight: 0, length: 0, turns: 0, cutResults: 0, changed: 0 };

/**
 * A conversation after some edits. Each message is edited and weighed once, and any run of messages is then the
 * difference of two running sums. This is what keeps a replay linear in the number of calls.
 */
export class Ledger {
  private readonly entries: (Entry | undefined)[];
  private readonly derived = new WeakMap<MessageEdit, Ledger>();

  constructor(
    contexts: number,
    readonly scale: Scale,
    private readonly source?: { ledger: Ledger; edit: MessageEdit },
  ) {
    this.entries = new Array<Entry | undefined>(contexts);
  }

  /** This ledger after one more edit. It lives as long as `edit` does. */
  under(edit: MessageEdit): Ledger {
    let ledger = this.derived.get(edit);
    if (!ledger) this.derived.set(edit, (ledger = new Ledger(this.entries.length, this.scale, { ledger: this, edit })));
    return ledger;
  }

  entryFor(context: Context | undefined): Entry {
    if (!context) return EMPTY;
    const known = this.entries[context.id];
    if (known) return known;
    const missing: Context[] = [];
    for (let link: Context | undefined = context; link && !this.entries[link.id]; link = link.previous) {
      missing.push(link);
    }
    for (const link of missing.reverse()) this.entries[link.id] = this.extend(link);
    return this.entries[context.id]!;
  }

  private extend(context: Context): Entry {
    const earlier = this.entryFor(context.previous);
    const given = this.source ? this.source.ledger.entryFor(context).message : context.message;
    const message = given && this.source ? this.source.edit(given, context.message) : given;
    const own = message ? sumsOf(message, this.scale) : EMPTY;
    return {
      message,
      weight: earlier.weight + own.weight,
      length: earlier.length + own.length,
      turns: earlier.turns + own.turns,
      cutResults: earlier.cutResults + own.cutResults,
      changed: earlier.changed + Number(message !== given),
    };
  }
}

export function sumsOf(message: Message, scale: Scale): Sums {
  const cut =
    message.role === "tool" &&
    message.parts.flatMap((part) => (part.kind === "result" && part.origin ? part.answer : []));
  return {
    weight: scale.message(message),
    length: 1,
    turns: Number(message.startsTurn),
    cutResults: cut && cut.length > 0 ? new Set(cut).size : 0,
  };
}
