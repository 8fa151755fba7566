import assert from "node:assert/strict";
import fs from "node:fs";
import { applyPatch, parsePatch } from "diff";
import { filesOn, oversizedBody, section, SKILL } from "../support/fixing";
import { numberedLines, oversizedToolModule, skillFile, staticContext } from "../support/samples";
import { runCli, scratchFolder } from "../support/scratch";

describe("context-budget fix", () => {
  it("says what it fixed and what it held back, and exits 1 while errors are left", () => {
    const { status, stdout } = runCli(
      scratchFolder({ [SKILL]: skillFile(oversizedBody()), "a.py": oversizedToolModule("find") }),
      "fix",
    );
    assert.match(
      stdout,
      /^a\.py:5: held back oversized-docstring\n {2}Shorten the docstring of find: .*--create-tool-help/,
    );
    assert.match(
      stdout,
      /fixed oversized-skill-body\n {2}Move "Examples" to references\/examples\.md \(saves \d+ tokens\)/,
    );
    assert.match(stdout, /\n1 fix made, saving \d+ tokens\. 1 held back\. 1 error left/);
    assert.equal(status, 1);
  });

  it("shows each change under its own file", () => {
    const table = `## API reference\n\n| A | B |\n| - | - |\n${numberedLines(60, "| GET /things/").replace(/\d+/g, "$& | one |")}`;
    const files = {
      "CLAUDE.md": numberedLines(150, "Never skip the check of parcel"),
      ".claude/rules/api.md": `Intro.\n\n${table.replaceAll("GET /things", "PUT /a")}`,
    };
    const root = scratchFolder({ ...files, "context-budget.yaml": "budgets: { overhead: { tokens: 100 } }" });
    assert.match(runCli(root, "fix").stdout, /^\.claude\/rules\/api\.md:5: fixed oversized-overhead$/m);
  });

  it("prints with --diff a patch that gives what it would write, and writes nothing", () => {
    const skill = skillFile(oversizedBody(), "static_context_mode: lazy\n", "Ship: now");
    const before: Record<string, string> = {
      [SKILL]: skill.replaceAll("\n", "\r\n"),
      "second/SKILL.md": skill,
      "a.py": oversizedToolModule("first") + oversizedToolModule("second"),
    };
    const root = scratchFolder(before);
    const { status, stdout } = runCli(root, "fix", "--diff", "--create-tool-help");
    assert.deepEqual([status, filesOn(fs, root)], [0, before]);

    const patched = parsePatch(stdout).map((patch) => {
      const path = patch.newFileName!.slice("b/".length);
      return [path, applyPatch(before[path] ?? "", patch, { autoConvertLineEndings: false })];
    });
    assert.equal(runCli(root, "fix", "--create-tool-help").status, 0);
    assert.deepEqual(Object.fromEntries(patched), filesOn(fs, root));
    assert.equal(runCli(root, "fix").stdout, "Nothing to fix.\n");
  });

  it("splits a reference that is named by itself, and leaves its skill alone", () => {
    const skill = skillFile(oversizedBody(), staticContext("always", "big.md"));
    const root = scratchFolder({ [SKILL]: skill, "review/big.md": section("## Examples", 300) });
    assert.equal(runCli(root, "fix", "review/big.md").status, 0);
    const after = filesOn(fs, root);
    assert.equal(after[SKILL], skill);
    assert.match(after["review/big.md"]!, /Read \[references\/big-/);
  });
});
