import assert from "node:assert/strict";
import { planServerCapture, serverChoices } from "../../server/src/api/capture";
import { agentChoices } from "../../server/src/api/replayInputs";
import { loadAgentContext } from "../../server/src/inventory/agents/agentContext";
import { digestOf } from "../../server/src/inventory/servers/captures";
import { launchDigest } from "../../server/src/inventory/servers/mcpServers";
import { CAPTURE_SERVERS, PLAN_CAPTURE } from "../../shared/src/capture";
import type { AccountSummary } from "../../shared/src/items";
import { memoryServer } from "../support/languageClient";
import { accountsIn, findingsIn, HOME, memoryWorkspace, ROOT, type Files } from "../support/memoryWorkspace";

const json = (value: object): string => JSON.stringify(value, null, 2);
const ENTRY = { command: "node", args: ["desk.js"], env: { DESK_TOKEN: "first-token" } };
const mcpJson = (more = {}): string => json({ mcpServers: { desk: { ...ENTRY, ...more } } });
const tool = (name: string): object => ({ name, description: `Does ${name}.`, parameters: { type: "object" } });
const CAPTURE = {
  ...{ version: 1, kind: "mcp", instructions: "Search first.", tools: ["find", "close"].map(tool) },
  configurations: { ".mcp.json": launchDigest({ command: ["node", "desk.js"], env: ENTRY.env }) },
  sources: { "desk.js": digestOf("serve();\n") },
};
const CAPTURED: Files = { ".mcp.json": mcpJson(), "desk.js": "serve();\n", ".context-budget/desk.json": json(CAPTURE) };

const accountOf = async (files: Files, id = "claude-code", user = false): Promise<AccountSummary> =>
  (await accountsIn(files, user)).find((account) => account.id === id)!;
const toolsIn = ({ items }: AccountSummary): string[] =>
  items.flatMap(({ kind, name, load }) => (kind === "tool" ? `${name} ${load}` : [])).sort();

describe("MCP servers in a runtime's account", () => {
  it("has the findings for a runtime's cuts in a capture, as in source", async () => {
    const tools = [{ ...tool("find"), description: "word ".repeat(4000) }];
    const capture = json({ ...CAPTURE, instructions: "Search first. ".repeat(400), tools });
    const findings = await findingsIn({ ...CAPTURED, ".context-budget/desk.json": capture });
    assert.deepEqual(findings.map(({ rule, excess }) => [rule, excess?.limit]).sort(), [
      ["oversized-tool", 16_384],
      ["truncated-content", 4096],
    ]);
  });

  const toml = '[mcp_servers.desk]\ncommand = "node"\nargs = ["desk.js"]\nenv = { DESK_TOKEN = "another" }\n';
  const local = { type: "local", command: ["node", "desk.js"], environment: ENTRY.env };
  for (const [id, file, text, sent] of [
    ["claude-code", ".mcp.json", mcpJson(), "mcp__desk__find deferred"],
    ["codex", ".codex/config.toml", toml, "mcp__desk__find deferred"],
    ["gemini-cli", ".gemini/settings.json", mcpJson(), "mcp_desk_find always"],
    ["copilot-cli", ".github/mcp.json", mcpJson(), "desk-find always"],
    ["opencode", "opencode.jsonc", `// Ours\n${json({ mcp: { desk: local } })}`, "desk_find always"],
    ["pi", ".pi/mcp.json", mcpJson(), "mcp__desk__find deferred"],
    ["copilot", ".vscode/mcp.json", json({ servers: { desk: ENTRY } }), "mcp_desk_find always"],
    ["cursor", ".cursor/mcp.json", mcpJson(), "mcp_desk_find always"],
  ] as const) {
    it(`names a server of ${file} as not counted, until it is captured`, async () => {
      const before = await accountOf({ [file]: text }, id);
      assert.equal(before.partial, true);
      assert.ok(before.notes.includes("The MCP server desk is not counted. Run: context-budget capture --mcp desk"));
      const after = await accountOf({ ...CAPTURED, [file]: text }, id);
      assert.deepEqual([toolsIn(after)[1], after.partial || false], [sent, false]);
      assert.doesNotMatch(after.notes.join(), /MCP server/);
    });
  }

  it("marks a capture whose entry or script has changed, and still counts it", async () => {
    for (const [change, cause] of [
      [{ ".mcp.json": mcpJson({ args: ["desk.js", "--all"] }) }, "its entry in .mcp.json has changed"],
      [{ "desk.js": "serveMore();\n" }, "desk.js has changed"],
    ] as const) {
      const account = await accountOf({ ...CAPTURED, ...change });
      assert.ok(account.notes.join().includes(`desk is out of date: ${cause}`), account.notes.join());
      assert.equal(toolsIn(account).length, 2);
      assert.equal(serverChoices(memoryWorkspace({ ...CAPTURED, ...change }))[0]!.state, "out of date");
    }
  });

  it("does not mark it for a new token, or a checkout with CRLF", async () => {
    const change = { ".mcp.json": mcpJson({ env: { DESK_TOKEN: "second-token" } }), "desk.js": "serve();\r\n" };
    assert.deepEqual((await accountOf({ ...CAPTURED, ...change })).notes, []);
  });

  it("gives Gemini CLI the first page of tools alone, and says so", async () => {
    const paged = {
      ".gemini/settings.json": mcpJson(),
      ".context-budget/desk.json": json({ ...CAPTURE, first_page: 1 }),
    };
    const account = await accountOf({ ...CAPTURED, ...paged }, "gemini-cli");
    assert.deepEqual(toolsIn(account), ["mcp_desk_find always"]);
    assert.match(account.notes.join(), /cuts the list of 2 tools at its first page/);
  });

  it("leaves out a server that is switched off", async () => {
    const files = { ...CAPTURED, ".claude/settings.json": json({ disabledMcpjsonServers: ["desk"] }) };
    const { items, notes } = await accountOf(files);
    assert.deepEqual([items, notes], [[], []]);
  });

  it("names the home folder's servers only when asked to", async () => {
    const files = { "CLAUDE.md": "Be brief.\n", [`${HOME}/.claude.json`]: mcpJson() };
    assert.deepEqual((await accountOf(files)).notes, []);
    assert.match((await accountOf(files, "claude-code", true)).notes.join(), /capture --user --mcp desk/);
  });

  for (const [fault, text, note] of [
    ["does not parse", '{ "mcpServers": ', /\.mcp\.json cannot be read .* its MCP servers are not counted/],
    [
      "has an entry with no command",
      json({ mcpServers: { desk: { Command: "node" } } }),
      /desk is not counted: .* no command or url/,
    ],
    [
      "has an entry that is text",
      json({ mcpServers: { desk: "node desk.js" } }),
      /desk is not counted: .* no command or url/,
    ],
    ["lacks its key", json({ desk: ENTRY }), /it has "desk", where Claude Code reads "mcpServers"/],
    ["has a list of servers", json({ mcpServers: [ENTRY] }), /\.mcp\.json cannot be read .*mcpServers must hold/],
    [
      "has another runtime's key",
      json({ servers: { desk: ENTRY } }),
      /\.mcp\.json cannot be read .*"servers".*"mcpServers"/,
    ],
  ] as const) {
    it(`says so if the configuration ${fault}`, async () => {
      const { notes, partial } = await accountOf({ ".mcp.json": text });
      assert.match(notes.join(), note);
      assert.equal(partial, true);
    });
  }

  it("keeps the capture of any name inside its folder", () => {
    const workspace = memoryWorkspace({ ".mcp.json": json({ mcpServers: { "../up": ENTRY } }) });
    const { path } = planServerCapture(workspace, { name: "../up", folder: ROOT, seconds: 1 });
    assert.equal(path, `${ROOT}/.context-budget/%2E.%2Fup.json`);
  });
});

describe("A capture's file", () => {
  for (const [text, cause] of [
    [json(CAPTURE).slice(0, 80), /it is not valid JSON/],
    ["", /it has no version/],
    [json({ ...CAPTURE, version: 2 }), /version 2 of the format, which needs a newer Context Budget/],
    [json({ ...CAPTURE, kind: "other" }), /kind must be "command" or "mcp"/],
    [json({ ...CAPTURE, tools: [{ name: "find" }] }), /tools\.0\.parameters is missing/],
    [json({ ...CAPTURE, tool: [] }), /tool is not a key of a capture/],
  ] as const) {
    it(`is refused, and its server named: ${cause.source}`, async () => {
      const files = { ...CAPTURED, ".context-budget/desk.json": text };
      const [finding, ...others] = await findingsIn(files);
      assert.deepEqual([finding!.rule, others], ["unreadable-file", []]);
      assert.match(finding!.message, cause);
      const { notes, partial } = await accountOf(files);
      assert.match(notes.join(), new RegExp(`desk is not counted: .*${cause.source}`));
      assert.equal(partial, true);
    });
  }

  it("is an agent for a replay if it is a command's", async () => {
    const requests = [{ system: "Help.", tools: [tool("find"), { ...tool("rare"), deferred: true }] }];
    const workspace = memoryWorkspace({
      ...CAPTURED,
      ".context-budget/a.json": json({ version: 1, kind: "command", requests }),
    });
    const path = `${ROOT}/.context-budget/a.json`;
    assert.deepEqual(await agentChoices(workspace), [{ name: "a", path }]);
    assert.deepEqual(await loadAgentContext(workspace, path), { name: "a", system: "Help.", tools: [tool("find")] });
    await assert.rejects(loadAgentContext(workspace, `${ROOT}/.context-budget/desk.json`), /capture of an MCP server/);
  });
});

describe("The language server", () => {
  it("captures nothing for a client that has not said that it trusts the workspace", async () => {
    const { connection } = await memoryServer(CAPTURED);
    for (const method of [CAPTURE_SERVERS, PLAN_CAPTURE]) {
      await assert.rejects(connection.sendRequest(method, { folder: ROOT, server: "desk" }), /trusted workspace/);
    }
  });
});
