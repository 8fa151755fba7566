import assert from "node:assert/strict";
import fc from "fast-check";
import { gaugesOn } from "../../server/src/api/gauges";
import { sectionSizes } from "../../server/src/inventory/instructions/sectionSizes";
import { configurationIn } from "../../server/src/project/settings";
import { tokenizerFor } from "../../server/src/text/tokenizers";
import { check, findingsIn, itemsIn, memoryWorkspace, ROOT } from "../support/memoryWorkspace";

const PIECES = [
  ...[
    "---\n",
    "\n",
    "\n",
    "  ",
    "\t",
    "- ",
    ": ",
    " #",
    '"',
    "'",
    "[",
    "]",
    "{",
    "}",
    "|",
    ">",
    "&a ",
    "*a",
    "? ",
    "!",
  ],
  ...["name: ", "description: ", "static_context:", "static_context_mode: ", "path: ", "$ref:", "tools: ", "budgets:"],
  ...["# ", "===", "```", "`", "](", ")", "<!--", "-->", "@", "r.md", "../", "/", "%", "\\", "é", "😀", "word", "12"],
];
const text = fc.array(fc.constantFrom(...PIECES), { maxLength: 60, size: "max" }).map((pieces) => pieces.join(""));
const document = fc.oneof(
  text,
  fc.tuple(text, text).map(([yaml, body]) => `---\n${yaml}\n---\n${body}`),
);

describe("generated documents", () => {
  it("are always measured, with every place inside the file", async () => {
    const property = fc.asyncProperty(document, async (typed) => {
      const paths = [".claude/skills/a/SKILL.md", "CLAUDE.md", ".cursor/rules/a.mdc"];
      const workspace = memoryWorkspace(Object.fromEntries(paths.map((path) => [path, typed])));
      for (const { rule, message, source, span } of await findingsIn(workspace)) {
        assert.notEqual(rule, "unreadable-file", message);
        assert.ok(span.start >= 0 && span.start <= span.end && span.end <= source.text.length, rule);
      }
      for (const path of paths) {
        assert.notEqual(gaugesOn(workspace, `${ROOT}/${path}`).length, 0);
        assert.ok(sectionSizes(workspace, `${ROOT}/${path}`).every(({ tokens }) => tokens > 0));
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 400 });
  });

  it("give the same result however they are saved", async () => {
    const property = fc.asyncProperty(document, async (typed) => {
      const [clean, saved] = [{ "SKILL.md": typed }, { "SKILL.md": `\uFEFF${typed.replaceAll("\n", "\r\n")}` }];
      assert.deepEqual([await check(saved), await itemsIn(saved)], [await check(clean), await itemsIn(clean)]);
    });
    await fc.assert(property, { seed: 2, numRuns: 150 });
  });

  it("are read or refused by name as a configuration", () => {
    const property = fc.property(text, (typed) => {
      const { error } = configurationIn(memoryWorkspace({ "context-budget.yaml": typed }), ROOT)!;
      assert.ok(error === undefined || error.startsWith(`${ROOT}/context-budget.yaml:`));
    });
    fc.assert(property, { seed: 3, numRuns: 300 });
  });

  it("overflow a token limit on the line where a whole count does", () => {
    const tokenizer = tokenizerFor("o200k_base");
    const count = (part: string): number => tokenizer.count(part);
    const property = fc.property(
      fc.array(text, { minLength: 20 }),
      fc.integer({ min: 1, max: 900 }),
      (parts, limit) => {
        const whole = parts.join("\n");
        const found = tokenizer.overflow(whole, limit);
        assert.equal(found?.tokens, count(whole) > limit ? count(whole) : undefined);
        if (!found) return;
        const lineEnd = whole.indexOf("\n", found.offset) + 1 || whole.length;
        assert.ok(count(whole.slice(0, found.offset)) <= limit && count(whole.slice(0, lineEnd)) > limit);
      },
    );
    fc.assert(property, { seed: 4, numRuns: 60 });
  });
});
