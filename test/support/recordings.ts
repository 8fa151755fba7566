// Small recordings whose right answers follow from how they are built.
import { inspectCall, replay } from "../../server/src/simulator/replay";
import type { Conversation } from "../../server/src/recordings/conversation";
import type { Policy } from "../../server/src/simulator/policy";
import type { ReplayOptions } from "../../server/src/simulator/simulation";
import { textOf } from "../../server/src/recordings/message";
import { conversationsIn } from "../../server/src/recordings/load";
import type { ConversationReport } from "../../shared/src/replay";

type Json = Record<string, unknown>;

export const user = (content: unknown): Json => ({ role: "user", content });
export const assistant = (content: unknown, usage?: Json): Json => ({
  role: "assistant",
  content,
  ...(usage && { usage }),
});
export const used = (input: number, output = 0): Json => ({ prompt_tokens: input, completion_tokens: output });
export const words = (count: number): string => " word".repeat(count);

/** A Chat Completions tool call and its result. */
export function exchange(name: string, result: unknown, args: Json = {}, id = "call"): [Json, Json] {
  const call = { id, type: "function", function: { name, arguments: JSON.stringify(args) } };
  return [
    { role: "assistant", content: null, tool_calls: [call] },
    { role: "tool", tool_call_id: id, content: typeof result === "string" ? result : JSON.stringify(result) },
  ];
}

/** The first conversation of a file that holds `records`. */
export function load(...records: unknown[]): Conversation {
  return conversationsIn(JSON.parse(JSON.stringify(records)) as unknown[], "recording")[0]!;
}

export function replayed(
  recording: unknown,
  policy: Policy = {},
  options?: ReplayOptions,
): Promise<ConversationReport> {
  return replay(load(recording), policy, options);
}

/** The messages of a call's request after the reductions. */
export async function sent(recording: unknown, policy: Policy, call: number): Promise<Json[]> {
  return (await inspectCall(load(recording), policy, call)).after.messages as Json[];
}

/** Each call's request, as the texts of its messages with a bar between them. */
export function requestsOf({ calls }: Conversation): string[] {
  return calls.map(({ context }) => (context?.messages() ?? []).map((message) => textOf(message).trim()).join(" | "));
}
