// What a request's history is made of. A position counts the messages of the call's recorded context, and a piece stands
// for those after position `from`, up to and with position `to`.
import type { Context } from "../recordings/context";
import type { Message } from "../recordings/message";
import { firstIndexWhere } from "../text/counting";
import type { Scale } from "./counters/counter";
import { sumsOf, type Ledger, type MessageEdit, type Sums } from "./ledger";

export type Piece = Stretch | Single;

/** Recorded messages as one ledger has them. No list of them is made unless one is asked for. */
export class Stretch {
  readonly from: number;
  readonly to: number;
  readonly sums: Sums;

  constructor(
    readonly ledger: Ledger,
    readonly before: Context | undefined,
    readonly last: Context,
  ) {
    this.from = before?.length ?? 0;
    this.to = last.length;
    const start = ledger.entryFor(before);
    const end = ledger.entryFor(last);
    this.sums = {
      weight: end.weight - start.weight,
      length: end.length - start.length,
      turns: end.turns - start.turns,
      cutResults: end.cutResults - start.cutResults,
    };
  }

  /** Itself, if the edit changes nothing in it. */
  edited(edit: MessageEdit): Stretch {
    const ledger = this.ledger.under(edit);
    const changes = ledger.entryFor(this.last).changed - ledger.entryFor(this.before).changed;
    return changes > 0 ? new Stretch(ledger, this.before, this.last) : this;
  }

  /** `position` lies inside it or at its end, which leaves the second half empty. */
  split(position: number): [Stretch, Stretch] {
    const middle = this.last.prefix(position);
    return [new Stretch(this.ledger, this.before, middle), new Stretch(this.ledger, middle, this.last)];
  }

  /** Its first message, and the rest of it. It must not be empty. */
  shift(): [Message, Stretch] {
    const { ledger, last, from, to } = this;
    const earlier = ledger.entryFor(this.before).length;
    const isKept = (skipped: number): boolean => ledger.entryFor(last.prefix(from + 1 + skipped)).length > earlier;
    const first = last.prefix(from + 1 + (isKept(0) ? 0 : firstIndexWhere(to - from, isKept)));
    return [ledger.entryFor(first).message!, new Stretch(ledger, first, last)];
  }

  singles(): Single[] {
    const singles: Single[] = [];
    for (let link: Context | undefined = this.last; link && link !== this.before; link = link.previous) {
      const { message } = this.ledger.entryFor(link);
      if (message) singles.push(new Single(message, this.ledger.scale, link.length - 1, link.length));
    }
    return singles.reverse();
  }
}

/** A message that no ledger has. One that stands for no recorded message has `from` equal to `to`. */
export class Single {
  readonly sums: Sums;

  constructor(
    readonly message: Message,
    private readonly scale: Scale,
    readonly from = 0,
    readonly to = from,
  ) {
    this.sums = sumsOf(message, scale);
  }

  edited(edit: MessageEdit): Single | undefined {
    const message = edit(this.message, this.message);
    return message === this.message ? this : message && new Single(message, this.scale, this.from, this.to);
  }

  shift(): [Message] {
    return [this.message];
  }

  singles(): Single[] {
    return [this];
  }
}
