import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { isObject } from "../../../shared/src/objects";
import { launch } from "./launch";

const PROMPT_KEYS = ["system", "systemInstruction", "instructions", "tools", "messages", "input", "contents"];
const PROTOCOL_KEYS = ["type", "role", "id", "cache_control"];

export interface Options {
  model?: string;
  args?: string[];
  home?: string;
}

/** All that the model would read in a runtime's first real request. */
export async function firstRequest(id: string, project: string, options: Options = {}): Promise<string> {
  return promptOf(await firstBody(id, project, options));
}

/** The request is never answered. */
export async function firstBody(id: string, project: string, options: Options = {}): Promise<Record<string, unknown>> {
  const server = createServer((request, response) => {
    void text(request).then((body) => {
      const sent = (body.startsWith("{") ? JSON.parse(body) : {}) as Record<string, unknown>;
      // A call for a title or a count of tokens is not the conversation's.
      const offersTools = [sent.tools, sent.input].some((list) => Array.isArray(list) && list.length > 0);
      if (offersTools && !request.url!.includes("count")) server.emit("conversation", sent);
      else
        response.writeHead(400, { "content-type": "application/json" }).end('{ "error": { "message": "unscripted" } }');
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const running = launch(id, { url, project, model: options.model, prompt: "hi" }, options.args, options);
  try {
    const first = await Promise.race([once(server, "conversation"), running.ended]);
    if (typeof first === "string") throw new Error(`${id} sent no request:\n${first}`);
    return first[0] as Record<string, unknown>;
  } finally {
    await running.stop();
    server.close().closeAllConnections();
  }
}

export function promptOf(request: Record<string, unknown>): string {
  return PROMPT_KEYS.flatMap((key) => wordsIn(key, request[key])).join("\n");
}

function wordsIn(key: string, value: unknown): string[] {
  if (PROTOCOL_KEYS.includes(key) || value === undefined) return [];
  if (key === "tools") return [JSON.stringify(value)];
  if (typeof value === "string") return [value];
  return isObject(value) || Array.isArray(value)
    ? Object.entries(value).flatMap(([name, inner]) => wordsIn(name, inner))
    : [];
}
