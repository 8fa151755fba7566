// Usage gives each prompt's size, so nothing is tokenised here: what a prompt grew by is shared among its new texts by length.
import { countUp, sumOf } from "../../../../shared/src/collections";
import { tokenizerOfModel, type Tokenizer } from "../../text/tokenizers";
import type { Context } from "../context";
import type { Call } from "../conversation";
import { toolOf, type Answer, type Message, type Part } from "../message";
import { splitMessage, type PartKey } from "../parts";

const CHARS_PER_TOKEN: Record<string, number> = { "claude-3": 3.4, "claude-4.7": 2.5 };
const USUAL = { charsPerToken: 3.8, perMessage: 20, perMedia: 1000, perToolCallWritten: 50 };
/** Growth that is further than this from what the lengths suggest has another cause. */
const FACTOR = { least: 0.5, most: 1.8 };

/** A prompt is its standing context, then the history, then what is new. The history is what the other two leave. */
export interface PromptSplit {
  standing: number;
  /** Where the prompt does not continue the last one, all its messages are new. */
  added: [part: PartKey, tokens: number][];
  /** The tool results that are sent for the first time. They lie inside `added`. */
  results: { tool: string; characters: number; tokens: number }[];
}

/** Follows one agent's prompts. */
export class Prompts {
  private standing = 0;
  private size = 0;
  private context?: Context;
  private readonly sent = new Set<unknown>();

  /** With `startsMidway`, the first prompt's surplus is mostly history. */
  constructor(private readonly startsMidway: boolean) {}

  areContinuedBy({ context }: Call): boolean {
    return this.size > 0 && (context?.startsWith(this.context) ?? !this.context);
  }

  /** For each call with usage, in order. */
  split(call: Call): PromptSplit {
    const size = call.usage!.input;
    const continues = this.areContinuedBy(call);
    const { shares, results, estimate } = this.newIn(call, continues ? (this.context?.length ?? 0) : 0);
    const growth = (size - this.size) / (estimate || 1);
    let factor = continues ? Math.min(FACTOR.most, Math.max(FACTOR.least, growth)) : 1;
    let history = continues ? this.size - this.standing : 0;
    const surplus = Math.max(0, Math.round(size - estimate));
    // After a compaction the surplus also holds the files that were brought back.
    if (continues) this.standing = Math.min(this.standing, size);
    else if (this.standing > 0) this.standing = Math.min(this.standing, surplus);
    else if (this.size > 0 || !this.startsMidway) this.standing = surplus;
    const fitting = Math.min(1, (size - this.standing) / (history + factor * estimate || 1));
    [history, factor] = [Math.floor(history * fitting), factor * fitting];
    const added = Array.from(shares, ([part, tokens]): [PartKey, number] => [part, Math.floor(tokens * factor)]);
    const rest = added.reduce((left, [, tokens]) => left - tokens, size - this.standing - history);
    if (rest > 0) added.push(["unrecorded", rest]);
    for (const result of results) result.tokens = Math.floor(result.tokens * factor);
    [this.context, this.size] = [call.context, size];
    return { standing: this.standing, added, results };
  }

  private newIn(
    { context, model }: Call,
    known: number,
  ): { shares: Map<PartKey, number>; results: PromptSplit["results"]; estimate: number } {
    const weigh = weigherOf(model);
    const shares = new Map<PartKey, number>();
    const results = new Map<Answer, PromptSplit["results"][number]>();
    let estimate = 0;
    const credit = (key: PartKey, tokens: number, part?: Part): void => {
      if (key === "standing" && known === 0) return;
      countUp(shares, key, tokens);
      estimate += tokens;
      if (part?.kind !== "result" || this.sent.has(part.answer.call ?? part.answer)) return;
      const result = results.get(part.answer) ?? { tool: toolOf(part.answer), characters: 0, tokens: 0 };
      results.set(part.answer, result);
      result.characters += part.text.length;
      result.tokens += tokens;
    };
    for (let link = context; link && link.length > known; link = link.previous) {
      splitMessage(link, tokensOf(link.message, weigh), weigh, credit);
    }
    for (const answer of results.keys()) this.sent.add(answer.call ?? answer);
    return { shares, results: [...results.values()].reverse(), estimate };
  }
}

/** What the model must have written, by the length of its recorded response. */
export function estimatedOutput({ response, toolCalls, model }: Call): number {
  const weigh = weigherOf(model);
  const text = sumOf(response, (message) => tokensOf(message, weigh));
  return Math.round(text + USUAL.perToolCallWritten * toolCalls.length);
}

function tokensOf({ parts }: Message, weigh: (part: Part) => number): number {
  return parts.reduce((sum, part) => sum + weigh(part), USUAL.perMessage);
}

export function charsPerTokenOf({ name }: Tokenizer): number {
  return CHARS_PER_TOKEN[name] ?? USUAL.charsPerToken;
}

function weigherOf(model = ""): (part: Part) => number {
  const charsPerToken = charsPerTokenOf(tokenizerOfModel(model));
  return ({ kind, text }) => (kind === "media" ? USUAL.perMedia : text.length / charsPerToken);
}
