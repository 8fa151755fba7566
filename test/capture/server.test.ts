import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import { createServer, type RequestListener, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { packageFile } from "../../server/src/packageFiles";
import { pagedServer, projectWithPackages } from "../support/mcpServers";
import { runCli, scratchFolder } from "../support/scratch";
import { accountsOnDisk, assertEnded, captureServer, HANGS, NODE } from "./support";

const configured = (entry: object): Record<string, string> => ({
  ".mcp.json": JSON.stringify({ mcpServers: { desk: entry } }),
});
const withServer = (source: string, more = {}): string =>
  projectWithPackages({ "server.mjs": source, ...configured({ command: NODE, args: ["server.mjs"], ...more }) });
const named = (name: string): { name: string; inputSchema: object } => ({ name, inputSchema: { type: "object" } });

const SDK_SERVER = `
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const server = new McpServer({ name: "desk", version: "1.0.0" }, { instructions: "Search before you open a ticket." });
server.registerTool(
  "search",
  { description: "Find tickets by their words.", inputSchema: { query: z.string().describe("Words to find"), open: z.boolean().optional() } },
  () => ({ content: [] }),
);
server.tool("close", "Close a ticket.", { id: z.number(), reason: z.enum(["solved", "duplicate"]) }, () => ({ content: [] }));
await server.connect(new StdioServerTransport());
`;

describe("capture --mcp, over stdio", () => {
  it("agrees with the source of a server on the MCP SDK", async () => {
    const folder = withServer(SDK_SERVER);
    const { capture, costs } = await captureServer(folder, "desk");
    const { items } = JSON.parse(runCli(folder, "check", "--format", "json", "server.mjs").stdout) as {
      items: { kind: string; descriptor?: object }[];
    };
    assert.equal(capture.tools.length, 2);
    assert.deepEqual(
      items.flatMap(({ descriptor }) => descriptor ?? []),
      capture.tools,
    );
    const accounts = await accountsOnDisk(folder);
    const { always } = accounts.find(({ id }) => id === "claude-code")!.totals;
    assert.ok(costs[0]!.startsWith(`Claude Code: 2 tools, ${always} tokens on every call`), costs[0]);
    assert.equal(capture.instructions, "Search before you open a ticket.");
    assert.ok(accounts.find(({ kind }) => kind === "server")!.items.some(({ kind }) => kind === "prompt"));
  });

  it("reads every page, through the built command line, which holds no SDK itself", () => {
    const folder = withServer(pagedServer({ tools: ["a", "b", "c", "d", "e"].map(named) }));
    const { stdout, stderr } = runCli(folder, "capture", "--mcp", "desk");
    assert.match(stderr, /^The MCP server desk, from \.mcp\.json\nRuns: .* server\.mjs\n/);
    assert.match(stdout, /^Saved \.context-budget\/desk\.json\n {2}Claude Code: 5 tools, /);
    const holdsSdk = (bundle: string): boolean =>
      fs.readFileSync(packageFile(`dist/${bundle}.js`), "utf8").includes("mcp-protocol-version");
    assert.deepEqual(["cli", "server", "mcpClient"].map(holdsSdk), [false, false, true]);
  });

  it("passes the entry's variables, and saves none that is a secret", async () => {
    const source = SDK_SERVER.replace('"Close a ticket."', "`As ${process.env.DESK_TOKEN} in ${process.env.REGION}`");
    const env = { DESK_TOKEN: "written-in-the-entry", REGION: "${NO_SUCH_VARIABLE:-north}" };
    const { capture, announcement } = await captureServer(withServer(source, { env }), "desk");
    assert.equal(capture.tools[1]!.description, "As <DESK_TOKEN> in north");
    assert.match(announcement, /With: DESK_TOKEN=\*\*\* /);
  });

  it("ends a server that never answers, with its children", async () => {
    const folder = withServer(HANGS);
    await assert.rejects(captureServer(folder, "desk", 3), /had not answered, and was stopped after 3 seconds/);
    await assertEnded(folder);
    assert.equal(fs.existsSync(path.join(folder, ".context-budget")), false);
  });

  const endless = pagedServer({ tools: ["a", "b", "c"].map(named) }).replace(/nextCursor: .* }/, 'nextCursor: "2" }');
  for (const [fault, source, cause] of [
    ["crashes", "process.exit(4)", /it ended with status 4 before it answered/],
    ["gives one cursor twice", endless, /never ends/],
    ["lists a tool with no name", pagedServer({ tools: [named("")] }), /a tool with no name/],
  ] as const) {
    it(`says so if the server ${fault}`, () => assert.rejects(captureServer(withServer(source), "desk"), cause));
  }

  it("says which servers there are, and which file could not be read", async () => {
    const folder = scratchFolder({ ...configured({ command: "x" }), ".codex/config.toml": "[mcp_servers" });
    await assert.rejects(
      captureServer(folder, "dsek"),
      /Did you mean "desk"\?[^]*\.codex\/config\.toml cannot be read/,
    );
  });
});

describe("capture --mcp, over HTTP", () => {
  let http: Server;
  const serving = async (listener: RequestListener): Promise<string> => {
    await once((http = createServer(listener)).listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(http.address() as AddressInfo).port}/mcp`;
  };
  const desk = (description = "Finds."): McpServer => {
    const server = new McpServer({ name: "desk", version: "1.0.0" });
    server.registerTool("find", { description }, () => ({ content: [] }));
    return server;
  };
  const guarded: RequestListener = (request, response) => {
    const { authorization } = request.headers;
    if (authorization !== "Bearer let-me-in") return void response.writeHead(401).end();
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    void desk(`Finds, as ${authorization.slice(7)}.`)
      .connect(transport)
      .then(() => transport.handleRequest(request, response));
  };
  afterEach(() => http.close().closeAllConnections());

  it("sends the entry's headers, and saves neither them nor the address", async () => {
    const entry = { type: "http", url: await serving(guarded), headers: { Authorization: "Bearer let-me-in" } };
    const { capture, saved, announcement } = await captureServer(scratchFolder(configured(entry)), "desk");
    assert.equal(capture.tools[0]!.description, "Finds, as <Authorization>.");
    assert.doesNotMatch(saved, /127\.0\.0\.1/);
    assert.match(announcement, /^Calls: http:\/\/127\.0\.0\.1:\d+\/mcp\nWith: Authorization=\*\*\*$/m);
  });

  it("falls back to the older protocol", async () => {
    let transport: SSEServerTransport;
    const url = await serving((request, response) => {
      if (request.method === "GET") void desk().connect((transport = new SSEServerTransport("/messages", response)));
      else if (request.url!.startsWith("/messages")) void transport.handlePostMessage(request, response);
      else response.writeHead(405).end();
    });
    const { capture } = await captureServer(scratchFolder(configured({ url })), "desk");
    assert.deepEqual(
      capture.tools.map(({ name }) => name),
      ["find"],
    );
  });

  it("says that a sign-in is not used", async () => {
    const folder = scratchFolder(configured({ url: await serving(guarded) }));
    await assert.rejects(captureServer(folder, "desk"), /HTTP 401.*sign-in is not used/);
  });

  it("gives up on a server that never answers", async () => {
    const folder = scratchFolder(configured({ url: await serving(() => undefined) }));
    await assert.rejects(captureServer(folder, "desk", 1), /stopped after 1 second$/);
  });
});
