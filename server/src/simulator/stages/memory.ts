import * as z from "zod";
import type { Context } from "../../recordings/context";
import { spliced } from "../../recordings/json/scan";
import { rewrite, type Message } from "../../recordings/message";
import type { Span } from "../../text/sourceText";
import type { MessageEdit } from "../ledger";
import { setting } from "../settings";
import { TIER_SETTINGS } from "../tiers";
import { editing, type Occasion, type Reducer, type Stage, type StageScope } from "./stage";

const settings = {
  memory: setting(
    z.strictObject({
      top_k: setting(z.int().min(0), "Keep this many <memory> elements of each <relevant-memories> block."),
      skip_below_headroom: setting(
        z.number().min(0).max(100),
        "After the first turn, drop a turn's block if less than this percent of the window is free.",
      ),
    }),
    "Limits on recalled memories.",
  ),
};

export const memory: Stage<typeof settings, "runtime"> = {
  name: "memory",
  group: "Memory",
  owner: "runtime",
  settings,
  open({ memory }, scope) {
    const topK = memory?.top_k === undefined ? scope.tier && TIER_SETTINGS[scope.tier].topK : memory.top_k;
    const keepTop = (message: Message): Message => (topK == null ? message : keepTopMemories(message, topK));
    if (memory?.skip_below_headroom != null) return skipping(memory.skip_below_headroom, keepTop);
    return topK == null
      ? undefined
      : suggestingToSkip(editing(scope.measured.sharedEdit(["memory", topK], keepTop)), scope);
  },
};

/** A turn's first request decides for all of the turn's messages, and for good. */
function skipping(headroom: number, otherwise: MessageEdit): Reducer {
  let turn = { run: 0, skipped: false };
  let lackedWindow = false;
  const seen = new Set<Context>();
  const skipped = new Map<Message, boolean>();
  const edits = editing((message, recorded) =>
    (skipped.get(recorded) ?? turn.skipped) ? dropMemories(message) : otherwise(message, recorded),
  );
  return {
    ...edits,
    reduce(request, occasion) {
      const { run, context } = occasion.call;
      const free = percentFree(occasion);
      lackedWindow ||= free === undefined;
      if (free !== undefined && run !== turn.run) turn = { run, skipped: run > 1 && free < headroom };
      const spared = context && turn.skipped ? messagesBeforeLatestTurn(context) : Infinity;
      for (let link = context; link && !seen.has(link); link = link.previous) {
        seen.add(link);
        if (!skipped.has(link.message)) skipped.set(link.message, link.length > spared);
      }
      return edits.reduce(request, occasion);
    },
    warnings: () => (lackedWindow ? ["skip_below_headroom could not act: set context_window or tier."] : []),
  };
}

function suggestingToSkip(reducer: Reducer, scope: StageScope): Reducer {
  const suggested = scope.tier && TIER_SETTINGS[scope.tier].suggestedHeadroom;
  if (!suggested) return reducer;
  let wasTight = false;
  return {
    ...reducer,
    reduce(request, occasion) {
      wasTight ||= occasion.call.run > 1 && (percentFree(occasion) ?? 100) < suggested;
      return reducer.reduce(request, occasion);
    },
    *warnings() {
      if (!wasTight || !scope.measured.conversation.contexts.some(({ message }) => hasMemories(message))) return;
      yield `Some requests left under ${suggested}% of the window free. memory.skip_below_headroom: ${suggested} would drop their memories.`;
    },
  };
}

function percentFree({ window, recordedTokens }: Occasion): number | undefined {
  return window ? ((window - recordedTokens) * 100) / window : undefined;
}

/** Keeps the first `topK` memories of each block. */
function keepTopMemories(message: Message, topK: number): Message {
  return changeBlocks(message, (text, block) =>
    elements(text.slice(block.start, block.end), "memory")
      .slice(topK)
      .map(({ start, end }) => ({ start: startOfSpace(text, block.start + start), end: block.start + end })),
  );
}

function dropMemories(message: Message): Message {
  return changeBlocks(message, (text, { start, end }) => [
    { start, end: text.length - text.slice(end).trimStart().length },
  ]);
}

function hasMemories({ parts }: Message): boolean {
  return parts.some(({ text }) => text.includes(BLOCK_START));
}

/** A turn's block may stand in a message of its own ahead of the human's, so such messages count as part of the turn. */
function messagesBeforeLatestTurn(context: Context): number {
  let earlier = context.startOfTurn(context.turns).previous;
  while (earlier && !earlier.message.startsTurn && ["system", "user"].includes(earlier.message.role)) {
    earlier = earlier.previous;
  }
  return earlier?.length ?? 0;
}

const BLOCK = "relevant-memories";
const BLOCK_START = `<${BLOCK}`;

function changeBlocks(message: Message, removals: (text: string, block: Span) => Span[]): Message {
  if (!hasMemories(message)) return message;
  return rewrite(message, (part) => {
    if (part.kind === "result" && part.structured) return undefined;
    const { text } = part;
    const removed = elements(text, BLOCK).flatMap((block) => removals(text, block));
    return removed.length > 0 ? spliced(text, removed, "") : undefined;
  });
}

/** The elements called `name`, which do not nest. One that never closes is only text. */
function elements(text: string, name: string): Span[] {
  const found: Span[] = [];
  const opening = new RegExp(`<${name}(?=[\\s/>])`, "g");
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const tagEnd = text.indexOf(">", match.index);
    const closing = text[tagEnd - 1] === "/" ? "/>" : `</${name}>`;
    const close = tagEnd < 0 ? -1 : text.indexOf(closing, tagEnd - 1);
    if (close < 0) break;
    found.push({ start: match.index, end: (opening.lastIndex = close + closing.length) });
  }
  return found;
}

function startOfSpace(text: string, offset: number): number {
  return text.slice(0, offset).trimEnd().length;
}
