// The only module that uses the MCP SDK. It is bundled apart, so that nothing else waits for the SDK to load.
import type { Readable, Writable } from "node:stream";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { StreamableHTTPClientTransport, StreamableHTTPError } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { PaginatedResultSchema } from "@modelcontextprotocol/sdk/types.js";
import { version } from "../../../package.json";
import { isObject } from "../../../shared/src/objects";
import type { ServerOffer, ServerTool } from "../documents/captureFile";

/** The caller's signal is the only limit. */
const NO_TIMEOUT = 2 ** 31 - 1;

/** The SDK's own client transport starts the program itself, and would leave its children running. This one takes any two streams. */
export function offerOverStdio(fromServer: Readable, toServer: Writable, signal: AbortSignal): Promise<ServerOffer> {
  return offerOver(new StdioServerTransport(fromServer, toServer), signal);
}

export async function offerOverHttp(
  { url, headers, isSse }: { url: URL; headers: Record<string, string>; isSse?: boolean },
  signal: AbortSignal,
): Promise<ServerOffer> {
  const overSse = (): Promise<ServerOffer> =>
    offerOver(new SSEClientTransport(url, { requestInit: { headers } }), signal);
  if (isSse) return overSse();
  try {
    return await offerOver(new StreamableHTTPClientTransport(url, { requestInit: { headers } }), signal);
  } catch (error) {
    // That is how a server of the older protocol answers.
    if (!(error instanceof StreamableHTTPError) || (error.code !== 404 && error.code !== 405)) throw error;
    return overSse().catch(() => Promise.reject(error));
  }
}

async function offerOver(transport: Transport, signal: AbortSignal): Promise<ServerOffer> {
  const client = new Client({ name: "context-budget", version });
  const close = (): void => void transport.close();
  signal.throwIfAborted();
  signal.addEventListener("abort", close);
  try {
    await client.connect(transport, { timeout: NO_TIMEOUT });
    const capabilities = client.getServerCapabilities();
    const pages = capabilities?.tools ? await everyPage(client) : [];
    return {
      instructions: client.getInstructions() || undefined,
      resources: capabilities?.resources && true,
      first_page: pages.length > 1 ? pages[0]!.length : undefined,
      tools: pages.flat(),
    };
  } finally {
    signal.removeEventListener("abort", close);
    await client.close();
  }
}

/** `Client.listTools` would reorder each schema's keys, and fail on an output schema that it cannot compile. */
async function everyPage(client: Client): Promise<ServerTool[][]> {
  const [pages, seen] = [[] as ServerTool[][], new Set<string>()];
  for (let cursor: string | undefined; ;) {
    const params = cursor === undefined ? {} : { cursor };
    const page = await client.request({ method: "tools/list", params }, PaginatedResultSchema, { timeout: NO_TIMEOUT });
    if (!Array.isArray(page.tools)) throw new Error("its answer to tools/list has no list of tools");
    pages.push(page.tools.map(toolOf));
    cursor = page.nextCursor;
    if (!cursor) return pages;
    if (seen.size === seen.add(cursor).size) throw new Error("its list of tools never ends: it gave one cursor twice");
  }
}

function toolOf(listed: unknown): ServerTool {
  const { name, description, inputSchema, _meta } = isObject(listed) ? listed : ({} as Record<string, unknown>);
  if (typeof name !== "string" || !name) throw new Error("it lists a tool with no name");
  if (!isObject(inputSchema)) throw new Error(`its tool ${name} has no inputSchema`);
  // A runtime may take a flag here as a wish to be loaded at once.
  const flags = Object.keys(isObject(_meta) ? _meta : {}).filter(
    (key) => (_meta as Record<string, unknown>)[key] === true,
  );
  return {
    name,
    ...(typeof description === "string" && { description }),
    parameters: inputSchema,
    ...(flags.length > 0 && { meta: Object.fromEntries(flags.map((key) => [key, true])) }),
  };
}
