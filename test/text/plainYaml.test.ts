import assert from "node:assert/strict";
import fc from "fast-check";
import { plainPairs } from "../../server/src/text/plainYaml";
import { parseYaml } from "../../server/src/text/yaml";

describe("plain lines of YAML", () => {
  it("are read with or without quotes", () => {
    const yaml = `name: deploy\ndescription: 'Ship it: the user''s way'\nargument-hint: "[env]"`;
    assert.deepEqual(plainPairs(yaml), {
      name: "deploy",
      description: "Ship it: the user's way",
      "argument-hint": "[env]",
    });
  });

  it("are read as the full parser reads them, or left to it", () => {
    const WORDS = ["Use", "it", "true", "Null", "1e3", "é", "😀"];
    const SIGNS = [..." :#'\"\\-*&!|>[]{},%@`~?\t\n\r\u00a0\u0085\u2028\ufeff", ": ", " #", "''"];
    const parts = fc.array(fc.oneof(fc.constantFrom(...WORDS), fc.constantFrom(...SIGNS)), { maxLength: 4 });
    const line = fc
      .tuple(fc.constantFrom("name", "a-b", "when_to", "null", "constructor"), fc.constantFrom("", "'", '"'), parts)
      .map(([key, quote, text]) => `${key}: ${quote}${text.join("")}${quote}`);
    let read = 0;
    const agrees = (lines: string[]): void => {
      const yaml = lines.join("\n");
      const pairs = plainPairs(yaml);
      if (!pairs) return;
      read++;
      const { value, problem } = parseYaml(`${yaml}\n`);
      assert.deepEqual([pairs, undefined], [value, problem]);
    };
    fc.assert(fc.property(fc.array(line, { minLength: 1, maxLength: 2 }), agrees), { seed: 7, numRuns: 5000 });
    assert.ok(read > 500, `only ${read} were plain`);
  });
});
