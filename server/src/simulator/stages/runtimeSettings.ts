import type { Prices } from "../../prices/prices";
import { PROPORTIONS } from "../../prices/tariff";
import type { Conversation } from "../../recordings/conversation";
import { digestOf } from "../../recordings/digest/digest";
import { charsPerTokenOf } from "../../recordings/digest/prompt";
import { TextCounts } from "../../recordings/digest/textCounts";
import { toolOf, type Message } from "../../recordings/message";
import { remembered } from "../../remembered";
import { contextRulesOf } from "../../runtimes/runtimes";
import { anyCase } from "../../text/readSettings";
import { tokenizerOfModel } from "../../text/tokenizers";
import type { MessageEdit } from "../ledger";
import { commonestModel } from "../measured";
import type { Replayed } from "../request";
import { assumptionsFor } from "../runtime/assumptions";
import { replaySizes } from "../runtime/replaySizes";
import type { ResultCap, RuntimeSettings } from "../runtime/sizes";
import { ratesByModel, threadsOf } from "../runtime/threads";
import { block, limit } from "../settings";
import { sizesWithin } from "./dials";
import { Lasting } from "./lasting";
import type { Stage } from "./stage";
import { cutToolResults } from "./toolResultChars";

const settings = {
  runtime: block("The settings of the coding agent that made the recording, replayed as a plan replays them.", {
    compact_at: limit("Compact when a prompt reaches this size. A recorded compaction below it is taken back.", {
      requestSize: true,
    }),
    cache_life: anyCase(["5m", "1h"]).optional().describe("How long the main agent's prompt is cached."),
    shell_chars: limit("Cap on the characters of a shell command's output."),
    read_tokens: limit("Cap on the tokens of a file that is read."),
    mcp_tokens: limit("Cap on the tokens of an MCP tool's result."),
    output_chars: limit("Cap on the characters of any tool's output."),
  }),
};

/** Sizes and costs come from the replay of sizes. The messages are cut to match, which tells what is lost. */
export const runtimeSettings: Stage<typeof settings, "runtime"> = {
  name: "runtime",
  group: "A coding agent's own settings",
  owner: "runtime",
  settings,
  open({ runtime: given }, { measured: { conversation }, prices }) {
    if (!given) return undefined;
    const rules = contextRulesOf(conversation.format);
    const caps = (rules?.caps ?? []).flatMap((cap) => (given[cap.key] ? { ...cap, most: given[cap.key]! } : []));
    const replayed = replayedCalls(
      conversation,
      { compactAt: given.compact_at ?? undefined, cacheLife: given.cache_life, caps },
      prices,
    );
    const edit = cutterFor(caps, charsPerTokenOf(tokenizerOfModel(commonestModel(conversation))));
    const compacted = new Lasting<number>();
    return {
      editResult: edit,
      reduce(request, { call: { number, context } }) {
        const call = replayed.get(number);
        if (!call || !context) return request;
        if (call.compacts) compacted.set(context, context.length);
        const history = (caps.length > 0 ? request.history.edited(edit) : request.history).droppedTo(
          compacted.at(context) ?? 0,
        );
        return { ...request, history, replayed: call };
      },
      *warnings() {
        if (replayed.size === 0) yield "runtime does nothing, since no call has usage.";
        for (const key of Object.keys(given).filter((each) => /_(?:chars|tokens)$/.test(each))) {
          if (!rules?.caps?.some((cap) => cap.key === key))
            yield `runtime.${key} does nothing: ${conversation.format} has no such setting.`;
        }
      },
    };
  },
  dials: (extent) => [
    { path: ["runtime", "compact_at"], values: sizesWithin(extent).filter((size) => size >= extent.leastSize) },
  ],
};

const digestOfConversation = remembered((conversation: Conversation) => digestOf(conversation, new TextCounts()));

/** By each call's number. */
function replayedCalls(
  conversation: Conversation,
  given: RuntimeSettings,
  prices: Prices,
): Map<number, Replayed & { compacts: boolean }> {
  // Without a price, the cost is still wanted in uncached tokens.
  const rates = ratesByModel({ ratesOf: (call, prompt) => prices.ratesOf(call, prompt!) ?? PROPORTIONS });
  const calls = new Map<number, Replayed & { compacts: boolean }>();
  const threads = threadsOf(digestOfConversation(conversation), rates, () => true);
  const { expected } = assumptionsFor(conversation.format, threads);
  for (const thread of threads) {
    const recorded: number[] = [];
    replaySizes(thread, { fewer: 0 }, expected, ({ number }, { dollars }) => (recorded[number] = dollars));
    let last = { more: 0, compactions: 0 };
    replaySizes(thread, { ...given, fewer: 0 }, expected, (call, { dollars, compactions }, prompt) => {
      const more = dollars - recorded[call.number]!;
      const extra = { dollars: more - last.more, tokens: (more - last.more) / call.ratesAt(call.usage.input).input };
      calls.set(call.number, {
        tokens: Math.round(prompt),
        extra,
        compacts: compactions > last.compactions && !call.restart,
      });
      last = { more, compactions };
    });
  }
  return calls;
}

function cutterFor(caps: readonly ResultCap[], charsPerToken: number): MessageEdit {
  return remembered((message: Message) =>
    caps.reduce((cut, { tools, unit, most, preview = most }) => {
      const chars = (size: number): number => Math.round(unit === "tokens" ? size * charsPerToken : size);
      const isOver = cut.parts.some(
        (part) => part.kind === "result" && part.text.length > chars(most) && tools.test(toolOf(part.answer)),
      );
      return isOver ? cutToolResults(cut, chars(preview)) : cut;
    }, message),
  );
}
