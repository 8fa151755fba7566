import { appendTo, getOrMake } from "../../../../shared/src/collections";
import { remembered } from "../../remembered";
import { firstIndexWhere } from "../../text/counting";
import type { Context } from "../../recordings/context";
import type { Call, Conversation, Preamble } from "../../recordings/conversation";
import { systemText } from "../counters/tokens";
import type { Message, Part } from "../../recordings/message";
import type { Pace } from "../../pace";
import type { Ledger } from "../ledger";
import { Single, type Piece } from "../pieces";
import type { PreparedCall } from "../pipeline";
import { usedValues, type UsedValue } from "./usedValues";
import { WordFinder } from "./wordFinder";

const indexes = new WeakMap<Conversation, LossIndex>();

/** A value, and the contexts whose last message holds it as recorded, in order. */
interface Sought {
  spellings: string[];
  holders: Context[];
}

/** Those of a value's holders that still hold it in one ledger, as far as they have been read. */
interface Survivors {
  read: number;
  holders: Context[];
}

/** Knows which messages hold each value that the agent used, so that no request has to be searched. */
export class LossIndex {
  private readonly sought = new Map<string, Sought>();
  /** By call. */
  private readonly used: { value: UsedValue; sought: Sought }[][];
  private readonly survivorsIn = remembered((_: Ledger) => new Map<Sought, Survivors>());

  /** Built once for a conversation. `share` is the caller's progress, which stands still meanwhile. */
  static async of(conversation: Conversation, pace: Pace, share: number): Promise<LossIndex> {
    const known = indexes.get(conversation);
    if (known) return known;
    const index = new LossIndex(conversation.calls);
    // One value's spelling may be another value as it is.
    const spelled = new Map<string, Sought[]>();
    for (const sought of index.sought.values()) {
      for (const word of sought.spellings) appendTo(spelled, word, sought);
    }
    const finder = new WordFinder([...spelled.keys()]);
    for (const context of spelled.size > 0 ? conversation.contexts : []) {
      const found = (word: string): void => {
        for (const { holders } of spelled.get(word)!) if (holders.at(-1) !== context) holders.push(context);
      };
      for (const part of context.message.parts) {
        finder.search(part.text, found);
        finder.search(withoutLineNumbers(part) ?? "", found);
      }
      if (pace.due()) await pace.pause(share);
    }
    indexes.set(conversation, index);
    return index;
  }

  private constructor(calls: readonly Call[]) {
    const seek = ({ text }: UsedValue): Sought =>
      getOrMake(this.sought, text, () => ({ spellings: spellings(text), holders: [] }));
    this.used = calls.map((call) => usedValues(call).map((value) => ({ value, sought: seek(value) })));
  }

  /** The values that `call` used, and that are in its original request but not in its reduced one. */
  lost(call: Call, { before, after }: PreparedCall): UsedValue[] {
    const lost: UsedValue[] = [];
    for (const { value, sought } of this.used[call.number - 1]!) {
      const wasThere =
        lastWithin(call.context, sought.holders) !== undefined ||
        (before.preamble !== after.preamble && inPreamble(before.preamble, sought));
      if (!wasThere || after.history.pieces.findLast((piece) => this.isIn(piece, sought))) continue;
      if (!inPreamble(after.preamble, sought)) lost.push(value);
    }
    return lost;
  }

  private isIn(piece: Piece, sought: Sought): boolean {
    if (piece instanceof Single) return inMessage(piece.message, sought);
    const known = this.survivorsIn(piece.ledger);
    const survivors = getOrMake(known, sought, () => ({ read: 0, holders: [] }));
    for (; (sought.holders[survivors.read]?.id ?? Infinity) <= piece.last.id; survivors.read++) {
      const holder = sought.holders[survivors.read]!;
      const { message } = piece.ledger.entryFor(holder);
      if (message && (message === holder.message || inMessage(message, sought))) survivors.holders.push(holder);
    }
    return (lastWithin(piece.last, survivors.holders)?.length ?? 0) > piece.from;
  }
}

/** The longest of `holders` that `context` starts with. */
function lastWithin(context: Context | undefined, holders: readonly Context[]): Context | undefined {
  let index = context ? firstIndexWhere(holders.length, (at) => holders[at]!.id > context.id) : 0;
  while (index-- > 0) if (context!.startsWith(holders[index])) return holders[index];
  return undefined;
}

/** As it is, and as it stands inside JSON: with its backslashes doubled and, from Python, its accents escaped. */
function spellings(value: string): string[] {
  const escaped = JSON.stringify(value).slice(1, -1);
  const ascii = escaped.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return ascii === value ? [value] : [...new Set([value, escaped, ascii])];
}

export function holds(message: Message, value: string): boolean {
  return inMessage(message, { spellings: spellings(value), holders: [] });
}

function inText(text: string, { spellings }: Sought): boolean {
  return spellings.some((word) => text.includes(word));
}

function inMessage({ parts }: Message, sought: Sought): boolean {
  const spansLines = sought.spellings[0]!.includes("\n");
  return parts.some(
    (part) => inText(part.text, sought) || (spansLines && inText(withoutLineNumbers(part) ?? "", sought)),
  );
}

/** As Claude Code, `cat -n`, OpenCode and Cline number the lines of a file. */
const LINE_NUMBER = /\n *\d+(?:→|\t|: | ?\| )/g;

/** An edit quotes a file as it is, and not as a tool showed it. Nothing, if the part has no numbered line. */
function withoutLineNumbers({ kind, text }: Part): string | undefined {
  const bare = kind === "result" ? text.replace(LINE_NUMBER, "\n") : text;
  return bare.length < text.length ? bare : undefined;
}

const textOfPreamble = remembered(({ system, tools }: Preamble) => `${systemText(system)}\n${JSON.stringify(tools)}`);

function inPreamble(preamble: Preamble, sought: Sought): boolean {
  return inText(textOfPreamble(preamble), sought);
}
