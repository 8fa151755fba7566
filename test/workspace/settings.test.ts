import assert from "node:assert/strict";
import { configurationIn, settingsFor } from "../../server/src/workspace/settings";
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
    ["tier: huge", /tier is "huge": expected one of "small"/],
    ["budgets: { tool: { tokens: 0 } }", /budgets\.tool\.tokens is 0/],
    ["tier: [", /context-budget\.yaml:1: /],
  ] as const) {
    it(`refuses ${JSON.stringify(text)}`, () => {
      assert.match(configurationIn(memoryWorkspace({ "context-budget.yaml": text }), ROOT)?.error ?? "", message);
    });
  }

  it("accepts a file of comments, and keys with nothing under them", () => {
    for (const text of ["# nothing yet\n", "\uFEFFbudgets:\r\nrules:\r\nexclude:\r\n"]) {
      assert.equal(configurationIn(memoryWorkspace({ "context-budget.yaml": text }), ROOT)!.error, undefined);
    }
  });
});
