import { mapStrings, valueAt } from "../../recordings/json/values";
import { rewrite, type Message } from "../../recordings/message";
import { countChars, offsetAfterChars } from "../../text/counting";
import { limit } from "../settings";
import { descending } from "./dials";
import { editing, type Stage } from "./stage";

const MARKER = "…[truncated]";
/** Below this a result says next to nothing. */
const FEWEST_USEFUL_CHARS = 100;

const settings = {
  max_tool_result_chars: limit("Cut each text in a tool result to this many characters, marker included.", {
    stops: [100, 200, 300, 500, 750, 1000, 1500, 2000, 3000, 4000, 6000, 8000, 12_000, 20_000, 50_000],
  }),
};

export const toolResultChars: Stage<typeof settings, "agent"> = {
  name: "max_tool_result_chars",
  group: "Reduce",
  owner: "agent",
  settings,
  open({ max_tool_result_chars: most }, { measured }) {
    if (!most) return undefined;
    return editing(measured.sharedEdit(["max_tool_result_chars", most], (message) => cutToolResults(message, most)));
  },
  dials: ({ longestResult }) => [
    {
      path: ["max_tool_result_chars"],
      values: [undefined, ...descending(longestResult - 1, FEWEST_USEFUL_CHARS, 0.87)],
      lastResort: [50, 20, 1],
    },
  ],
};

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
