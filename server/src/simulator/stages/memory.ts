import type { Span } from "../../text/sourceText";
import type { Context } from "../../recordings/context";
import { spliced } from "../../recordings/json/scan";
import { rewrite, type Message } from "../../recordings/message";

/** Keeps the first `topK` memories of each block. */
export function keepTopMemories(message: Message, topK: number): Message {
  return changeBlocks(message, (text, block) =>
    elements(text.slice(block.start, block.end), "memory")
      .slice(topK)
      .map(({ start, end }) => ({ start: startOfSpace(text, block.start + start), end: block.start + end })),
  );
}

export function dropMemories(message: Message): Message {
  return changeBlocks(message, (text, { start, end }) => [
    { start, end: text.length - text.slice(end).trimStart().length },
  ]);
}

export function hasMemories({ parts }: Message): boolean {
  return parts.some(({ text }) => text.includes(BLOCK_START));
}

/** Whether a request of `tokens` leaves less than `headroom` percent of the window free. */
export function lacksHeadroom(tokens: number, window: number, headroom: number): boolean {
  return (window - tokens) * 100 < headroom * window;
}

/** A turn's block may stand in a message of its own ahead of the human's, so such messages count as part of the turn. */
export function messagesBeforeLatestTurn(context: Context): number {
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
