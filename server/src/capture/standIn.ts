import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { isObject } from "../../../shared/src/objects";
import { anthropic } from "./apis/anthropic";
import type { Json, ModelApi } from "./apis/api";
import { openaiChat } from "./apis/openaiChat";
import { openaiResponses } from "./apis/openaiResponses";
import { replyTo } from "./reply";

export const MODEL_APIS: readonly ModelApi[] = [openaiChat, openaiResponses, anthropic];

const KEY = "context-budget-stand-in";
const COUNTS_TOKENS = /\/(?:messages\/count_tokens|responses\/input_tokens)$/;
/** A framework would post the prompt to its maker's service, and the OpenAI Agents SDK does so unasked. */
const NO_TRACING = {
  OPENAI_AGENTS_DISABLE_TRACING: "1",
  OTEL_SDK_DISABLED: "true",
  LANGSMITH_TRACING: "false",
  LANGSMITH_TRACING_V2: "false",
  LANGCHAIN_TRACING_V2: "false",
};

/** Those of our variables that say where the model is. */
export const ADDRESS_VARIABLE =
  /^(?:(?:OPENAI|ANTHROPIC\w*|GOOGLE_GEMINI)_(?:BASE_URL|API_BASE|API_URL)|AZURE_OPENAI_ENDPOINT|AWS_ENDPOINT_URL_BEDROCK_RUNTIME)$/;

export interface ModelRequest {
  api: ModelApi;
  body: Json;
  headers: IncomingMessage["headers"];
}

/** A model on loopback that forwards nothing, and gives every request a final answer. */
export interface StandIn {
  /** The variables that send a client to it. */
  env: NodeJS.ProcessEnv;
  /** What it was asked and could not answer, as "POST /v1/embeddings". */
  refused: Set<string>;
  close(): void;
}

export async function startStandIn(onRequest: (request: ModelRequest) => void): Promise<StandIn> {
  const refused = new Set<string>();
  const server = createServer((request, response) => {
    const path = request.url!.split("?", 1)[0]!;
    const refuse = (status: number, cause = ""): void => {
      refused.add(`${request.method} ${path}${cause}`);
      const message = `Context Budget's stand-in for the model does not answer ${request.method} ${path}${cause}`;
      sendJson(response, { type: "error", error: { type: "invalid_request_error", message } }, status);
    };
    const api = request.method === "POST" && MODEL_APIS.find(({ route }) => route.test(path));
    if (COUNTS_TOKENS.test(path)) return void request.resume().on("end", () => sendJson(response, { input_tokens: 1 }));
    if (!api) return void request.resume().on("end", () => refuse(404));
    void json(request)
      .catch(() => undefined)
      .then((body) => {
        if (!isObject(body)) return refuse(400, " with a body that is not a JSON object");
        onRequest({ api, body, headers: request.headers });
        answer(api, body, response);
      })
      .catch(() => refuse(400, " with a body that is nested too deeply"));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { env: variablesFor(url), refused, close: () => server.close().closeAllConnections() };
}

/** Each library has a name of its own for the address. */
function variablesFor(url: string): NodeJS.ProcessEnv {
  const direct = [process.env.NO_PROXY ?? process.env.no_proxy, "127.0.0.1"].filter(Boolean).join();
  return {
    OPENAI_BASE_URL: `${url}/v1`,
    OPENAI_API_BASE: `${url}/v1`,
    OPENAI_API_KEY: KEY,
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_URL: url,
    ANTHROPIC_API_BASE: url,
    ANTHROPIC_API_KEY: KEY,
    ANTHROPIC_AUTH_TOKEN: undefined,
    NO_PROXY: direct,
    no_proxy: direct,
    AZURE_OPENAI_ENDPOINT: url,
    AZURE_OPENAI_API_KEY: KEY,
    // It cannot answer these, but a call that is refused costs nothing.
    GOOGLE_GEMINI_BASE_URL: url,
    AWS_ENDPOINT_URL_BEDROCK_RUNTIME: url,
    ANTHROPIC_BEDROCK_BASE_URL: url,
    ANTHROPIC_VERTEX_BASE_URL: url,
    ...NO_TRACING,
  };
}

function answer(api: ModelApi, body: Json, response: ServerResponse): void {
  const reply = replyTo(api, body);
  if (body.stream !== true) return sendJson(response, api.answer(body, reply));
  const events = api.stream(body, reply).map((event) => {
    if (typeof event === "string") return `data: ${event}\n\n`;
    return `${typeof event.type === "string" ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
  });
  response.writeHead(200, { "content-type": "text/event-stream" }).end(events.join(""));
}

function sendJson(response: ServerResponse, value: Json, status = 200): void {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(value));
}
