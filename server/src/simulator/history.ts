import type { Context } from "../recordings/context";
import type { Message } from "../recordings/message";
import type { Scale } from "./counters/counter";
import type { Ledger, MessageEdit, Sums } from "./ledger";
import { Single, Stretch, type Piece } from "./pieces";

const systemOnly: MessageEdit = (message) => (message.role === "system" ? message : undefined);

/** A request's messages, as a few pieces. An operation that changes nothing gives the same history back. */
export class History implements Sums {
  readonly weight: number = 0;
  readonly length: number = 0;
  readonly turns: number = 0;
  readonly cutResults: number = 0;

  static recorded(ledger: Ledger, context: Context | undefined): History {
    return new History(context ? [new Stretch(ledger, undefined, context)] : [], 0);
  }

  /** Messages that have no positions, so no stage that cuts at one can follow. */
  static listed(messages: readonly Message[], scale: Scale, dropped: number): History {
    return new History(
      messages.map((message) => new Single(message, scale)),
      dropped,
    );
  }

  private constructor(
    /** In order. None is empty. */
    readonly pieces: readonly Piece[],
    /** Up to this position, only system messages are left of the recorded ones. */
    readonly dropped: number,
  ) {
    for (const { sums } of pieces) {
      this.weight += sums.weight;
      this.length += sums.length;
      this.turns += sums.turns;
      this.cutResults += sums.cutResults;
    }
  }

  messages(): Message[] {
    return this.pieces.flatMap((piece) => piece.singles().map(({ message }) => message));
  }

  /** With the messages up to `position` edited. Pass the same `edit` on every call: its results are kept with it. */
  edited(edit: MessageEdit, position = Infinity): History {
    const [earlier, later] = split(this.pieces, position);
    return this.replacing([], earlier, edit, later);
  }

  /** With the few messages between two positions edited, by an edit that holds for this call alone. */
  editedOnce(edit: MessageEdit, from: number, to: number): History {
    const [earlier, rest] = split(this.pieces, from);
    const [between, later] = split(rest, to);
    const singles = between.flatMap((piece) => piece.singles());
    return this.replacing(earlier, singles, edit, later);
  }

  /** Without the messages up to `position`, but for system messages. */
  droppedTo(position: number): History {
    const rest = this.edited(systemOnly, position);
    return rest === this ? this : new History(rest.pieces, Math.max(this.dropped, position));
  }

  /** With `added` after the messages up to its position. */
  with(added: Single): History {
    const [earlier, later] = split(this.pieces, added.to);
    return new History([...earlier, added, ...later], this.dropped);
  }

  /** The weight of the messages that both start with, or "all" if this starts with the whole of `previous`. */
  sharedWith(previous: History, scale: Scale): number | "all" {
    const [olds, news] = [previous.pieces.toReversed(), this.pieces.toReversed()];
    for (let weight = 0; ;) {
      const [old, now] = [olds.pop(), news.pop()];
      if (!old) return "all";
      if (!now) return weight;
      const start = sameStart(old, now) ?? sameFirst(old, now, scale);
      if (!start) return weight;
      weight += start.weight;
      if (isFilled(start.oldRest)) olds.push(start.oldRest);
      if (isFilled(start.newRest)) news.push(start.newRest);
    }
  }

  private replacing(earlier: Piece[], pieces: Piece[], edit: MessageEdit, later: Piece[]): History {
    const edited = pieces.map((piece) => piece.edited(edit));
    if (edited.every((piece, index) => piece === pieces[index])) return this;
    return new History([...earlier, ...edited.filter(isFilled), ...later], this.dropped);
  }
}

function isFilled(piece: Piece | undefined): piece is Piece {
  return piece !== undefined && piece.sums.length > 0;
}

/** The pieces up to `position`, and those after it. */
function split(pieces: readonly Piece[], position: number): [Piece[], Piece[]] {
  const [earlier, later]: [Piece[], Piece[]] = [[], []];
  for (const piece of pieces) {
    if (piece.to <= position) earlier.push(piece);
    else if (piece instanceof Single || piece.from >= position) later.push(piece);
    else {
      const [head, tail] = piece.split(position);
      if (isFilled(head)) earlier.push(head);
      if (isFilled(tail)) later.push(tail);
    }
  }
  return [earlier, later];
}

/** What two pieces start with alike, and what is left of each. */
interface CommonStart {
  weight: number;
  oldRest?: Piece;
  newRest?: Piece;
}

/** Two stretches of one ledger that start at one place agree without being read. */
function sameStart(old: Piece, now: Piece): CommonStart | undefined {
  if (old instanceof Single || now instanceof Single) return undefined;
  if (old.ledger !== now.ledger || old.before !== now.before) return undefined;
  const end = Math.min(old.to, now.to);
  const [[oldHead, oldRest], [newHead, newRest]] = [old.split(end), now.split(end)];
  return oldHead.last === newHead.last ? { weight: oldHead.sums.weight, oldRest, newRest } : undefined;
}

function sameFirst(old: Piece, now: Piece, scale: Scale): CommonStart | undefined {
  const [[first, oldRest], [other, newRest]] = [old.shift(), now.shift()];
  return readsTheSame(first, other) ? { weight: scale.message(first), oldRest, newRest } : undefined;
}

function readsTheSame(a: Message, b: Message): boolean {
  if (a === b) return true;
  const alike = a.role === b.role && a.parts.length === b.parts.length;
  return alike && a.parts.every((part, index) => part.kind !== "media" && part.text === b.parts[index]!.text);
}
