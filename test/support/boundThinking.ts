import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

interface Block {
  type: string;
  signature?: string;
}

interface Body {
  model: string;
  messages: { role: string; content: string | Block[] }[];
  tools?: unknown[];
  thinking?: { block_binding?: { prefix_mismatch_behavior: string } };
}

export interface BindingModel {
  url: string;
  /** For each request of the agent, how many thinking blocks the model read. */
  thoughts: number[];
  close(): void;
}

/** Anthropic's Messages on loopback, with its rule: a thinking block holds only after the very messages that it followed. */
export async function bindingModel(steps: number): Promise<BindingModel> {
  const thoughts: number[] = [];
  const answer = ({ model, messages, tools, thinking }: Body, betas: string): [number, object] => {
    const mayDrop =
      thinking?.block_binding?.prefix_mismatch_behavior === "drop_block" && /thinking-binding/.test(betas);
    const read = createHash("sha256");
    let held = 0;
    for (const { role, content } of messages) {
      for (const block of typeof content === "string" ? [{ type: "text", text: content }] : content) {
        const isOutdated = block.type === "thinking" && (block as Block).signature !== read.copy().digest("hex");
        if (isOutdated && !mayDrop)
          return [
            400,
            { type: "error", error: { type: "invalid_request_error", message: "Bound to another conversation" } },
          ];
        if (isOutdated) continue;
        held += Number(block.type === "thinking");
        read.update(JSON.stringify([role, block]));
      }
    }
    const page = tools?.length ? thoughts.push(held) : Infinity;
    const thought = { type: "thinking", thinking: "Next.", signature: read.digest("hex") };
    const call = { type: "tool_use", id: `c${page}`, name: "read", input: { page } };
    const [content, stop_reason] =
      page < steps ? [[thought, call], "tool_use"] : [[{ type: "text", text: "Done." }], "end_turn"];
    const usage = { input_tokens: 1, output_tokens: 1 };
    return [200, { id: `m${page}`, type: "message", role: "assistant", model, content, stop_reason, usage }];
  };
  const server = createServer((request, response) => {
    void json(request).then((body) => {
      const [status, value] = answer(body as Body, String(request.headers["anthropic-beta"]));
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(value));
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url, thoughts, close: () => server.close().closeAllConnections() };
}
