import assert from "node:assert/strict";
import { check, findingsIn } from "../support/memoryWorkspace";
import { numberedLines, skillFile, staticContext } from "../support/samples";

const PASSAGE = numberedLines(20, "- Check the ledger before step");

describe("duplicate-context", () => {
  it("sits on the second copy, names the first, and removes just that", async () => {
    const [finding, ...others] = await findingsIn({
      "CLAUDE.md": `# Ours\n\n${PASSAGE}`,
      ".claude/rules/a.md": `---\ndescription: A\n---\n<!-- A note. -->\nOwn words.\n\n${PASSAGE}\nMore of them.\n`,
    });
    assert.match(finding!.message, /^These \d+ tokens repeat CLAUDE\.md:3\. Claude Code is sent both on every call/);
    assert.deepEqual(
      [finding!.source.withEdits(finding!.fix!.edits!).text, finding!.fix!.keptIn!.path, others],
      ["---\ndescription: A\n---\n<!-- A note. -->\nOwn words.\n\nMore of them.\n", "/project/CLAUDE.md", []],
    );
  });

  it("finds a copy that was edited, and offers no removal", async () => {
    const edited = PASSAGE.replace("before step 7", "twice, and with care, ahead of phase 7").replace(
      "Check",
      "Verify",
    );
    const [finding, ...others] = await findingsIn({ "CLAUDE.md": PASSAGE, ".claude/rules/a.md": edited });
    assert.deepEqual([/nearly repeat/.test(finding!.message), finding!.fix, others], [true, undefined, []]);
  });

  it("finds one in Chinese, and one within a file", async () => {
    const chinese =
      "提交之前必须先运行全部测试，并且确认数据库迁移可以回滚。发布前请通知值班人员，记录版本号和变更内容。任何删除操作都需要先备份，再由第二个人复核。线上配置不得直接修改，应当通过评审流程提交。遇到故障时先恢复服务，然后再查找原因并撰写报告。\n";
    assert.deepEqual(await check({ "CLAUDE.md": `${chinese}\n其他。\n\n${chinese}` }), [
      "warning duplicate-context CLAUDE.md:5",
    ]);
  });

  it("finds what a skill or an agent's reference repeats", async () => {
    const inSkill = { "CLAUDE.md": PASSAGE, ".claude/skills/a/SKILL.md": skillFile(PASSAGE) };
    const inReference = { "a/SKILL.md": skillFile(PASSAGE, staticContext("always", "r.md")), "a/r.md": PASSAGE };
    assert.deepEqual(
      [await check(inSkill), await check(inReference)],
      [["warning duplicate-context .claude/skills/a/SKILL.md:5"], ["warning duplicate-context a/r.md:1"]],
    );
  });

  it("stays quiet on a short passage, on lines that are only alike, and where no one reader gets both", async () => {
    const short = numberedLines(5, "- Check the ledger before step");
    assert.deepEqual(await check({ "CLAUDE.md": short, ".claude/rules/a.md": short }), []);
    assert.deepEqual(
      await check({ "CLAUDE.md": numberedLines(150, "| Returns the value of the thing with the key |") }),
      [],
    );
    assert.deepEqual(await check({ "CLAUDE.md": PASSAGE, "AGENTS.md": PASSAGE }), []);
  });

  it("holds the removal back where another runtime reads only that copy", async () => {
    const files = { ".github/copilot-instructions.md": PASSAGE, "AGENTS.md": `Hello.\n\n${PASSAGE}` };
    assert.match((await findingsIn(files))[0]!.fix!.heldBack!, /^Codex would no longer be sent this text/);
  });
});
