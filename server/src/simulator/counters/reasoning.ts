import type { Call, Conversation } from "../../recordings/conversation";
import { asText, objectsIn } from "../../recordings/json/values";
import { charactersLeftOut } from "../../recordings/media";
import type { Message } from "../../recordings/message";
import type { Tokenizer } from "../../text/tokenizers";
import { byContext, type ByContext } from "../byContext";

/** Ciphertext is a fixed envelope and then grows evenly with the reasoning, as measured on public recordings. */
const OPENAI_CIPHERTEXT = { envelope: 940, charsPerToken: 5.65 };
const ANTHROPIC_SIGNATURE = { envelope: 232, charsPerToken: 4.8 };

/** From Opus 4.5 and Sonnet 4.6 on, Claude keeps its thinking in the prompt. Other models lose theirs when the turn ends. */
function keepsReasoning(model = ""): boolean {
  return (
    /claude/i.test(model) && !/claude-[23]|(?:sonnet|haiku)-4(?![-.][6-9](?!\d))|opus-4(?![-.][5-9](?!\d))/i.test(model)
  );
}

/**
 * What a model's reasoning adds to a call's prompt beyond the text that the recording shows of it. Below zero where the
 * recording shows reasoning that the provider has dropped.
 */
export function unseenReasoning(conversation: Conversation, tokenizer: Tokenizer): (call: Call) => number {
  const { whole, shown, inTurn } = sumsOf(conversation, tokenizer);
  return ({ context, model }) => (keepsReasoning(model) ? whole(context) : inTurn(context)) - shown(context);
}

/** All of it, what is shown of it, and all of it in the last turn. */
function sumsOf({ contexts }: Conversation, tokenizer: Tokenizer): Record<"whole" | "shown" | "inTurn", ByContext> {
  const own = contexts.map(({ message }) => reasoningIn(message, tokenizer));
  return {
    whole: byContext(contexts, ({ id }, earlier) => own[id]!.whole + earlier),
    shown: byContext(contexts, ({ id }, earlier) => own[id]!.shown + earlier),
    inTurn: byContext(contexts, ({ id, message }, earlier) => own[id]!.whole + (message.startsTurn ? 0 : earlier)),
  };
}

function reasoningIn({ role, raw }: Message, tokenizer: Tokenizer): { whole: number; shown: number } {
  const sizes = {
    whole: raw.type === "reasoning" ? sealedTokens(raw.encrypted_content, OPENAI_CIPHERTEXT) : 0,
    shown: 0,
  };
  for (const { type, thinking, signature, thinkingSignature } of role === "assistant" ? objectsIn(raw.content) : []) {
    if (type !== "thinking") continue;
    // The text may be a summary, or left out. The signature holds all of it.
    const shown = tokenizer.count(asText(thinking) ?? "");
    sizes.shown += shown;
    sizes.whole += Math.max(shown, sealedTokens(signature ?? thinkingSignature, ANTHROPIC_SIGNATURE));
  }
  return sizes;
}

function sealedTokens(ciphertext: unknown, { envelope, charsPerToken }: typeof OPENAI_CIPHERTEXT): number {
  if (typeof ciphertext !== "string") return 0;
  return Math.max(0, ciphertext.length + charactersLeftOut(ciphertext) - envelope) / charsPerToken;
}
