import * as z from "zod";
import { quantity } from "../../../../shared/src/format";
import type { Conversation } from "../../recordings/conversation";
import { withValues } from "../../recordings/json/values";
import type { Message, TextPart } from "../../recordings/message";
import type { Scale } from "../counters/counter";
import { exchangesOf } from "../exchanges";
import { Single } from "../pieces";
import type { Request } from "../request";
import { block, requestSize, withDefault } from "../settings";
import { descending, sizesWithin } from "./dials";
import { Lasting } from "./lasting";
import type { Stage } from "./stage";

export const SUMMARIZE_DEFAULTS = { keep_messages: 20, summary_tokens: 500 };
const LARGEST_SUMMARY = 200_000;

const settings = {
  summarize: block("Replace the older history with a summary, which stays until the trigger is reached again.", {
    trigger_tokens: requestSize().describe("Summarise when a request reaches this size."),
    keep_messages: withDefault(
      z.int().min(1),
      "The newest messages, which stay. A cut on a result moves back to its call.",
      SUMMARIZE_DEFAULTS.keep_messages,
    ),
    summary_tokens: withDefault(
      z.int().min(1).max(LARGEST_SUMMARY),
      "Your guess at the summary's size. A replay writes none.",
      SUMMARIZE_DEFAULTS.summary_tokens,
    ),
  }),
};

export const summarize: Stage<typeof settings, "agent"> = {
  name: "summarize",
  group: "Summarise older messages",
  owner: "agent",
  settings,
  open({ summarize }, { measured: { conversation, counter } }) {
    if (!summarize) return undefined;
    const given = { ...SUMMARIZE_DEFAULTS, ...summarize };
    const { trigger_tokens: trigger, keep_messages: keep, summary_tokens: size } = given;
    const exchanges = exchangesOf(conversation);
    const summaries = new Lasting<Single>();
    const standIn = standInWriter(conversation, counter.scale, size);
    return {
      async reduce(whole, occasion) {
        const { context } = occasion.call;
        if (!context) return whole;
        const last = summaries.at(context);
        const request = last ? summarized(whole, last) : whole;
        if ((await occasion.count(request)) < trigger) return request;
        const cut = exchanges.cutAt(context, context.length - keep);
        const rest = request.history.droppedTo(cut);
        if (cut <= request.history.dropped || rest === request.history) return request;
        const summary = new Single(standIn(cut), counter.scale, cut);
        summaries.set(context, summary);
        return { ...summarized(whole, summary), sideInput: request.history.weight - rest.weight };
      },
    };
  },
  dials: (extent) => [
    { path: ["summarize", "keep_messages"], values: descending(200, 2, 0.8), lastResort: [1] },
    { path: ["summarize", "trigger_tokens"], values: sizesWithin(extent) },
  ],
};

function summarized(request: Request, summary: Single): Request {
  return { ...request, history: request.history.droppedTo(summary.to).with(summary) };
}

/** One token in every counter. */
const FILLER = " the";
const SAMPLE_WORDS = 40;

/** Writes user messages of about `tokens`. Each differs from the last, so it breaks the cache as a new summary would. */
function standInWriter(conversation: Conversation, scale: Scale, tokens: number): (replaced: number) => Message {
  const write = userMessageWriter(conversation);
  return (replaced) => {
    const ofWords = (words: number): Message =>
      write(`[A summary of ${quantity(replaced, "message")}]${FILLER.repeat(words)}`);
    const bare = scale.message(ofWords(0));
    const perWord = (scale.message(ofWords(SAMPLE_WORDS)) - bare) / SAMPLE_WORDS;
    return ofWords(Math.max(0, Math.round((tokens - bare) / perWord)));
  };
}

/** A recorded message is the pattern, so that this writes any format. */
function userMessageWriter({ contexts }: Conversation): (text: string) => Message {
  const isPlain = ({ role, parts: [first, ...others] }: Message): boolean =>
    role === "user" && first?.kind === "text" && first.path !== undefined && others.length === 0;
  const pattern = contexts.find(({ message }) => isPlain(message))?.message;
  const path = (pattern?.parts[0] as TextPart | undefined)?.path ?? ["content"];
  return (text) => ({
    raw: withValues(pattern?.raw ?? { role: "user" }, [[path, text]]),
    role: "user",
    startsTurn: false,
    parts: [{ kind: "text", text, path }],
  });
}
