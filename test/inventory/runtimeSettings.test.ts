// What a runtime's own settings and its user's home folder do to its account. The real sizes are held in test/runtimes.
import assert from "node:assert/strict";
import { basePartsOf, type BasePart } from "../../server/src/inventory/accounts/base";
import { originOf, settingsFileOf } from "../../server/src/inventory/readers/layers";
import { readerOf, type Reader } from "../../server/src/inventory/readers/readers";
import type { Workspace, WorkspaceOptions } from "../../server/src/project/workspace";
import { sentSchema } from "../../server/src/runtimes/codex/schemas";
import { RUNTIMES } from "../../server/src/runtimes/runtimes";
import { changesBetween } from "../../shared/src/changes";
import { totalOf, type AccountSummary } from "../../shared/src/items";
import { accountsIn, check, HOME, memoryWorkspace, ROOT, type Files } from "../support/memoryWorkspace";
import { skillFile } from "../support/samples";

const json = JSON.stringify;
const [USER, TEAM, LOCAL] = [`${HOME}/.claude/settings.json`, ".claude/settings.json", ".claude/settings.local.json"];
const deny = (...rules: string[]): string => json({ permissions: { deny: rules } });
const skill = (name: string): string => skillFile().replace("review", name);

const readerIn = (workspace: Workspace, id = "claude-code"): Reader =>
  readerOf(
    workspace,
    RUNTIMES.find((each) => each.id === id)!,
    ROOT,
    true,
  );

async function accountOf(
  files: Files,
  id = "claude-code",
  options: Partial<WorkspaceOptions> = {},
): Promise<AccountSummary> {
  const workspace = memoryWorkspace(files, { env: {}, flags: { runtimes: [id] }, ...options });
  return (await accountsIn(workspace, true)).find((account) => account.id === id)!;
}

const partsOf = ({ base_parts: parts }: AccountSummary): string[] => parts!.map(({ name }) => name);
const sent = ({ items }: AccountSummary, kind: string): string[] =>
  items.flatMap((item) => (item.kind.endsWith(kind) && item.load !== "on_activation" ? item.name : [])).sort();

async function lostWith(files: Files, id?: string, options?: Partial<WorkspaceOptions>): Promise<string[]> {
  const kept = partsOf(await accountOf(files, id, options));
  return partsOf(await accountOf({}, id))
    .filter((name) => !kept.includes(name))
    .sort();
}

/** The server `desk`, with a tool for each schema. */
function captured(schemas: Record<string, object>): Files {
  const tools = Object.entries(schemas).map(([name, parameters]) => ({ name, parameters }));
  return { ".context-budget/desk.json": json({ version: 1, kind: "mcp", tools }) };
}

describe("a runtime's settings", () => {
  it("add up Claude Code's lists, and take a plain value from the strongest file", async () => {
    const files = { [USER]: deny("ListAgents"), [TEAM]: deny("Agent(Plan)"), [LOCAL]: deny("Report*") };
    assert.deepEqual(await lostWith(files), ["ListAgents", "Plan", "ReportFindings"]);
    const memory = (isOn: boolean): string => json({ autoMemoryEnabled: isOn });
    assert.deepEqual(await lostWith({ [TEAM]: memory(false), [LOCAL]: memory(true) }), []);
    assert.deepEqual(await lostWith({ [USER]: memory(true), [TEAM]: memory(false) }), ["Memory guidance"]);
  });

  it("replace Codex's lists, and only some of Gemini CLI's", () => {
    const workspace = memoryWorkspace({
      [`${HOME}/.codex/config.toml`]: 'project_doc_fallback_filenames = ["A.md"]',
      ".codex/config.toml": 'project_doc_fallback_filenames = ["B.md"]',
      [`${HOME}/.gemini/settings.json`]: json({ tools: { exclude: ["a"], core: ["a"] } }),
      ".gemini/settings.json": json({ tools: { exclude: ["b"], core: ["b"] } }),
    });
    assert.deepEqual(readerIn(workspace, "codex").settings.project_doc_fallback_filenames, ["B.md"]);
    assert.deepEqual(readerIn(workspace, "gemini-cli").settings.tools, { exclude: ["a", "b"], core: ["b"] });
  });

  it("tell which layer gives a key its value, and which file is whose", () => {
    const files = {
      [USER]: json({ model: "haiku", outputStyle: "a" }),
      [LOCAL]: json({ model: "sonnet", autoCompactWindow: 150_000 }),
    };
    const reader = readerIn(memoryWorkspace(files, { env: { CLAUDE_CODE_AUTO_COMPACT_WINDOW: "120000" } }));
    assert.deepEqual(
      ["outputStyle", "model", "autoCompactWindow", "agent"].map((key) => originOf(reader, [key])?.name),
      [USER, `${ROOT}/${LOCAL}`, "CLAUDE_CODE_AUTO_COMPACT_WINDOW", undefined],
    );
    assert.deepEqual([reader.settings.autoCompactWindow, reader.model], [120_000, "claude-sonnet-5-6"]);
    assert.deepEqual(
      (["user", "team", "personal"] as const).map((scope) => settingsFileOf(reader, scope)),
      [USER, `${ROOT}/${TEAM}`, `${ROOT}/${LOCAL}`],
    );
  });

  it("are read where a variable has moved the runtime's folder", async () => {
    const files = {
      "/moved/settings.json": deny("ListAgents"),
      "/moved/rules/a.md": "A rule.\n",
      [USER]: deny("Agent"),
    };
    const options = { env: { CLAUDE_CONFIG_DIR: "/moved" } };
    assert.deepEqual(await lostWith(files, undefined, options), ["ListAgents"]);
    assert.deepEqual(sent(await accountOf(files, undefined, options), "instructions"), ["../moved/rules/a.md"]);
  });

  it("give a project an account by themselves, and say what the runtime does if they do not parse", async () => {
    const notes = async (file: string): Promise<string> => (await accountsIn({ [file]: "{ no" }))[0]!.notes.join();
    assert.equal((await accountsIn({ [TEAM]: json({ unknown: 1 }) }))[0]!.id, "claude-code");
    assert.match(await notes(TEAM), /settings.json cannot be read .*Claude Code ignores the whole file/);
    assert.match(await notes(".gemini/settings.json"), /Gemini CLI does not start/);
  });

  it("leave out the files under claudeMdExcludes", async () => {
    const files = { ".claude/rules/kept.md": "Kept.\n", ".claude/rules/vendor/a.md": "Theirs.\n" };
    const account = await accountOf({ ...files, [TEAM]: json({ claudeMdExcludes: ["**/vendor/**"] }) });
    assert.deepEqual(sent(account, "instructions"), [".claude/rules/kept.md"]);
  });

  it("leave out the tools under Codex's disabled_tools", async () => {
    const settings = '[mcp_servers.desk]\ncommand = "desk"\ndisabled_tools = ["purge"]';
    const account = await accountOf({ ".codex/config.toml": settings, ...captured({ find: {}, purge: {} }) }, "codex");
    assert.deepEqual(sent(account, "tool"), ["mcp__desk__find"]);
  });

  it("give each runtime its model's window, unless one is configured", async () => {
    const windowOf = async (id: string, files: Files = {}): Promise<number> => (await accountOf(files, id)).window;
    assert.deepEqual(
      await Promise.all(["claude-code", "codex", "gemini-cli"].map((id) => windowOf(id))),
      [1_000_000, 272_000, 1_048_576],
    );
    assert.equal(await windowOf("claude-code", { [TEAM]: json({ model: "claude-sonnet-4-5" }) }), 200_000);
    assert.equal(await windowOf("claude-code", { [TEAM]: json({ model: "claude-sonnet-4-5[1m]" }) }), 1_000_000);
    assert.equal(await windowOf("claude-code", { [TEAM]: json({ model: "Opus[1M]" }) }), 1_000_000);
    assert.equal(await windowOf("claude-code", { "context-budget.yaml": "tier: medium" }), 32_000);
  });

  it("name a hook whose output is sent, and not its command", async () => {
    const hooks = { SessionStart: [{ hooks: [{ type: "command", command: "KEY=hush cat a" }] }], Stop: [{}] };
    const { notes } = await accountOf({ [TEAM]: json({ hooks }) });
    assert.deepEqual(notes, ["What its SessionStart hooks print is sent too, and is not counted."]);
  });
});

describe("a runtime's own prompt and tools", () => {
  it("grow where a setting moves the Workflow tool's manual into it, and the gate sees that", async () => {
    const [plain, trapped] = [await accountOf({}), await accountOf({ [TEAM]: json({ disableBundledSkills: true }) })];
    const both = await accountOf({ [TEAM]: json({ disableBundledSkills: true, disableWorkflows: true }) });
    assert.ok(trapped.base! > 1.2 * plain.base! && both.base! < 0.8 * plain.base!);
    assert.equal(totalOf(trapped.base_parts!).tokens, trapped.base);
    const [{ before, after }] = changesBetween([plain], [trapped]) as [ReturnType<typeof changesBetween>[0]];
    assert.equal(after - before, trapped.base! - plain.base!);
  });

  it("follow an edit, and say how each is hidden and how its use shows", () => {
    const workspace = memoryWorkspace({}, { env: {} });
    const part = (name: string): BasePart | undefined =>
      basePartsOf(workspace, readerIn(workspace))!.find((each) => each.name === name);
    const { isEssential, usedAs, hiddenBy } = part("Agent")!;
    assert.deepEqual(
      [isEssential, usedAs, hiddenBy],
      [false, ["Agent", "Task"], { path: ["permissions", "deny"], entry: "Agent" }],
    );
    assert.equal(part("Read")!.isEssential, true);
    workspace.setBuffer(`${ROOT}/${LOCAL}`, deny("Task"));
    assert.deepEqual([part("Agent"), part("Explore")], [undefined, undefined]);
  });

  it("lose a skill to a namesake of the project's", async () => {
    assert.deepEqual(await lostWith({ ".claude/commands/simplify.md": "Ours.\n" }), ["simplify"]);
  });

  it("are called an estimate on a model that was not measured", async () => {
    const { notes } = await accountOf({ [TEAM]: json({ model: "claude-opus-4-6" }) });
    assert.match(notes.join(), /an estimate: they were measured on claude-sonnet-4-5, and not on claude-opus-4-6/);
  });
});

describe("the home folder", () => {
  const plugin = `${HOME}/.claude/plugins/cache/acme/shop/1`;
  const files = {
    [TEAM]: json({ enabledPlugins: { "shop@acme": true, "absent@acme": true } }),
    [`${HOME}/.claude/plugins/installed_plugins.json`]: json({ plugins: { "shop@acme": [{ installPath: plugin }] } }),
    [`${plugin}/skills/sell/SKILL.md`]: skill("sell"),
    [`${plugin}/.mcp.json`]: json({ desk: { command: "desk" } }),
    [`${HOME}/.claude/projects/-project/memory/MEMORY.md`]: "- A fact.\n",
    [`${HOME}/.claude/projects/-other/memory/MEMORY.md`]: "- Another's.\n",
    [USER]: json({ env: { ANTHROPIC_API_KEY: "hush" } }),
    [`${HOME}/.claude.json`]: json({
      primaryApiKey: "hush",
      projects: { [ROOT]: { mcpServers: { mine: { url: "https://a.test/?key=hush" } } } },
    }),
    ...captured({ find: {} }),
  };

  it("brings the enabled plugins, this project's memory and servers, and no credential", async () => {
    const account = await accountOf(files);
    assert.deepEqual(
      ["listing", "tool", "instructions"].map((kind) => sent(account, kind)),
      [["shop:sell"], ["mcp__plugin_shop_desk__find"], ["../home/author/.claude/projects/-project/memory/MEMORY.md"]],
    );
    assert.match(account.notes.join("\n"), /capture --user --mcp mine\n[^]*enabled, and not counted: absent@acme\./);
    assert.doesNotMatch(json(account), /hush/);
  });

  it("is left out unless it is asked for", async () => {
    const [account] = await accountsIn(memoryWorkspace(files, { env: { CLAUDE_CODE_DISABLE_WORKFLOWS: "1" } }));
    assert.deepEqual([account!.items, partsOf(account!).includes("Workflow")], [[], true]);
  });
});

describe("what a runtime leaves out", () => {
  const server = (more = {}): string => json({ mcpServers: { desk: { command: "desk", ...more } } });

  it("in Claude Code: a tool with a choice at its schema's root, and a server that needs a plugin's root", async () => {
    const tools = captured({ find: {}, either: { oneOf: [] } });
    assert.deepEqual(sent(await accountOf({ ...tools, ".mcp.json": server() }), "tool"), ["mcp__desk__find"]);
    const account = await accountOf({ ...tools, ".mcp.json": server({ args: ["${CLAUDE_PLUGIN_ROOT}/a.js"] }) });
    assert.deepEqual(sent(account, "tool"), []);
    assert.match(account.notes.join(), /desk does not start/);
  });

  it("in Codex: the descriptions of a schema over 5,000 bytes", async () => {
    const schema = (words: number): object => ({
      properties: { a: { type: "string", description: "word ".repeat(words) } },
    });
    const files = {
      ".codex/config.toml": '[mcp_servers.desk]\ncommand = "desk"',
      ...captured({ fits: schema(900), over: schema(1100) }),
    };
    const [fits, over] = (await accountOf(files, "codex")).items.filter(({ kind }) => kind === "tool");
    assert.deepEqual([fits!.name, fits!.tokens > 900, over!.tokens < 50], ["mcp__desk__fits", true, true]);
  });

  it("in Codex: the definitions that nothing refers to", () => {
    const $defs = { a: { $ref: "#/$defs/b" }, b: { $ref: "#/$defs/a" }, unused: { type: "string" } };
    assert.deepEqual(sentSchema({ properties: { x: { $ref: "#/$defs/a" } }, $defs }).$defs, { a: $defs.a, b: $defs.b });
  });

  it("in a worktree: the instructions of the main checkout around it", async () => {
    const files = { "/CLAUDE.md": "Main.\n", "/CLAUDE.local.md": "Mine.\n", "CLAUDE.md": "Ours.\n" };
    const account = await accountOf({ ...files, ".git": "gitdir: ../.git/worktrees/project\n" });
    assert.deepEqual(sent(account, "instructions"), ["../CLAUDE.local.md", "CLAUDE.md"]);
  });

  it("is a finding: a skill inside another, the second of one name, and a file that only a path names", async () => {
    const found = await check({
      ".claude/skills/a/SKILL.md": skill("a"),
      ".claude/skills/a/inner/SKILL.md": skill("inner"),
      ".agents/skills/twin/SKILL.md": skill("twin"),
      ".gemini/skills/twin/SKILL.md": `${skill("twin")}More.\n`,
      ".agents/skills/copy/SKILL.md": skill("copy"),
      ".gemini/skills/copy/SKILL.md": skill("copy"),
      "CLAUDE.md": "AGENTS.md\r\n",
      "AGENTS.md": "Run the tests.\n",
    });
    assert.deepEqual(
      found.sort(),
      [".claude/skills/a/inner/SKILL.md:1", ".gemini/skills/twin/SKILL.md:2", "CLAUDE.md:1"].map(
        (place) => `warning never-loaded ${place}`,
      ),
    );
  });

  it("past 8,000 bytes, of a skill in a plugin that only a plugin.json at its root declares", async () => {
    const files = (manifest: object): Files => ({
      "plugin.json": json(manifest),
      "skills/a/SKILL.md": skillFile("word ".repeat(2000)),
    });
    const cuts = async (manifest: object): Promise<number> =>
      (await check(files(manifest))).filter((each) => each.includes("truncated-content")).length;
    assert.equal(
      await cuts({ $schema: "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json", name: "shop" }),
      1,
    );
    assert.equal(await cuts({ name: "another program's" }), 0);
  });
});
