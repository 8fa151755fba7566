import assert from "node:assert/strict";
import { findingsOn } from "../../server/src/rules/findings";
import type { Workspace } from "../../server/src/project/workspace";
import {
  accountsIn,
  check,
  findingsIn,
  HOME,
  itemsIn,
  memoryWorkspace,
  ROOT,
  type Files,
} from "../support/memoryWorkspace";
import { numberedLines, skillFile } from "../support/samples";

/** Each one's line in Claude Code's listing is 408 characters, and its own skills take 6,316. */
function skills(folder: string, count: number, keys = ""): Files {
  const textOf = (name: string): string => skillFile("Body.\n", keys, "d".repeat(400)).replace("review", name);
  return Object.fromEntries(
    Array.from({ length: count }, (_, n) => [`${folder}/s${10 + n}/SKILL.md`, textOf(`s${10 + n}`)]),
  );
}

describe("oversized-listing", () => {
  const overflowsIn = async (input: Files | Workspace): Promise<string[]> =>
    (await check(input)).filter((finding) => !finding.includes("oversized-overhead"));
  const overflowing = skills(".claude/skills", 70);

  it("blames a few of the skills that overflow Claude Code's listing, and says what is lost", async () => {
    const findings = await overflowsIn(overflowing);
    assert.equal(findings.length, 5);
    assert.equal(findings[0], "warning oversized-listing .claude/skills/s10/SKILL.md:3 34876/30000 chars");
    const { message } = (await findingsIn(overflowing)).find(({ rule }) => rule === "oversized-listing")!;
    assert.match(message, /sends only the name of 13 of them/);
  });

  it("blames only the largest where that covers the overflow, be it a command", async () => {
    const files = { ...skills(".claude/skills", 57), ".claude/commands/z.md": skillFile("", "", "d".repeat(900)) };
    assert.deepEqual(await overflowsIn(files), ["warning oversized-listing .claude/commands/z.md:3 30478/30000 chars"]);
  });

  it("applies no cap where no runtime lists the skills", async () => {
    assert.deepEqual(await overflowsIn({ ...skills("skills", 70), "CLAUDE.md": "" }), []);
  });

  it("counts a plugin's skills, and skills that are linked in", async () => {
    assert.equal((await overflowsIn({ ...skills("skills", 70), ".claude-plugin/plugin.json": "{}" })).length, 5);
    const workspace = memoryWorkspace({ ...skills("library", 70), ".claude/settings.json": "{}" });
    workspace.fileSystem.symlinkSync(`${ROOT}/library`, `${ROOT}/.claude/skills`);
    assert.equal(
      (await overflowsIn(workspace))[0],
      "warning oversized-listing library/s10/SKILL.md:3 34876/30000 chars",
    );
  });

  it("leaves out a skill inside another, unless the runtime searches deep", async () => {
    const nested = (folder: string): Files => ({ ...skills(folder, 1), ...skills(`${folder}/s10/vendor`, 70) });
    const listed = async (files: Files): Promise<number> =>
      (await itemsIn(files)).filter(({ kind }) => kind === "skill-listing").length;
    assert.deepEqual(
      [
        await listed(nested(".claude/skills")),
        (await overflowsIn(nested(".claude/skills"))).filter((each) => each.includes("listing")),
      ],
      [1, []],
    );
    assert.equal(await listed(nested(".agents/skills")), 71);
  });

  it("counts Codex's descriptions only where it lists them", async () => {
    const settings = { ".codex/config.toml": "[features]\nomit_skill_descriptions = false\n" };
    assert.deepEqual(await overflowsIn(skills(".agents/skills", 70)), []);
    assert.match((await overflowsIn({ ...skills(".agents/skills", 70), ...settings }))[0]!, /\/21760 bytes$/);
  });

  it("leaves out a skill that the model may not call", async () => {
    assert.deepEqual(await overflowsIn(skills(".claude/skills", 70, "disable-model-invocation: true\n")), []);
    assert.equal((await overflowsIn(skills(".claude/skills", 70, "user-invocable: false\n"))).length, 5);
  });

  for (const [file, text] of [
    ["context-budget.yaml", "context_window: 2000000"],
    ["context-budget.yaml", "runtimes: [codex]"],
    ["context-budget.yaml", "runtime_limits: { claude-code: { listing_window_percent: 2 } }"],
    [".claude/settings.json", '{ "skillListingBudgetFraction": 0.02 }'],
    [".claude/settings.local.json", '{ "env": { "SLASH_COMMAND_TOOL_CHAR_BUDGET": "40000" } }'],
  ] as const) {
    it(`follows ${text}`, async () => {
      assert.deepEqual(await overflowsIn({ ...overflowing, [file]: text }), []);
    });
  }

  it("allows an older Claude less", async () => {
    const files = { ...skills(".claude/skills", 5), ".claude/settings.json": '{ "model": "claude-sonnet-4-5" }' };
    assert.match((await overflowsIn(files))[0]!, /8356\/8000 chars$/);
  });

  it("counts Copilot's markup, and says which limit is second-hand", async () => {
    const messages = (await findingsIn(skills(".github/skills", 31))).map(({ message }) => message).join("\n");
    assert.match(messages, /^Copilot CLI lists 31 entries in 16,157 characters, over its 15,000.*skills\.$/m);
    assert.match(messages, /^Copilot in VS Code .*known second-hand/m);
  });

  it("sits where when_to_use is cut", async () => {
    const text = skillFile("", `when_to_use: ${"w".repeat(533)}LOST\n`, "d".repeat(1000));
    const [finding] = await findingsIn({ ".claude/skills/a/SKILL.md": text });
    assert.deepEqual([finding!.source.slice(finding!.span), finding!.excess?.limit], ["LOST", 1536]);
  });
});

describe("oversized-instructions", () => {
  const kilobytes = (count: number): string => `${"a".repeat(1023)}\n`.repeat(count);

  it("sits on the byte where Codex cuts", async () => {
    const [finding, ...others] = await findingsIn({ "AGENTS.md": `${kilobytes(31)}${"é".repeat(512)}LOST\n` });
    assert.deepEqual([finding!.severity, finding!.source.slice(finding!.span), others], ["error", "LOST", []]);
  });

  it("lets the root spend Codex's budget first", async () => {
    assert.deepEqual(
      await check({ "AGENTS.md": kilobytes(23), "a/AGENTS.md": kilobytes(12), "a/b/AGENTS.md": "B\n" }),
      [
        "error oversized-instructions a/AGENTS.md:10 35840/32768 bytes",
        "error oversized-instructions a/b/AGENTS.md:1 35842/32768 bytes",
      ],
    );
  });

  it("spends Codex's budget in bytes, as the project sets it", async () => {
    const files = {
      "AGENTS.md": "é".repeat(40),
      "a/AGENTS.md": "b".repeat(30),
      ".codex/config.toml": "project_doc_max_bytes = 100",
    };
    assert.deepEqual(await check(files), ["error oversized-instructions a/AGENTS.md:1 110/100 bytes"]);
  });

  it("takes an AGENTS.md in a skill's folder for a reference", async () => {
    const files = { ".agents/skills/a/SKILL.md": skillFile(), ".agents/skills/a/AGENTS.md": kilobytes(40) };
    assert.deepEqual(await check(files), []);
  });

  it("counts an override in place of the file beside it", async () => {
    const files = { "AGENTS.md": kilobytes(40), "AGENTS.override.md": "A\n", "a/AGENTS.md": kilobytes(12) };
    assert.deepEqual(await check(files), []);
  });

  it("gives Claude Code's advice, with comments free", async () => {
    const comment = `<!--\n${numberedLines(50)}-->\n`;
    assert.deepEqual(await check({ "CLAUDE.md": comment + numberedLines(200) }), []);
    assert.deepEqual(await check({ "CLAUDE.md": comment + numberedLines(201) }), [
      "warning oversized-instructions CLAUDE.md:253 201/200 lines",
    ]);
  });

  it("checks a file for each runtime that a link hands it to", async () => {
    const workspace = memoryWorkspace({ "AGENTS.md": numberedLines(201), "rules/a.md": "A.\n", ".claude/x": "" });
    workspace.fileSystem.symlinkSync(`${ROOT}/AGENTS.md`, `${ROOT}/CLAUDE.md`);
    workspace.fileSystem.symlinkSync(`${ROOT}/rules`, `${ROOT}/.claude/rules`);
    assert.deepEqual(await check(workspace), ["warning oversized-instructions CLAUDE.md:201 201/200 lines"]);
    assert.equal(findingsOn(workspace, `${ROOT}/AGENTS.md`).length, 1);
    assert.ok((await itemsIn(workspace)).some(({ path }) => path === ".claude/rules/a.md"));
  });

  it("counts imports, but not those in code, and each once", async () => {
    const files = {
      "CLAUDE.md": "Ask @someone about `@big.md`.\nSee @docs/a.md.\n\n```\n@big.md\n```\n",
      "docs/a.md": `@../CLAUDE.md @b.md @b.md\n${numberedLines(99)}`,
      "docs/b.md": numberedLines(100, "step"),
      "big.md": numberedLines(900),
    };
    assert.deepEqual(await check(files), ["warning oversized-instructions CLAUDE.md:2 206/200 lines"]);
    assert.deepEqual(
      (await itemsIn(files)).map(({ path }) => path),
      ["CLAUDE.md", "docs/a.md", "docs/b.md"],
    );
  });

  it("follows imports as deep as each runtime does", async () => {
    const chain = Object.fromEntries([1, 2, 3, 4, 5].map((n) => [`${n}.md`, n < 5 ? `@${n + 1}.md\n` : "End.\n"]));
    assert.deepEqual(await check({ ...chain, "CLAUDE.md": "@1.md\n" }), ["error oversized-instructions 4.md:1"]);
    assert.deepEqual(await check({ ...chain, "GEMINI.md": "@1.md\n" }), []);
  });

  it("warns of a missing import, unless it is the user's own", async () => {
    const files = { "CLAUDE.md": "@gone.md\n@~/gone.md @types/node @~/mine.md\n", [`${HOME}/mine.md`]: "Mine.\n" };
    assert.deepEqual(await check(files), ["warning missing-reference CLAUDE.md:1"]);
    assert.equal((await itemsIn(files)).length, 2);
  });

  it("imports from a scoped package, and takes no example for a missing import", async () => {
    const imported = ["node_modules/@acme/rules/a.md", "docs/c++.md"];
    const files = {
      "CLAUDE.md": `@${imported.join(" @")}\nImport with @path/to/file.md or @/lib/a.md\n`,
      ...Object.fromEntries(imported.map((path) => [path, "A.\n"])),
    };
    assert.deepEqual(await check(files), []);
    assert.deepEqual(
      (await itemsIn(files)).map(({ path }) => path),
      ["CLAUDE.md", ...imported],
    );
  });

  it("finds the imports of a linked file beside the real one", async () => {
    const workspace = memoryWorkspace({ "/dotfiles/claude.md": "@more.md\n", "/dotfiles/more.md": numberedLines(200) });
    workspace.fileSystem.symlinkSync("/dotfiles/claude.md", `${ROOT}/CLAUDE.md`);
    assert.deepEqual(await check(workspace), ["warning oversized-instructions CLAUDE.md:1 201/200 lines"]);
  });

  it("knows that a CLAUDE.md over 4 MiB is not loaded, and where MEMORY.md ends", async () => {
    const findings = await check({
      "CLAUDE.md": kilobytes(4097),
      "context-budget.yaml": "rules: { duplicate-context: off }",
      ".claude/agent-memory/a/MEMORY.md": numberedLines(210),
    });
    assert.deepEqual(findings, [
      "error oversized-instructions .claude/agent-memory/a/MEMORY.md:201 210/200 lines",
      "warning oversized-instructions CLAUDE.md:40 4195328/40000 chars",
      "warning oversized-instructions CLAUDE.md:201 4097/200 lines",
      "error oversized-instructions CLAUDE.md:4097 4195328/4194304 bytes",
    ]);
  });

  it("reads a Cursor rule whose globs are not valid YAML", async () => {
    const files = { ".cursor/rules/a.mdc": `---\nglobs: **/*.ts\nalwaysApply: false\n---\n${numberedLines(501)}` };
    assert.deepEqual(await check(files), ["warning oversized-instructions .cursor/rules/a.mdc:505 501/500 lines"]);
  });
});

describe("when instructions load", () => {
  for (const [path, frontmatter, load] of [
    ["CLAUDE.md", "", "always"],
    [".claude/CLAUDE.md", "", "always"],
    ["web/CLAUDE.md", "", "on_activation"],
    [".claude/rules/style/a.md", "", "always"],
    [".claude/rules/a.md", "paths: [src/**]", "on_activation"],
    ["GEMINI.md", "", "always"],
    [".github/copilot-instructions.md", "", "always"],
    [".github/instructions/a.instructions.md", 'applyTo: "**"', "always"],
    [".github/instructions/a.instructions.md", "applyTo: **/*.ts", "on_activation"],
    [".github/instructions/a.instructions.md", "description: Tests", "on_intent"],
    [".cursor/rules/a.mdc", "alwaysApply: true", "always"],
    [".cursor/rules/a.mdc", "globs: *.ts", "on_activation"],
    [".cursor/rules/a.mdc", "description: Tests\nglobs:", "on_intent"],
    [".cursor/rules/a.mdc", "alwaysApply: false", "lazy"],
  ] as const) {
    it(`${path} ${frontmatter.replace("\n", " ")}: ${load}`, async () => {
      // Copilot CLI also sends the frontmatter, and is held to its own requests.
      const runtimes = { "context-budget.yaml": "runtimes: [claude-code, gemini-cli, copilot, cursor]" };
      const items = await itemsIn({ ...runtimes, [path]: `${frontmatter && `---\n${frontmatter}\n---\n`}One line.\n` });
      assert.deepEqual(
        items.map((item) => [item.kind, item.load, item.lines]),
        [["instructions", load, 1]],
      );
    });
  }
});

describe("a settings file that its runtime would not take", () => {
  const [CLAUDE, CODEX] = [".claude/settings.json", ".codex/config.toml"];

  for (const [path, text, line, cause] of [
    [
      CLAUDE,
      '{\n"model": "opus",\n"skillListingMaxDescChars": "30"\n}',
      3,
      /Chars must be a whole number from 1, or Claude Code ignores/,
    ],
    [
      CLAUDE,
      '{\n"env": { "b": 1 },\n"skillOverrides": {\n"a": "off",\n"b": false } }',
      5,
      /skillOverrides\.b must be one of "on"/,
    ],
    [CLAUDE, '{\n"statusLine": { "model": "a" },\n"model": 1 }', 3, /model must be a string, or Claude Code/],
    [CLAUDE, '{\n"skillOverrides": {\n"kit:review": 0 } }', 3, /skillOverrides\.kit:review must be one of/],
    [CLAUDE, '{\n"skillListingBudgetFraction": 2 }', 2, /above 0 and at most 1/],
    [CLAUDE, '{\n// Ours.\n"model": "opus" }', 2, /no comment and no trailing comma, or Claude Code ignores/],
    [CLAUDE, '{\n"model": "opus",\n}', 3, /no comment and no trailing comma/],
    [CODEX, '# model = "a"\nmodel_provider = "a"\nmodel = 1', 3, /model must be a string, or Codex does not start/],
    [CODEX, '[features]\nomit_skill_descriptions = "no"', 2, /true or false/],
    ["opencode.json", '{ // Ours.\n"instructions": "a.md" }', 2, /a list of strings, or opencode does not start/],
  ] as const) {
    it(`is marked at the cause: ${cause.source}`, async () => {
      assert.deepEqual(await check({ [path]: text }), [`warning unreadable-file ${path}:${line}`]);
      assert.match((await findingsIn({ [path]: text }))[0]!.message, cause);
    });
  }

  it("has none of its settings applied, and the other file's still are", async () => {
    const listedWith = async (local: object): Promise<string[]> => {
      const [claude] = await accountsIn({
        ...skills(".claude/skills", 3),
        [CLAUDE]: JSON.stringify({ skillOverrides: { s10: "off" } }),
        ".claude/settings.local.json": JSON.stringify({ skillOverrides: { s11: "off" }, ...local }),
      });
      return claude!.items.filter(({ kind }) => kind === "skill-listing").map(({ name }) => name);
    };
    assert.deepEqual(await listedWith({ unknownToUs: 1 }), ["s12"]);
    assert.deepEqual(await listedWith({ claudeMdExcludes: "a.md" }), ["s11", "s12"]);
  });
});
