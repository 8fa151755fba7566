import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { RUNTIMES } from "../../server/src/runtimes/runtimes";
import { pagedServer, projectWithPackages, type Offer } from "../support/mcpServers";
import { runCli } from "../support/scratch";
import { assertAgrees, predicted } from "./support/agreement";
import { firstRequest } from "./support/firstRequest";
import { committedProject } from "./support/launch";

type Files = Record<string, string>;

const tool = (name: string, more = ""): Offer["tools"][number] => ({
  name,
  description: `MARK_about_${name.replace(/\W/g, "_")} Acts on one ticket of the help desk.${more}`,
  inputSchema: {
    $schema: "http://json-schema.org/draft-07/schema#",
    type: "object",
    properties: {
      id: { type: "string", description: "The ticket's number", minLength: 3 },
      depth: { type: "integer", minimum: 1, default: 2 },
      state: { type: "string", enum: ["open", "closed"] },
    },
    required: ["id"],
  },
});

const OFFER: Offer = {
  instructions: `MARK_instructions ${"Search before you open a ticket. ".repeat(140)}MARK_instructions_end`,
  resources: true,
  tools: [
    ...["search", "open", "close", "purge", "notes.add"].map((name) => tool(name)),
    tool("wordy", `${" It reads each field in turn.".repeat(160)} MARK_wordy_end`),
    { ...tool("either"), inputSchema: { type: "object", anyOf: [{ required: ["id"] }, { required: ["state"] }] } },
    { name: "ping", inputSchema: { type: "object" } },
    tool("on_the_second_page"),
  ],
};

const serverFile = path.join(projectWithPackages({ "server.mjs": pagedServer(OFFER, 8) }), "server.mjs");
const START = { command: process.execPath, args: [serverFile] };

const json = (value: unknown): string => JSON.stringify(value);
const usual = (more = {}): string => json({ mcpServers: { "help-desk": { ...START, ...more } } });
const codex = (more = "", head = ""): Files => ({
  ".codex/config.toml": `${head}\n[mcp_servers.help-desk]\ncommand = ${json(START.command)}\nargs = ${json(START.args)}\nrequired = true\n${more}`,
});
const opencode = (more = {}, entry = {}): Files => ({
  "opencode.json": json({
    mcp: { "help-desk": { type: "local", command: [START.command, serverFile], ...entry } },
    ...more,
  }),
});
const claude = (settings: object, entry = {}): Files => ({
  ".mcp.json": usual(entry),
  ".claude/settings.json": json(settings),
});

const PROJECTS: Record<string, Record<string, Files>> = {
  "claude-code": {
    "as it comes": { ".mcp.json": usual() },
    "always loaded, with a tool denied": claude(
      { permissions: { deny: ["mcp__help-desk__purge"] } },
      { alwaysLoad: true },
    ),
    "in a file with no mcpServers key": { ".mcp.json": json({ "help-desk": START }), "CLAUDE.md": "Be brief.\n" },
    "with no tool search": claude({ env: { ENABLE_TOOL_SEARCH: "false" } }),
    "switched off": claude({ disabledMcpjsonServers: ["help-desk"] }),
  },
  codex: {
    "as it comes": codex(),
    "switched off": codex("enabled = false"),
    "on a model that searches for tools": codex("", 'model = "gpt-5.5"'),
    "on a model that does not, with a tool left out": codex('disabled_tools = ["purge"]', 'model = "gpt-5.2"'),
  },
  "gemini-cli": {
    "as it comes": { ".gemini/settings.json": usual() },
    "with a tool left out": { ".gemini/settings.json": usual({ excludeTools: ["wordy"] }) },
  },
  "copilot-cli": {
    "as it comes": { ".mcp.json": usual() },
    "with chosen tools": { ".github/mcp.json": usual({ tools: ["search", "open"] }) },
  },
  opencode: {
    "as it comes": opencode(),
    "with a tool left out": opencode({ tools: { "help-desk_word*": false } }),
    "switched off": opencode({}, { enabled: false }),
  },
  pi: {
    "as it comes": { ".pi/mcp.json": usual() },
    "sent directly": { ".pi/mcp.json": usual({ exposure: "direct", toolExposure: { purge: "hidden" } }) },
    "behind a search": { ".pi/mcp.json": usual({ exposure: "deferred" }) },
  },
};

/** Headless, Gemini CLI leaves out the tools that it would have to ask about. */
const ARGS: Record<string, string[]> = { "gemini-cli": ["--yolo"] };

function capturedProject(files: Files): string {
  const project = committedProject(files);
  const { status, stderr } = runCli(project, "capture", "--mcp", "help-desk");
  assert.equal(status, 0, stderr);
  // Some runtimes send the git status.
  fs.appendFileSync(path.join(project, ".git/info/exclude"), ".context-budget\n");
  return project;
}

for (const { id, title, base } of RUNTIMES) {
  if (!base) continue;
  describe(`${title} with an MCP server`, () => {
    const args = ARGS[id];
    const empty: Record<string, Promise<string>> = {};
    const emptyOn = (model: string): Promise<string> =>
      (empty[model] ??= firstRequest(id, committedProject({}), { model, args }));

    for (const [name, files] of Object.entries(PROJECTS[id]!)) {
      it(name, async () => {
        const project = capturedProject(files);
        const account = predicted(project, id);
        const request = await firstRequest(id, project, { args });
        // With tools that a headless start leaves out, the whole is not what we predict.
        assertAgrees(args ? { ...account, base: undefined } : account, request, await emptyOn(account.model!));
        for (const { kind, size } of account.standing) {
          if (kind === "tool") assert.ok(request.includes(/"name":"[^"]+"/.exec(size.text)![0]), size.text);
        }
      });
    }

    if (id !== "claude-code") return;
    it("that a plugin brings", async () => {
      const plugin = capturedProject({
        ".claude-plugin/plugin.json": json({ name: "desk" }),
        ".mcp.json": usual({ alwaysLoad: true }),
      });
      const account = predicted(plugin, id, "plugin");
      const request = await firstRequest(id, committedProject({}), { args: ["--plugin-dir", plugin] });
      assertAgrees(account, request, await emptyOn(account.model!));
    });
  });
}
