import type { ListFormat } from "../format";
import { asObject, asText, objectsIn, type JsonObject } from "../json/values";
import { onlyResembles, quoted } from "../resemblance";
import { readModelMessages } from "./aiSdk";

const NOT_SENT = /^(?:step-start$|source|data-)/;

/** The messages of the AI SDK's `useChat`. One of them holds all the steps of a reply, each of which was a call. */
export const aiSdkUi: ListFormat = {
  name: "ai-sdk-ui",
  detect: ({ items }) =>
    items.some(({ role, parts }) => role && objectsIn(parts).some(({ type }) => typeof type === "string")),
  read: (list) => readModelMessages("ai-sdk-ui", { ...list, items: list.items.flatMap(modelMessagesOf) }),
};

function modelMessagesOf({ role, parts, content, metadata }: JsonObject): JsonObject[] {
  if (!Array.isArray(parts)) return [{ role, content }];
  const steps = stepsOf(objectsIn(parts));
  const { model, usage, totalUsage } = asObject(metadata);
  // The usage of several steps is their sum, which says nothing of any one prompt.
  const facts = { model, usage: steps.length === 1 ? (usage ?? totalUsage) : undefined };
  return steps.flatMap((step) => {
    const [said, results]: [JsonObject[], JsonObject[]] = [[], []];
    for (const part of step) {
      const tool = toolUseOf(part);
      if (!tool) said.push(plainBlock(part));
      else if (part.state !== "input-streaming") said.push(tool.call);
      if (tool?.result) (part.providerExecuted ? said : results).push(tool.result);
    }
    return [{ role, content: said, ...facts }, ...(results.length > 0 ? [{ role: "tool", content: results }] : [])];
  });
}

/** Where an application did not store the `step-start` parts, text after a tool's result starts a step. */
function stepsOf(parts: readonly JsonObject[]): JsonObject[][] {
  const marked = parts.some(({ type }) => type === "step-start");
  const steps: JsonObject[][] = [[]];
  for (const part of parts) {
    const last = steps.at(-1)!.at(-1);
    const followsResult = !marked && last && !last.providerExecuted && toolUseOf(last) && !toolUseOf(part);
    if (part.type === "step-start" || followsResult) steps.push([]);
    if (!NOT_SENT.test(asText(part.type) ?? "")) steps.at(-1)!.push(part);
  }
  return steps.filter((step) => step.length > 0);
}

function plainBlock({ type, text, reasoning = text, mediaType, url, data = url }: JsonObject): JsonObject {
  if (type === "file") return { type, mediaType, data };
  if ((type === "text" || type === "reasoning") && typeof reasoning === "string") return { type, text: reasoning };
  throw onlyResembles("the AI SDK's UI messages", `a part of type ${quoted(asText(type) ?? "")} is not one of theirs`);
}

function toolUseOf(part: JsonObject): { call: JsonObject; result?: JsonObject } | undefined {
  const type = asText(part.type) ?? "";
  if (type !== "dynamic-tool" && !type.startsWith("tool-")) return undefined;
  // Version 4 keeps the same facts one level down, under other names.
  const facts = type === "tool-invocation" && part.toolInvocation ? asObject(part.toolInvocation) : part;
  const { toolCallId, toolName = type.slice("tool-".length), args, input = args ?? facts.rawInput } = facts;
  const output = outputOf(facts);
  return {
    call: { type: "tool-call", toolCallId, toolName, input },
    result: output && { type: "tool-result", toolCallId, toolName, output },
  };
}

function outputOf({ state, result, output = result ?? null, errorText, approval }: JsonObject): JsonObject | undefined {
  if (state === "output-error") return { type: "error-text", value: errorText };
  if (state === "output-denied")
    return { type: "error-text", value: asObject(approval).reason ?? "Tool call execution denied." };
  if (state !== "output-available" && state !== "result") return undefined;
  return { type: typeof output === "string" ? "text" : "json", value: output };
}
