import assert from "node:assert/strict";
import type { AccountSummary } from "../../shared/src/items";
import { standingAccounts } from "../../server/src/api/accounts";
import { projectOf } from "../../server/src/api/project";
import { loadAgentContext } from "../../server/src/inventory/agents/agentContext";
import { accountsIn, HOME, memoryWorkspace, ROOT } from "../support/memoryWorkspace";
import { skillFile, staticContext, toolModule } from "../support/samples";

const pathsOf = ({ items }: AccountSummary): string[] =>
  items.flatMap(({ kind, path }) => (kind === "instructions" || kind === "skill-listing" ? path : [])).sort();

describe("accounts", () => {
  it("add the home folder only when asked", async () => {
    const ofUser = [`${HOME}/.claude/CLAUDE.md`, `${HOME}/.claude/skills/mine/SKILL.md`];
    const files = {
      "CLAUDE.md": "Ours.\n",
      "/CLAUDE.md": "Above.\n",
      [ofUser[0]!]: "Mine.\n",
      [ofUser[1]!]: skillFile(),
    };
    assert.deepEqual((await accountsIn(files)).map(pathsOf), [["/CLAUDE.md", `${ROOT}/CLAUDE.md`]]);
    assert.deepEqual((await accountsIn(files, true)).map(pathsOf), [["/CLAUDE.md", ...ofUser, `${ROOT}/CLAUDE.md`]]);
  });

  it("start a runtime in a folder that is named, if that folder has the runtime's files", async () => {
    const workspace = memoryWorkspace({ "CLAUDE.md": "All.\n", "web/CLAUDE.md": "Web.\n", "api/notes.md": "" });
    const startedFor = async (folder: string): Promise<unknown> =>
      (await standingAccounts(projectOf(workspace, [`${ROOT}/${folder}`]))).map((each) => [each.id, pathsOf(each)]);
    assert.deepEqual(await startedFor("web"), [["claude-code:web", [`${ROOT}/CLAUDE.md`, `${ROOT}/web/CLAUDE.md`]]]);
    assert.deepEqual(await startedFor("api"), []);
  });

  it("count only what a runtime loads of a file that it cuts", async () => {
    const [codex] = await accountsIn({
      "AGENTS.md": "abc\n".repeat(20_000),
      "context-budget.yaml": "tokenizer: estimate",
    });
    assert.deepEqual([codex!.name, codex!.items[0]!.tokens], ["Codex", 32_768 / 4]);
    assert.match(codex!.notes.join(), /AGENTS\.md is cut/);
  });

  it("load a submodule's instructions on activation, and a file that loads in two ways from the sooner", async () => {
    const [claude] = await accountsIn({
      "CLAUDE.md": "@shared.md\n",
      "A/CLAUDE.md": "@../shared.md\n",
      "shared.md": "Shared.\n",
      "vendor/.git": "",
      "vendor/CLAUDE.md": "Theirs.\n",
    });
    const always = claude!.items.filter(({ load }) => load === "always");
    assert.deepEqual(pathsOf({ ...claude!, items: always }), [`${ROOT}/CLAUDE.md`, `${ROOT}/shared.md`]);
    assert.equal(pathsOf(claude!).length, 4);
  });

  const standing = ({ items }: AccountSummary): string[] =>
    items.flatMap(({ id, load }) => (load === "always" ? id : [])).sort();

  it("hold a runtime's listings and framing under ids that name no machine, beside its own base", async () => {
    const [claude, ...agents] = await accountsIn({
      "CLAUDE.md": "Ours.\n",
      ".claude/commands/git/sync.md": "Sync the branch.\n",
      ".claude/agents/review.md": skillFile("You review.\n", "skills: [style]\n"),
      ".claude/agents/README.md": "# Our subagents\n",
      ".claude/skills/style/SKILL.md": skillFile(),
    });
    assert.deepEqual([claude!.id, claude!.tokenizer, claude!.base! > 10_000], ["claude-code", "claude-4.7", true]);
    assert.deepEqual(standing(claude!), [
      "command-listing:.claude/commands/git/sync.md#git:sync",
      "framing:.#Headings around instructions",
      "instructions:CLAUDE.md#CLAUDE.md",
      "skill-listing:.claude/skills/style/SKILL.md#style",
      "subagent-listing:.claude/agents/review.md#review",
    ]);
    const subagent = agents.find(({ id }) => id === "agent:.claude/agents/review.md")!;
    assert.deepEqual(subagent.items.map(({ kind }) => kind).sort(), ["prompt", "skill-body"]);
  });

  it("give a configured runtime one even if it loads nothing, and never a base that was not measured", async () => {
    const accounts = await accountsIn({ "context-budget.yaml": "runtimes: [opencode, cursor]\nmodel: house-model" });
    assert.deepEqual(
      accounts.map(({ id, totals, base, approximate }) => [id, totals.always, base, approximate]),
      [
        ["opencode", 0, null, true],
        ["cursor", 0, null, true],
      ],
    );
  });

  it("keep a plugin out of its own repository's, and tell a marketplace's plugins apart", async () => {
    const plugins = ["a", "b"].map((name) => ({ name, source: "./", skills: [`./skills/${name}`] }));
    const accounts = await accountsIn({
      ".claude-plugin/marketplace.json": JSON.stringify({ plugins }),
      "skills/a/SKILL.md": skillFile(),
      "skills/b/SKILL.md": skillFile(),
    });
    assert.deepEqual(accounts.filter(({ kind }) => kind !== "agent").map(standing), [
      ["skill-listing:skills/a/SKILL.md#a:a"],
      ["skill-listing:skills/b/SKILL.md#b:b"],
    ]);
  });

  it("name what could not be read", async () => {
    const [claude] = await accountsIn({
      "CLAUDE.md": Buffer.from("\uFEFFRules.", "utf16le"),
      ".claude/settings.json": "{ oops",
    });
    assert.match(
      claude!.notes.join("\n"),
      /^\.claude\/settings\.json cannot be read .* defaults are used\.\nCLAUDE\.md is left out: .*UTF-8/,
    );
  });

  it("gather the tools that no agent owns", async () => {
    const accounts = await accountsIn({
      "a/AGENT.md": "",
      "a/t.py": toolModule("a", "A."),
      "lib/t.py": toolModule("b", "B."),
    });
    assert.deepEqual(
      accounts.map(({ kind, name, items }) => [kind, name, items.length]),
      [
        ["agent", "a", 2],
        ["tools", "lib/t.py", 1],
      ],
    );
  });
});

describe("an agent's context for a replay", () => {
  const workspace = memoryWorkspace({
    "a/SKILL.md": skillFile("Body.\n", staticContext("always", "r.md")),
    "a/r.md": "Reference.\n",
    "a/t.py": toolModule("look", "Look."),
  });

  it("is its body, always references and tools", async () => {
    const { system, tools } = await loadAgentContext(workspace, `${ROOT}/a`);
    assert.deepEqual([system, tools.map(({ name }) => name)], ["Body.\n\nReference.\n", ["look"]]);
  });

  it("is refused for a folder with no agent", async () => {
    await assert.rejects(loadAgentContext(workspace, ROOT, "here"), /No agent in here: it holds no/);
  });
});
