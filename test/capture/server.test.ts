import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import { createServer, type RequestListener, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { text } from "node:stream/consumers";
import * as modern from "@modelcontextprotocol/server";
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

  it("speaks to a server that has only the protocol of 2026", async () => {
    const source = `import { McpServer } from "@modelcontextprotocol/server";
      import { serveStdio } from "@modelcontextprotocol/server/stdio";
      serveStdio(() => {
        const server = new McpServer({ name: "desk", version: "1" }, { instructions: "Search first." });
        server.registerTool("find", { description: "Finds." }, () => ({ content: [] }));
        return server;
      }, { legacy: "reject" });`;
    const { capture } = await captureServer(withServer(source), "desk");
    assert.deepEqual([capture.instructions, capture.tools.map(({ name }) => name)], ["Search first.", ["find"]]);
  });

  const abc = pagedServer({ tools: ["a", "b", "c"].map(named) });
  for (const [meaning, source] of [
    [
      "the next page",
      abc.replace("Number(params?.cursor ?? 0)", 'params?.cursor === "" ? 2 : 0').replace("String(end)", '""'),
    ],
    ["the end", abc.replace(": undefined }", ': "" }')],
    [
      "the end, among lines of a log",
      `console.log('Starting.\\n{"level":1}');${abc.replace(": undefined }", ': "" }')}`,
    ],
  ] as const) {
    it(`lists each tool once where an empty cursor means ${meaning}`, async () => {
      const { capture } = await captureServer(withServer(source), "desk");
      assert.equal(capture.tools.map(({ name }) => name).join(), "a,b,c");
    });
  }

  it("leaves out a tool that only an app may call, and says so", async () => {
    const seenBy = (...visibility: string[]): ReturnType<typeof named> & { _meta: object } => ({
      ...named(visibility.join("_")),
      _meta: { ui: { visibility } },
    });
    const tools = [seenBy("app"), seenBy("model", "app"), named("plain")];
    const { capture, remarks } = await captureServer(withServer(pagedServer({ tools })), "desk");
    assert.deepEqual([capture.tools.map(({ name }) => name), capture.first_page], [["model_app", "plain"], 1]);
    assert.match(remarks, /only an app may call them: app\./);
  });

  const start = { command: NODE, args: ["server.mjs"] };
  const FILLED: [runtime: string, file: string, settings: object, said: string, note: RegExp][] = [
    [
      "VS Code",
      ".vscode/mcp.json",
      { servers: { desk: { ...start, envFile: "${workspaceFolder}/desk.cfg" } } },
      "west",
      /values from: .*desk\.cfg/,
    ],
    [
      "Claude Code",
      ".mcp.json",
      { mcpServers: { desk: { ...start, envFile: "desk.cfg" } } },
      "undefined",
      /envFile is not read/,
    ],
    [
      "opencode",
      "opencode.json",
      { mcp: { desk: { command: [NODE, "server.mjs"], environment: { SIDE: "{file:side}" } } } },
      "east",
      /values from: .*side/,
    ],
    [
      "Gemini CLI",
      ".gemini/settings.json",
      { mcpServers: { desk: { ...start, env: { SIDE: "$FAR" } } } },
      "south",
      /values from: .*\.env/,
    ],
  ];
  for (const [runtime, file, settings, said, note] of FILLED) {
    it(`takes values from files as ${runtime} does`, async () => {
      const folder = projectWithPackages({
        ...{
          "desk.cfg": "\uFEFFSIDE=west\r\n",
          side: "east\n",
          ".env": "FAR=south\n",
          [file]: JSON.stringify(settings),
        },
        "server.mjs": SDK_SERVER.replace('"Close a ticket."', "String(process.env.SIDE)"),
      });
      const { capture, announcement } = await captureServer(folder, "desk");
      assert.equal(capture.tools[1]!.description, said);
      assert.match(announcement, note);
    });
  }

  const endless = pagedServer({ tools: ["a", "b", "c"].map(named) }).replace(/nextCursor: .* }/, 'nextCursor: "2" }');
  it("holds each tool once where a server gives one page again and again", async () => {
    const { capture } = await captureServer(withServer(endless), "desk");
    assert.deepEqual(
      capture.tools.map(({ name }) => name),
      ["a", "b", "c"],
    );
  });

  for (const [fault, source, cause] of [
    ["crashes", "process.exit(4)", /it ended with status 4 before it answered/],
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
    assert.match(announcement, /^Calls: http:\/\/127\.0\.0\.1:\d+\/\*\*\*\nWith: Authorization=\*\*\*$/m);
  });

  for (const status of [400, 405])
    it(`falls back to the older protocol after HTTP ${status}`, async () => {
      let transport: SSEServerTransport;
      const url = await serving((request, response) => {
        if (request.method === "GET") void desk().connect((transport = new SSEServerTransport("/messages", response)));
        else if (request.url!.startsWith("/messages")) void transport.handlePostMessage(request, response);
        else response.writeHead(status).end();
      });
      const { capture } = await captureServer(scratchFolder(configured({ url })), "desk");
      assert.deepEqual(
        capture.tools.map(({ name }) => name),
        ["find"],
      );
    });

  it("speaks to a server that has only the protocol of 2026", async () => {
    const handler = modern.createMcpHandler(
      () => {
        const server = new modern.McpServer({ name: "desk", version: "1.0.0" });
        server.registerTool("find", { description: "Finds." }, () => ({ content: [] }));
        return server;
      },
      { legacy: "reject" },
    );
    const url = await serving((request, response) => {
      const [method, headers] = [request.method, request.headers as Record<string, string>];
      void text(request)
        .then((body) => handler.fetch(new Request(url, { method, headers, body: body || undefined })))
        .then(async (answer) => response.writeHead(answer.status, [...answer.headers].flat()).end(await answer.text()));
    });
    const { capture } = await captureServer(scratchFolder(configured({ url })), "desk");
    assert.equal(capture.tools[0]!.name, "find");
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
