import assert from "node:assert/strict";
import { check, findingsIn, memoryWorkspace, ROOT, type Files } from "../support/memoryWorkspace";
import { skillFile } from "../support/samples";

const SOUND = skillFile();
const neverLoadedIn = async (files: Files): ReturnType<typeof findingsIn> =>
  (await findingsIn(files)).filter(({ rule }) => rule === "never-loaded");

describe("never-loaded", () => {
  for (const [path, text, cause] of [
    [".agents/skills/a/SKILL.md", `\uFEFF${SOUND}`, /^Codex never loads this skill.*byte order mark/],
    [".agents/skills/a/SKILL.md", `\n${SOUND}`, /must start on the first line/],
    [".claude/skills/ship.md", SOUND, /^Claude Code .*must be ship\/SKILL\.md/],
    [".claude/skills/a/skill.md", SOUND, /must be SKILL\.md/],
    [".claude/rules/a.mdc", "A rule.\n", /must end in \.md/],
    [".claude/agents/a.md", "---\ndescription: Plans.\n---\n", /this subagent.*has no name/],
    [".github/skills/a/SKILL.md", skillFile("", "argument-hint: [file]\n"), /^Copilot CLI .*as a list/],
    [".github/skills/a/SKILL.md", skillFile("", "", "Use when: asked"), /^Copilot CLI .*until it is in quotes/],
    [".github/instructions/a.md", "A rule.\n", /^Copilot CLI and Copilot in VS Code never load/],
    [".codex/AGENTS.md", "A rule.\n", /at the project's root, not in \.codex/],
  ] as const) {
    it(`says ${cause.source}, with a fix that makes it load`, async () => {
      const [finding, ...others] = await neverLoadedIn({ [path]: text });
      assert.match(finding!.message, cause);
      const { edits = [], moveTo = path, dropsBom } = finding!.fix!;
      const mended = finding!.source.withEdits(edits);
      assert.deepEqual([others, await check({ [moveTo]: dropsBom ? mended.text : mended.raw })], [[], []]);
    });
  }

  for (const [files, cause] of [
    [{ ".claude/skills/mail/news/SKILL.md": SOUND }, /directly in the skills folder, and this one is in mail\//],
    [{ ".agents/skills/a/SKILL.md": "---\nname: a\n---\n" }, /it has no description/],
    [{ ".agents/skills/a/SKILL.md": SOUND.replace("review", "n".repeat(65)) }, /has 65 characters, and may have 64/],
    [{ ".pi/skills/a/SKILL.md": SOUND, ".pi/skills/b/SKILL.md": SOUND }, /a\/SKILL\.md has the same name/],
  ] as const) {
    it(`says ${cause.source}`, async () => {
      assert.match((await neverLoadedIn(files)).map(({ message }) => message).join(), cause);
    });
  }

  it("stays quiet on what is not meant for the runtime, or is hidden on purpose", async () => {
    const files = {
      ".github/copilot-instructions.md": "",
      ".claude/skills/hinted/SKILL.md": skillFile("", "argument-hint: [file]\n"),
      ".claude/skills/README.md": "# Our skills\n",
      ".claude/agents/README.md": "# Our subagents\n",
      ".claude/skills/manual/SKILL.md": skillFile("", "disable-model-invocation: true\n"),
      ".agents/skills/.retired/SKILL.md": SOUND,
      "library/a/SKILL.md": `\uFEFF${SOUND}`,
    };
    assert.deepEqual(await check(files), []);
    assert.deepEqual(await check({ ...files, "context-budget.yaml": "runtimes: [copilot-cli]" }), [
      "warning never-loaded .claude/skills/hinted/SKILL.md:4",
    ]);
  });

  it("sees a byte order mark that the editor hides", async () => {
    const workspace = memoryWorkspace({ ".agents/skills/a/SKILL.md": `\uFEFF${SOUND}` });
    workspace.setBuffer(`${ROOT}/.agents/skills/a/SKILL.md`, SOUND);
    assert.deepEqual(await check(workspace), ["warning never-loaded .agents/skills/a/SKILL.md:1"]);
  });
});

describe("truncated-content", () => {
  it("sits where Codex cuts a plugin's skill", async () => {
    const text = skillFile(`${"a".repeat(8000 - skillFile("").length)}LOST\n`);
    const [finding, ...others] = await findingsIn({ ".codex-plugin/plugin.json": "{}", "skills/a/SKILL.md": text });
    assert.deepEqual([finding!.rule, finding!.source.slice(finding!.span), others], ["truncated-content", "LOST", []]);
  });

  for (const path of [".claude/skills/a/SKILL.md", ".claude/commands/a.md"]) {
    it(`sits where a compaction cuts the body of ${path}`, async () => {
      const cutsIn = async (body: string): Promise<string[]> =>
        (await findingsIn({ [path]: skillFile(body) }))
          .filter(({ rule }) => rule === "truncated-content")
          .map(({ source, span, message }) => `${source.slice(span)}: ${message}`);
      const kept = `${"a".repeat(99)}\n`.repeat(200);
      assert.deepEqual(await cutsIn(kept), []);
      assert.match(
        (await cutsIn(`${kept}LOST\n`)).join(),
        /^LOST: .* 20,005 char.* 20,000 of them after a compaction\./,
      );
    });
  }

  it("names a word that Gemini CLI replaces with an error", async () => {
    const [finding, ...others] = await findingsIn({ "GEMINI.md": "Install @types/node, and `@types/mocha`.\n" });
    assert.deepEqual(
      [finding!.source.withEdits(finding!.fix!.edits!).text, others],
      ["Install `@types/node`, and `@types/mocha`.\n", []],
    );
  });
});

describe("missing-reference in instructions", () => {
  it("finds dead links in a file, its imports and a rule", async () => {
    const files = {
      "CLAUDE.md": "[a](docs/a.md) [gone](docs/gone.md) @docs/a.md\n",
      "docs/a.md": "[from the root](docs/a.md) [gone](./b.md)\n",
      ".cursor/rules/a.mdc": "[a](mdc:docs/a.md)\n[gone](mdc:docs/c.md)\n",
    };
    assert.deepEqual(
      (await findingsIn(files)).map(({ source, span }) => source.slice(span)),
      ["mdc:docs/c.md", "docs/gone.md", "./b.md"],
    );
  });

  it("finds an import that a space ends", async () => {
    const [finding] = await findingsIn({ "CLAUDE.md": "See @team notes/a.md.\n", "team notes/a.md": "A.\n" });
    assert.equal(finding!.source.withEdits(finding!.fix!.edits!).text, "See @team\\ notes/a.md.\n");
  });
});
