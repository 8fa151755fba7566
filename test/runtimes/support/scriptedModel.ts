// A model on loopback that answers from a script, in Anthropic's, OpenAI's and Google's streaming protocols, and keeps the bill.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

type Json = Record<string, unknown>;

/** A text input is a custom tool's, such as the JavaScript that Codex runs. */
export type Reply = string | { tool: string; input: Json | string }[];

export interface Exchange {
  request: Json;
  usage: { input: number; cacheRead: number; output: number };
}

export interface ScriptedModel {
  url: string;
  exchanges: Exchange[];
  close(): void;
}

/** `count` gives the size of a request's prompt. `bill` may give all its figures, once the reply is known. */
export async function startScriptedModel(
  script: (request: Json) => Reply,
  count: (request: Json) => number,
  bill?: (request: Json, reply: Reply) => Exchange["usage"],
): Promise<ScriptedModel> {
  const exchanges: Exchange[] = [];
  const server = createServer((incoming, response) => {
    void incoming.toArray().then((chunks: Buffer[]) => {
      const stream = PROTOCOLS.find(([path]) => path.test(incoming.url!))?.[1];
      if (!stream || incoming.method !== "POST") return response.writeHead(404).end("{}");
      const request = JSON.parse(Buffer.concat(chunks).toString()) as Json;
      const input = count(request);
      const number = exchanges.length + 1;
      // No two calls report the same figures, so that a call counted twice or in another's place shows.
      const usual = { input, cacheRead: Math.floor(input / 2), output: 20 + number };
      const reply = script(request);
      const exchange = { request, usage: bill?.(request, reply) ?? usual };
      exchanges.push(exchange);
      const events = stream(reply, exchange, number);
      response.writeHead(200, { "content-type": "text/event-stream", "request-id": `req_${number}` });
      return response.end(
        events
          .map((event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`)
          .join(""),
      );
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url, exchanges, close: () => server.close().closeAllConnections() };
}

type Event = Json & { type?: string };

const PROTOCOLS = [
  [/\/messages(?:\?|$)/, messageEvents],
  [/\/responses$/, responseEvents],
  [/:streamGenerateContent/, contentEvents],
] as const;

function messageEvents(reply: Reply, { request, usage }: Exchange, number: number): Event[] {
  const blocks =
    typeof reply === "string"
      ? [
          [
            { type: "text", text: "" },
            { type: "text_delta", text: reply },
          ],
        ]
      : reply.map(({ tool, input }, index) => [
          { type: "tool_use", id: `toolu_${number}_${index}`, name: tool, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(input) },
        ]);
  const prompt = {
    input_tokens: 3,
    cache_read_input_tokens: usage.cacheRead,
    cache_creation_input_tokens: usage.input - usage.cacheRead - 3,
  };
  const message = { id: `msg_${number}`, type: "message", role: "assistant", model: request.model, content: [] };
  const delta = { stop_reason: typeof reply === "string" ? "end_turn" : "tool_use" };
  return [
    { type: "message_start", message: { ...message, usage: { ...prompt, output_tokens: 1 } } },
    ...blocks.flatMap(([start, piece], index) => [
      { type: "content_block_start", index, content_block: start },
      { type: "content_block_delta", index, delta: piece },
      { type: "content_block_stop", index },
    ]),
    { type: "message_delta", delta, usage: { output_tokens: usage.output } },
    { type: "message_stop" },
  ];
}

function responseEvents(reply: Reply, { usage }: Exchange, number: number): Event[] {
  const items =
    typeof reply === "string"
      ? [{ type: "message", role: "assistant", id: `msg_${number}`, content: [{ type: "output_text", text: reply }] }]
      : reply.map(({ tool, input }, index) => ({
          call_id: `call_${number}_${index}`,
          name: tool,
          ...(typeof input === "string"
            ? { type: "custom_tool_call", input }
            : { type: "function_call", arguments: JSON.stringify(input) }),
        }));
  const figures = {
    input_tokens: usage.input,
    input_tokens_details: { cached_tokens: usage.cacheRead },
    output_tokens: usage.output,
    output_tokens_details: { reasoning_tokens: 0 },
    total_tokens: usage.input + usage.output,
  };
  return [
    { type: "response.created", response: { id: `resp_${number}` } },
    ...items.map((item) => ({ type: "response.output_item.done", item })),
    { type: "response.completed", response: { id: `resp_${number}`, usage: figures } },
  ];
}

function contentEvents(reply: Reply, { usage }: Exchange): Event[] {
  const parts =
    typeof reply === "string"
      ? [{ text: reply }]
      : reply.map(({ tool, input }) => ({ functionCall: { name: tool, args: input } }));
  const usageMetadata = {
    promptTokenCount: usage.input,
    cachedContentTokenCount: usage.cacheRead,
    candidatesTokenCount: usage.output,
  };
  return [{ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }], usageMetadata }];
}
