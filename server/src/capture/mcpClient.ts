// The only module that uses the MCP SDK. It is bundled apart, so that nothing else waits for the SDK to load.
import type { Readable, Writable } from "node:stream";
import { Client, ProtocolError, ReadBuffer, SdkHttpError, serializeMessage } from "@modelcontextprotocol/client";
import { SSEClientTransport, StreamableHTTPClientTransport, type Transport } from "@modelcontextprotocol/client";
import * as z from "zod";
import { isFirstSight } from "../../../shared/src/collections";
import { version } from "../../../package.json";
import { asObject, isObject } from "../../../shared/src/objects";
import { settingAt } from "../../../shared/src/settingsTree";
import type { ServerOffer, ServerTool } from "../documents/captureFile";

/** The caller's signal is the only limit. */
const NO_TIMEOUT = 2 ** 31 - 1;

const PAGE = z.looseObject({ nextCursor: z.string().nullish() });
/** How a server answers a request in a protocol that it does not speak. */
const WRONG_PROTOCOL = [400, 404, 405];

export interface Answer extends ServerOffer {
  /** The names of the tools that no model is sent. */
  forApps: string[];
}

/** A transport, and whether to speak the protocol of 2026 over it. Most servers and runtimes speak the earlier one. */
type Way = [open: () => Transport, mode: "legacy" | "auto"];

export function offerOverStdio(fromServer: Readable, toServer: Writable, signal: AbortSignal): Promise<Answer> {
  const open = (): Transport => streamTransport(fromServer, toServer);
  return offerOver(
    [
      [open, "legacy"],
      [open, "auto"],
    ],
    signal,
  );
}

export function offerOverHttp(
  { url, headers, isSse }: { url: URL; headers: Record<string, string>; isSse?: boolean },
  signal: AbortSignal,
): Promise<Answer> {
  const http = (): Transport => new StreamableHTTPClientTransport(url, { requestInit: { headers } });
  const sse: Way = [() => new SSEClientTransport(url, { requestInit: { headers } }), "legacy"];
  return offerOver(isSse ? [sse] : [[http, "legacy"], [http, "auto"], sse], signal);
}

/** The SDK's own starts the program itself, and would leave its children running. */
function streamTransport(fromServer: Readable, toServer: Writable): Transport {
  const buffer = new ReadBuffer();
  const read = (chunk: Buffer): void => {
    try {
      buffer.append(chunk);
      for (let message; (message = buffer.readMessage());) transport.onmessage?.(message);
    } catch {
      // A line that is no message, such as a log's. The next ones may be.
      setImmediate(read, Buffer.alloc(0));
    }
  };
  const transport: Transport = {
    start: () => Promise.resolve(void fromServer.on("data", read)),
    send: (message) => Promise.resolve(void toServer.write(serializeMessage(message))),
    close: () => Promise.resolve(void (fromServer.off("data", read), transport.onclose?.())),
  };
  return transport;
}

/** Tries each way in turn while the server refuses the protocol. The first refusal is the one to report. */
async function offerOver([[open, mode], ...others]: [Way, ...Way[]], signal: AbortSignal): Promise<Answer> {
  const [client, transport] = [
    new Client({ name: "context-budget", version }, { versionNegotiation: { mode } }),
    open(),
  ];
  const close = (): void => void transport.close();
  signal.throwIfAborted();
  signal.addEventListener("abort", close);
  try {
    try {
      await client.connect(transport, { timeout: NO_TIMEOUT });
    } catch (error) {
      const isRefusal =
        error instanceof SdkHttpError ? WRONG_PROTOCOL.includes(error.status) : error instanceof ProtocolError;
      if (!isRefusal || !others[0]) throw error;
      await transport.close();
      return await offerOver([others[0], ...others.slice(1)], signal).catch((later: unknown) => {
        throw later instanceof BadList ? later : error;
      });
    }
    const capabilities = client.getServerCapabilities();
    const listed = capabilities?.tools ? await everyPage(client) : [];
    const pages = listed.map((page) => page.filter(isForModels).map(toolOf));
    return {
      instructions: client.getInstructions() || undefined,
      resources: capabilities?.resources && true,
      first_page: pages.length > 1 ? pages[0]!.length : undefined,
      tools: pages.flat(),
      forApps: listed.flat().flatMap((tool) => (isForModels(tool) ? [] : toolOf(tool).name)),
    };
  } finally {
    signal.removeEventListener("abort", close);
    await client.close();
  }
}

class BadList extends Error {}

/** `Client.listTools` would reorder each schema's keys, and fail on an output schema that it cannot compile. */
async function everyPage(client: Client): Promise<unknown[][]> {
  const [pages, seen] = [[] as unknown[][], new Set<string>()];
  for (let cursor: string | undefined; ;) {
    const params = cursor === undefined ? {} : { cursor };
    const asked = client.request({ method: "tools/list", params }, PAGE, { timeout: NO_TIMEOUT });
    // An empty cursor is a cursor, but some servers mean the end by it, and refuse it.
    const page = await asked.catch((error: unknown) => {
      if (cursor !== "" || !(error instanceof ProtocolError)) throw error;
    });
    if (!page) return pages;
    const { tools, nextCursor } = page;
    if (!Array.isArray(tools)) throw new BadList("its answer to tools/list has no list of tools");
    // Some servers ignore the cursor, or start again after the last page.
    if (tools.length > 0 && pages.some((earlier) => JSON.stringify(earlier) === JSON.stringify(tools))) return pages;
    pages.push(tools);
    if (nextCursor == null || !isFirstSight(seen, (cursor = nextCursor))) return pages;
  }
}

/** An MCP App's tool may be for its page alone. */
function isForModels(tool: unknown): boolean {
  const visibility = settingAt({ tool }, ["tool", "_meta", "ui", "visibility"]);
  return !Array.isArray(visibility) || visibility.includes("model");
}

function toolOf(listed: unknown): ServerTool {
  const { name, description, inputSchema, _meta } = asObject(listed);
  if (typeof name !== "string" || !name) throw new BadList("it lists a tool with no name");
  if (!isObject(inputSchema)) throw new BadList(`its tool ${name} has no inputSchema`);
  // A runtime may take a flag here as a wish to be loaded at once.
  const flags = Object.entries(asObject(_meta)).flatMap(([key, value]) => (value === true ? key : []));
  return {
    name,
    ...(typeof description === "string" && { description }),
    parameters: inputSchema,
    ...(flags.length > 0 && { meta: Object.fromEntries(flags.map((key) => [key, true])) }),
  };
}
