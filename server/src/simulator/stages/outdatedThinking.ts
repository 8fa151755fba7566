import type { Conversation } from "../../recordings/conversation";
import { asText, objectsIn } from "../../recordings/json/values";
import type { Message } from "../../recordings/message";
import type { History } from "../history";
import { flag } from "../settings";
import { Lasting } from "./lasting";
import type { Stage } from "./stage";

/** From 5.1 on, Claude refuses a thinking block if anything before it has changed since it was written. */
export const BINDS_THINKING = /claude-[a-z]+-(?:5[-.][1-9](?!\d)|[6-9])/;

export function bindsThinking({ calls }: Conversation): boolean {
  return calls.some(({ model = "" }) => BINDS_THINKING.test(model));
}

const settings = {
  keep_thinking: flag("True: an edit does not cost Claude its thinking, as when Anthropic's servers make it.", false),
};

export const outdatedThinking: Stage<typeof settings, "agent"> = {
  name: "outdated_thinking",
  group: "Clear old tool results",
  owner: "agent",
  settings,
  open({ keep_thinking }, { measured: { conversation, counter } }) {
    if (keep_thinking || !bindsThinking(conversation)) return undefined;
    const sent = new Lasting<{ history: History; outdated: number }>();
    return {
      reduce(request, { call: { context, model = "" } }) {
        if (!context) return request;
        const [{ history }, last] = [request, sent.at(context)];
        const isEdited = last && history.sharedWith(last.history, counter.scale) !== "all";
        const outdated = isEdited ? context.length : (last?.outdated ?? 0);
        sent.set(context, { history, outdated });
        const rest = outdated > 0 && BINDS_THINKING.test(model) ? history.edited(withoutThinking, outdated) : history;
        return rest === history ? request : { ...request, history: rest, thinkingGone: context.prefix(outdated) };
      },
    };
  },
};

function withoutThinking(message: Message): Message {
  const blocks = message.role === "assistant" ? objectsIn(message.raw.content) : [];
  const gone = blocks.filter(({ type }) => type === "thinking" || type === "redacted_thinking");
  if (gone.length === 0) return message;
  const texts = gone.map(({ thinking }) => asText(thinking) ?? "");
  return {
    ...message,
    raw: { ...message.raw, content: blocks.filter((block) => !gone.includes(block)) },
    parts: message.parts.filter((part) =>
      part.kind === "media"
        ? !gone.includes(blocks[part.path[1] as number]!)
        : part.kind !== "text" || part.path || !texts.includes(part.text),
    ),
  };
}
