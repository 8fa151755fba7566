// Agents of both libraries on their real Anthropic clients. boundThinking.test.ts runs them beside an exported policy.
import { createAnthropic } from "@ai-sdk/anthropic";
import { ChatAnthropic } from "@langchain/anthropic";
import * as ai from "ai";
import { createAgent, tool } from "langchain";

const schema = { type: "object", properties: { page: { type: "number" } } };
const read = ({ page }) => `page ${page}`.padEnd(4000, " word");

export async function langchain({ contextPolicy }, url, name) {
  const model = new ChatAnthropic({ model: name, anthropicApiUrl: url, apiKey: "none", maxRetries: 0 });
  const agent = createAgent({ model, tools: [tool(read, { name: "read", schema })], middleware: contextPolicy(model) });
  await agent.invoke({ messages: [{ role: "user", content: "Go." }] }, { recursionLimit: 200 });
}

export async function aiSdk({ prepareStep }, url, name) {
  await ai.generateText({
    model: createAnthropic({ baseURL: `${url}/v1`, apiKey: "none" })(name),
    providerOptions: { anthropic: { thinking: { type: "adaptive" } } },
    tools: { read: ai.tool({ inputSchema: ai.jsonSchema(schema), execute: read }) },
    ...{ prompt: "Go.", stopWhen: ai.stepCountIs(50), maxRetries: 0, maxOutputTokens: 100, prepareStep },
  });
}
