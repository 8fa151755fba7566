// A LangChain JS agent on a scripted model. exports.test.ts runs it beside an exported policy.
import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { AIMessage, createAgent, tool } from "langchain";

const ROLES = { human: "user", ai: "assistant" };

export async function run({ contextPolicy }, script, resultFor) {
  const requests = [];
  const model = scripted((messages) => {
    const calls = script[requests.push(messages.map(asChat)) - 1];
    if (!calls) return new AIMessage("Done.");
    // As Anthropic's adapter gives a response: each call is in the content too.
    const content = calls.map(({ id, name, args }) => ({ type: "tool_use", id, name, input: args }));
    return new AIMessage({ content, tool_calls: calls });
  });
  const schema = { type: "object", properties: { page: { type: "string" } } };
  const tools = ["read", "plan"].map((name) => tool(({ page }) => resultFor(page), { name, schema }));
  const middleware = contextPolicy(scripted(() => new AIMessage("It read some pages.")));
  await createAgent({ model, tools, middleware }).invoke(
    { messages: [{ role: "user", content: "Go." }] },
    { recursionLimit: 200 },
  );
  return requests;
}

function scripted(answer) {
  class Scripted extends BaseChatModel {
    _llmType() {
      return "scripted";
    }
    bindTools() {
      return this;
    }
    async _generate(messages) {
      return { generations: [{ text: "", message: answer(messages) }] };
    }
  }
  return new Scripted({});
}

/** As that adapter sends it: from the blocks, which must agree with `tool_calls`. */
function asChat({ type, content, tool_call_id, tool_calls: calls }) {
  const argumentsOf = (call, at) =>
    [...new Set([call.args, content[at].input].map((args) => JSON.stringify(args)))].join(" or ");
  const tool_calls = calls?.map((call, at) => ({ id: call.id, function: { arguments: argumentsOf(call, at) } }));
  return { role: ROLES[type] ?? type, content, tool_call_id, tool_calls };
}
