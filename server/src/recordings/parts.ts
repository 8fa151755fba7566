// The parts of a prompt, as `usage` and a replay both name them.
import { sumOf } from "../../../shared/src/collections";
import type { PromptPart } from "../../../shared/src/promptParts";
import type { Context } from "./context";
import { toolOf, type Part } from "./message";

/** A part's kind, and after a space its tool. */
export type PartKey = PromptPart | `tool_result ${string}`;

const INJECTED = /^\s*(?:# AGENTS\.md|<(?:system-reminder|environment_context|user_instructions|session_context)>)/;

/**
 * Shares a message's `tokens` among the parts of the prompt, by the weight of each of its texts. What a runtime injects is
 * standing context until the model first speaks, and a reminder after that.
 */
export function splitMessage(
  { message, isOpening }: Pick<Context, "message" | "isOpening">,
  tokens: number,
  weigh: (part: Part) => number,
  credit: (key: PartKey, tokens: number, part?: Part) => void,
): void {
  const { role, parts } = message;
  const keyOf = (part: Part | undefined): PartKey => {
    if (part?.kind === "result") return `tool_result ${toolOf(part.answer)}`;
    if (role === "assistant") return role;
    if (role === "system" || INJECTED.test(part?.text ?? "")) return isOpening ? "standing" : "unrecorded";
    const result = part?.kind === "media" && parts.find(({ kind }) => kind === "result");
    return result ? keyOf(result) : "user";
  };
  if (parts.length < 2 || role === "assistant") return credit(keyOf(parts[0]), tokens, parts[0]);
  const whole = sumOf(parts, (part) => weigh(part) + 1);
  for (const part of parts) credit(keyOf(part), (tokens * (weigh(part) + 1)) / whole, part);
}

export function kindAndName<Kind extends string>(key: Kind | `${Kind} ${string}`): [kind: Kind, name: string | null] {
  const space = key.indexOf(" ");
  return space < 0 ? [key as Kind, null] : [key.slice(0, space) as Kind, key.slice(space + 1)];
}
