// Many programs save `{ role, content }` messages with tool calls of their own design. Read as plain chat, their results
// would pass for human turns or go unseen, and every figure would be wrong without a sign.
import { sum } from "../../../shared/src/collections";
import { listed } from "../../../shared/src/format";
import { isObject } from "../../../shared/src/objects";
import { InputError } from "../errors";
import { isKnownBlock, roleNamed } from "./content";
import { asText, objectsIn, valueAt, type JsonObject } from "./json/values";

const FOREIGN_CALL_KEYS = ["toolCalls", "toolInvocations", "functionCall", "tool_uses", "tool_results", "toolResults"];
const BODY_KEYS = ["content", "tool_calls", "function_call", "refusal", "audio"];

export function onlyResembles(format: string, reason: string): InputError {
  return new InputError(`it only resembles ${format}: ${reason}`);
}

export function ensureChatMessages(format: string, items: readonly JsonObject[]): void {
  for (const [index, item] of items.entries()) {
    const misfit = misfitIn(item);
    if (misfit) throw onlyResembles(format, `message ${index + 1} ${misfit}`);
  }
}

/** A stray entry of an unknown type is a warning. Many of them are another format's messages. */
export function ensureMostlyKnown(format: string, unknownTypes: ReadonlyMap<string, number>, entries: number): void {
  const unknown = sum([...unknownTypes.values()]);
  if (unknown < 2 || unknown < entries / 4) return;
  const types = listed([...unknownTypes.keys()].map(quoted));
  throw onlyResembles(format, `${unknown} of its ${entries} entries have an unknown role or type: ${types}`);
}

function misfitIn(item: JsonObject): string | undefined {
  const role = asText(item.role ?? item.type);
  if (!roleNamed(item.role)) return role && isAboutTools(role) ? `has the role ${quoted(role)}` : undefined;
  const foreign = FOREIGN_CALL_KEYS.find((key) => objectsIn([item[key]].flat()).length > 0);
  if (foreign) return `keeps tool calls or results under ${quoted(foreign)}`;
  if (!BODY_KEYS.some((key) => key in item)) return 'has no "content"';
  if (objectsIn(item.tool_calls).some((call) => !valueAt(call.function ?? call.custom, "name"))) {
    return 'has a tool call without "function.name"';
  }
  // A tool's result may be any data.
  if (roleNamed(item.role) === "tool") return undefined;
  const block = [item.content].flat().filter(isObject).find(isForeignBlock);
  return block && `has a block of ${asText(block.type) ? `type ${quoted(block.type as string)}` : "no type"}`;
}

/** Providers add types of block often. One that is not about tools is counted as text. */
function isForeignBlock(block: JsonObject): boolean {
  const type = asText(block.type);
  return type ? isAboutTools(type) && !isKnownBlock(type) : typeof block.text !== "string";
}

export function isAboutTools(roleOrType = ""): boolean {
  return /tool|function|observation|ipython|environment/i.test(roleOrType);
}

export function quoted(name: string): string {
  return JSON.stringify(name.slice(0, 60));
}
