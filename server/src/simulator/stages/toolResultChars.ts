import { countChars, offsetAfterChars } from "../../text/counting";
import { mapStrings, valueAt } from "../../recordings/json/values";
import { rewrite, type Message } from "../../recordings/message";

const MARKER = "…[truncated]";

/** Cuts each text of a tool result, and each string of a structured one, to `limit` characters with the marker. */
export function cutToolResults(message: Message, limit: number): Message {
  if (message.role !== "tool") return message;
  return rewrite(message, (part) => {
    if (part.kind !== "result" || part.text.length <= limit) return undefined;
    const value = part.structured ? valueAt(message.raw, ...part.path!) : part.text;
    const shortened = mapStrings(value, (text) => cut(text, limit));
    return shortened === value ? undefined : shortened;
  });
}

function cut(text: string, limit: number): string {
  if (text.length <= limit || (text.length <= 2 * limit && countChars(text) <= limit)) return text;
  return text.slice(0, offsetAfterChars(text, limit - MARKER.length)) + MARKER.slice(0, limit);
}
