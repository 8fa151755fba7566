import assert from "node:assert/strict";
import fs from "node:fs";
import { basename } from "node:path";
import { manualPages, withGeneratedBlocks } from "../../server/src/manifest/manual";
import { packageFile } from "../../server/src/packageFiles";
import { configurationIn } from "../../server/src/project/settings";
import { RULES } from "../../server/src/rules/findings";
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

  for (const [id, entry] of [...entries].filter(([, text]) => text.includes("### Before"))) {
    it(`shows ${id}, and how to mend it`, async () => {
      const [before = {}, after = {}] = entry.split("### After").map(filesIn);
      assert.deepEqual([...new Set((await findingsIn(before)).map(({ rule }) => rule))], [id]);
      assert.deepEqual(await check({ ...before, ...after }), []);
    });
  }
});

describe("the manual", () => {
  it("gives valid configurations", () => {
    for (const name of ["configuration", "usage", "ci"]) {
      const example = /```yaml\n([^]*?)```/.exec(page(name))![1]!;
      assert.equal(configurationIn(memoryWorkspace({ "context-budget.yaml": example }), ROOT)!.error, undefined);
    }
  });

  it("repeats what the source says now: run `npm run manifest`", () => {
    const texts = manualPages().map((path) => page(basename(path, ".md")));
    assert.ok(texts.some((text) => text.includes("- `--max-growth <tokens>`: ")));
    for (const text of texts) assert.equal(text, withGeneratedBlocks(text));
  });
});
