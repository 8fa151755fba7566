// An AI SDK agent on a scripted model. exports.test.ts runs it beside an exported policy.
import { generateText, jsonSchema, stepCountIs, tool } from "ai";
import { MockLanguageModelV3 } from "ai/test";

export async function run({ prepareStep }, script, resultFor) {
  const requests = [];
  const model = new MockLanguageModelV3({
    async doGenerate({ prompt }) {
      const calls = script[requests.push(prompt.flatMap(asChat)) - 1];
      const content = calls?.map(({ id, name, args }) => ({
        type: "tool-call",
        toolCallId: id,
        toolName: name,
        input: JSON.stringify(args),
      }));
      return {
        content: content ?? [{ type: "text", text: "Done." }],
        finishReason: { unified: calls ? "tool-calls" : "stop" },
        usage: { inputTokens: {}, outputTokens: {} },
        warnings: [],
      };
    },
  });
  const paging = tool({ inputSchema: jsonSchema({ type: "object" }), execute: ({ page }) => resultFor(page) });
  await generateText({
    model,
    tools: { read: paging, plan: paging },
    prompt: "Go.",
    stopWhen: stepCountIs(50),
    prepareStep,
  });
  return requests;
}

function asChat({ role, content }) {
  if (role === "tool")
    return content.map(({ toolCallId, output }) => ({ role, tool_call_id: toolCallId, content: output.value }));
  if (role === "user") return { role, content: content[0].text };
  return {
    role,
    tool_calls: content.map(({ toolCallId, input }) => ({
      id: toolCallId,
      function: { arguments: JSON.stringify(input) },
    })),
  };
}
