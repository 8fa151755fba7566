import assert from "node:assert/strict";
import { configurationIn, settingsFor } from "../../server/src/project/settings";
import { check, memoryWorkspace, ROOT } from "../support/memoryWorkspace";
import { numberedLines, skillFile } from "../support/samples";

const LONG = skillFile(numberedLines(400));

describe("configuration", () => {
  it("puts flags over the file, and the file over the editor", () => {
    const workspace = memoryWorkspace(
      { "context-budget.yaml": "context_window: 1000\ntokenizer: CL100K_base\nbudgets: { tool: { tokens: 9 } }" },
      {
        flags: { tier: "small" },
        fallbacks: { [ROOT]: { tokenizer: "estimate", budgets: { tool: { tokens: 1 }, docstring: { lines: 2 } } } },
      },
    );
    const { window, tokenizer, budgets } = settingsFor(workspace, `${ROOT}/a/b.py`);
    assert.deepEqual(
      [window, tokenizer.name, budgets.tool.tokens, budgets.docstring.lines],
      [8000, "cl100k_base", 9, 2],
    );
  });

  it("takes the nearest file alone", async () => {
    const files = { "context-budget.yaml": "rules: { oversized-skill-body: off }", "b/context-budget.yml": "" };
    assert.deepEqual(await check({ ...files, "a/SKILL.md": LONG, "b/SKILL.md": LONG }), [
      "error oversized-skill-body b/SKILL.md:355 400/350 lines",
    ]);
  });

  it("applies overrides in order, with null lifting a limit", async () => {
    const configuration = `
overrides:
  - { files: [vendor], budgets: { skill_body: { lines: null } } }
  - { files: ["**/b/*"], budgets: { skill_body: { lines: 390 } }, rules: { oversized-skill-body: Hint } }`;
    assert.deepEqual(
      await check({ "context-budget.yaml": configuration, "vendor/a/SKILL.md": LONG, "vendor/b/SKILL.md": LONG }),
      ["hint oversized-skill-body vendor/b/SKILL.md:395 400/390 lines"],
    );
  });

  for (const [text, message] of [
    ["tier: large\nbudget: {}", /:2: Unknown key "budget"\. Did you mean "budgets"\?/],
    ["budgets: { skill_body: { line: 5 } }", /in budgets\.skill_body\. Did you mean "lines"\?/],
    ["rules: { oversized-tools: off }", /Did you mean "oversized-tool"\?/],
    ["overrides:\n  - { files: [a], rule: {} }", /Did you mean "rules"\?/],
    ["skill_body: { lines: 5 }", /"skill_body"\. It belongs under budgets\./],
    ["budgets:\n  tier: small", /"tier" in budgets\. It belongs at the top level\./],
    ["context_window: 24,000", /"24,000": write a number, without quotes, separators/],
    ["exclude:\n  - **/drafts: x", /:2: An unquoted \* starts an alias, so put this text in quotes/],
    ["rules:\n  *: { a: 1 }", /:2: An unquoted \*/],
    ["tier: small\ntokenizer:estimate", /:2: .*put a space after the colon/],
    ["tier: small\n---\ntokenizer: estimate", /:2: A second "---" starts another YAML document/],
    ["tier: small\ntier: large", /:2: This key is already set above/],
    ["budgets: { tool: { tokens: 5,000 } }", /A comma splits a number in budgets\.tool\. Drop the comma/],
    ["tier: huge", /tier is "huge": expected one of "small"/],
    ["budgets: { tool: { tokens: 0 } }", /budgets\.tool\.tokens is 0/],
    ["tier: [", /context-budget\.yaml:1: /],
  ] as const) {
    it(`refuses ${JSON.stringify(text)}`, () => {
      assert.match(configurationIn(memoryWorkspace({ "context-budget.yaml": text }), ROOT)?.error ?? "", message);
    });
  }

  it("goes on with the sound settings of a file that it refuses", () => {
    const text = "tier: small\nbudgets: { tool: { token: 1 }, docstring: { lines: 2 } }\noverrides: [{ rules: {} }]";
    const { window, budgets } = settingsFor(memoryWorkspace({ "context-budget.yaml": text }), `${ROOT}/a.py`);
    assert.deepEqual([window, budgets.tool.tokens, budgets.docstring.lines], [8000, 500, 2]);
  });

  for (const [text, path, tokenizer, window] of [
    ["", "a/SKILL.md", "o200k_base", 200_000],
    ["", ".claude/worktrees/w/AGENTS.md", "o200k_base", 200_000],
    ["", ".claude/skills/a/SKILL.md", "claude-4.7", 200_000],
    ["", "web/CLAUDE.md", "claude-4.7", 200_000],
    ["", "plugin/skills/a/SKILL.md", "claude-4.7", 200_000],
    ["", "plugin/.cursor/rules/a.mdc", "o200k_base", 200_000],
    ["model: gpt-4o", "CLAUDE.md", "o200k_base", 128_000],
    ["model: claude-haiku-4-5\ntier: small", "a/SKILL.md", "claude-3", 8000],
    ["model: gpt-4o\ntokenizer: estimate", "CLAUDE.md", "estimate", 128_000],
  ] as const) {
    it(`counts ${path} with ${tokenizer} under ${JSON.stringify(text)}`, () => {
      const workspace = memoryWorkspace({ "context-budget.yaml": text, "plugin/.claude-plugin/plugin.json": "{}" });
      const settings = settingsFor(workspace, `${ROOT}/${path}`);
      assert.deepEqual([settings.tokenizer.name, settings.window], [tokenizer, window]);
    });
  }

  it("allows 500 lines in a plugin or a runtime's folder, linked or not, unless a budget is set", () => {
    const workspace = memoryWorkspace({
      "p/.codex-plugin/plugin.json": "{}",
      "linked/SKILL.md": "",
      ".claude/skills/x": "",
      "own/context-budget.yaml": "budgets: { skill_body: { lines: 9 } }",
    });
    workspace.fileSystem.symlinkSync(`${ROOT}/linked`, `${ROOT}/.claude/skills/linked`);
    const folders = [
      ".agents/skills/a",
      "p/skills/a",
      "linked",
      "skills/a",
      ".olav/workspace/a",
      "own/.claude/skills/a",
    ];
    assert.deepEqual(
      folders.map((folder) => settingsFor(workspace, `${ROOT}/${folder}/SKILL.md`).budgets.skill_body.lines),
      [500, 500, 500, 350, 350, 9],
    );
  });

  it("accepts a file of comments, and keys with nothing under them", () => {
    for (const text of ["# nothing yet\n", "\uFEFFbudgets:\r\nrules:\r\nexclude:\r\n"]) {
      assert.equal(configurationIn(memoryWorkspace({ "context-budget.yaml": text }), ROOT)!.error, undefined);
    }
  });
});

describe("a configuration that could do harm", () => {
  it("is not quoted where it is a link", () => {
    const workspace = memoryWorkspace({ ".env": "TOKEN=abc123\n", "keys.yaml": "abc123: x\ntier: abc123\n" });
    for (const target of [".env", "keys.yaml"]) {
      workspace.fileSystem.mkdirSync(`${ROOT}/for${target}`);
      workspace.fileSystem.symlinkSync(`../${target}`, `${ROOT}/for${target}/context-budget.yaml`);
      const { error } = configurationIn(workspace, `${ROOT}/for${target}`)!;
      assert.ok(error?.includes("not a valid configuration") && !error.includes("abc123"), error);
    }
  });

  it("is refused where a glob would take minutes to match", () => {
    const workspace = memoryWorkspace({ "context-budget.yaml": `exclude: ["${"*a".repeat(14)}*b"]` });
    assert.match(configurationIn(workspace, ROOT)!.error!, /at most 5 wildcards/);
  });
});
