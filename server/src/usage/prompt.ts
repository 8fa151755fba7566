// Usage gives each prompt's size, so nothing is tokenised here: what a prompt grew by is shared among its new texts by length.
import type { UsagePart } from "../../../shared/src/usage";
import type { Context } from "../recordings/context";
import { toolOf, type Message, type Part } from "../recordings/message";
import { tokenizerOfModel } from "../text/tokenizers";

/** A part's kind, and after a space its name if it has one. */
export type PartKey = UsagePart["kind"] | `${UsagePart["kind"]} ${string}`;
export type Shares = Map<PartKey, number>;

const CHARS_PER_TOKEN: Record<string, number> = { "claude-3": 3.4, "claude-4.7": 2.5 };
const USUAL = { charsPerToken: 3.8, perMessage: 20, perMedia: 1000 };
/** Growth that is further than this from what the lengths suggest has another cause. */
const FACTOR = { least: 0.5, most: 1.8 };
const INJECTED = /^\s*(?:# AGENTS\.md|<(?:system-reminder|environment_context|user_instructions|session_context)>)/;

/** What fills one agent's prompt, in the order in which it is sent: the standing context, the history, and what is new. */
export class Prompt {
  standing = 0;
  history: Shares = new Map();
  added: Shares = new Map();
  private context?: Context;
  private size = 0;

  /** With `startsMidway`, the first prompt's surplus is mostly history. */
  constructor(private readonly startsMidway: boolean) {}

  /** Moves on to the next call. Returns whether its prompt continues the last one. */
  advance(context: Context | undefined, size: number, model = ""): boolean {
    const continues = this.size > 0 && (context?.startsWith(this.context) ?? !this.context);
    const charsPerToken = CHARS_PER_TOKEN[tokenizerOfModel(model).name] ?? USUAL.charsPerToken;
    const messages = context?.messages(continues ? this.context?.length : 0) ?? [];
    const estimates = estimatesOf(messages, charsPerToken, continues ? "unrecorded" : "standing");
    if (continues) this.grow(estimates, size);
    else this.restart(estimates, size);
    [this.context, this.size] = [context, size];
    return continues;
  }

  private grow(estimates: Shares, size: number): void {
    for (const [key, tokens] of this.added) addTo(this.history, key, tokens);
    const growth = size - this.size;
    this.added = scaled(estimates, Math.min(FACTOR.most, Math.max(FACTOR.least, growth / (sumOf(estimates) || 1))));
    this.settle(size);
  }

  private restart(estimates: Shares, size: number): void {
    estimates.delete("standing");
    const surplus = Math.max(0, size - sumOf(estimates));
    // After a compaction the surplus also holds the files that were brought back.
    if (this.standing > 0) this.standing = Math.min(this.standing, surplus);
    else if (this.size > 0 || !this.startsMidway) this.standing = surplus;
    [this.history, this.added] = [new Map<PartKey, number>(), estimates];
    this.settle(size);
  }

  /** Makes the shares add up to `size`. */
  private settle(size: number): void {
    this.standing = Math.min(this.standing, size);
    const [room, taken] = [size - this.standing, sumOf(this.history) + sumOf(this.added)];
    if (room >= taken) addTo(this.added, "unrecorded", room - taken);
    else [this.history, this.added] = [scaled(this.history, room / taken), scaled(this.added, room / taken)];
  }
}

function estimatesOf(messages: readonly Message[], charsPerToken: number, injected: PartKey): Shares {
  const shares: Shares = new Map();
  for (const { role, parts } of messages) {
    const keyOf = (part: Part): PartKey => {
      if (part.kind === "result") return `tool_result ${toolOf(part.answer)}`;
      if (role === "assistant") return role;
      if (role === "system" || INJECTED.test(part.text)) return injected;
      const result = part.kind === "media" && parts.find(({ kind }) => kind === "result");
      return result ? keyOf(result) : "user";
    };
    for (const part of parts) {
      const tokens = part.kind === "media" ? USUAL.perMedia : part.text.length / charsPerToken;
      addTo(shares, keyOf(part), tokens + USUAL.perMessage / parts.length);
    }
  }
  return shares;
}

export function sumOf(shares: Shares): number {
  let sum = 0;
  for (const tokens of shares.values()) sum += tokens;
  return sum;
}

function addTo(shares: Shares, key: PartKey, tokens: number): void {
  shares.set(key, (shares.get(key) ?? 0) + tokens);
}

function scaled(shares: Shares, factor: number): Shares {
  for (const [key, tokens] of shares) shares.set(key, tokens * factor);
  return shares;
}
