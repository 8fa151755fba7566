import assert from "node:assert/strict";
import fs from "node:fs";
import { packageFile } from "../../server/src/packageFiles";
import { DEFAULT_BUDGETS } from "../../server/src/project/configuration";
import { configurationIn } from "../../server/src/project/settings";
import { RULES } from "../../server/src/rules/findings";
import { RUNTIMES } from "../../server/src/runtimes/runtimes";
import { formatNumber } from "../../shared/src/format";
import { check, findingsIn, memoryWorkspace, ROOT, type Files } from "../support/memoryWorkspace";

const page = (name: string): string => fs.readFileSync(packageFile(`docs/${name}.md`), "utf8").replaceAll("\r\n", "\n");

/** Each fence under a line that holds a path in backticks. */
function filesIn(text: string): Files {
  return Object.fromEntries(
    Array.from(text.matchAll(/^`(.+)`\n```\w+\n([^]*?)^```$/gm), ([, path, code]) => [path!, code!]),
  );
}

describe("docs/rules.md", () => {
  const entries = new Map(
    page("rules")
      .split(/^## (?=[a-z-]+$)/m)
      .slice(1)
      .map((entry) => [entry.split("\n")[0]!, entry]),
  );

  it("has an entry for each rule", () => {
    assert.deepEqual(
      [...entries.keys()],
      RULES.map(({ id }) => id),
    );
  });

  // Neither a file that is not text nor a commit can be shown in a page.
  const unshown = ["unreadable-file", "stale-reference"];
  for (const { id } of RULES.filter((rule) => (rule.check ?? rule.measures) && !unshown.includes(rule.id))) {
    it(`shows ${id}, and how to mend it`, async () => {
      const [before = {}, after = {}] = entries.get(id)!.split("### After").map(filesIn);
      assert.deepEqual([...new Set((await findingsIn(before)).map(({ rule }) => rule))], [id]);
      assert.deepEqual(await check({ ...before, ...after }), []);
    });
  }
});

describe("the manual", () => {
  it("gives a valid configuration, with the real defaults", () => {
    const example = /```yaml\n([^]*?)```/.exec(page("configuration"))![1]!;
    const { error, configuration } = configurationIn(memoryWorkspace({ "context-budget.yaml": example }), ROOT)!;
    assert.deepEqual([error, configuration.budgets], [undefined, DEFAULT_BUDGETS]);
  });

  it("gives each runtime limit's value, and says which are second-hand", () => {
    const rows = page("runtimes").split("\n");
    for (const { id, limits } of RUNTIMES) {
      for (const [name, { value, secondHand = false }] of Object.entries(limits)) {
        const row = rows.find((each) => each.startsWith(`| \`${id}\` | \`${name}\` | ${formatNumber(value)} |`));
        assert.equal(row?.includes("second-hand"), secondHand, `${id} ${name}`);
      }
    }
  });
});
