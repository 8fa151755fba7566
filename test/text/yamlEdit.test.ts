import assert from "node:assert/strict";
import fc from "fast-check";
import { parse, stringify } from "yaml";
import { rewriteYaml } from "../../server/src/text/yamlEdit";
import { SourceText } from "../../server/src/text/sourceText";
import type { Settings } from "../../shared/src/settingsTree";

const rewrite = (text: string, wanted: Settings, name = "/a.token-policy.yaml"): string =>
  rewriteYaml(new SourceText(name, text), wanted).raw;

describe("rewriting YAML", () => {
  const cases: Record<string, [string, Settings, string]> = {
    "changes a value and nothing around it": [
      "# Why.\na:   6     # six\n\nb: 'x'\n",
      { a: 12, b: "x" },
      "# Why.\na:   12     # six\n\nb: 'x'\n",
    ],
    "adds a key after the last, at its depth": [
      "m:\n    a: 1 # one\n# end",
      { m: { a: 1, b: 2 }, c: { d: true } },
      "m:\n    a: 1 # one\n    b: 2\nc:\n  d: true\n# end",
    ],
    "removes a bare key": ["a: 1\nb: 2\n", { b: 2 }, "b: 2\n"],
    "switches off a key that has a comment above it": [
      "a: 1\n# Why\n# b.\nb: 2\n# c\nc: 3\n",
      { a: 1, c: 3 },
      "a: 1\n# Why\n# b.\n# b: 2\n# c\nc: 3\n",
    ],
    "keeps the file's header, and a setting that is switched off": [
      "# Ours.\na: 1\n# off: 1\nb: 2\nc: 3\n",
      { c: 3 },
      "# Ours.\n# a: 1\n# off: 1\nc: 3\n",
    ],
    "adds to a list, and keeps a value's quotes": [
      "t:\n- a # first\nm: 'x'\nu: [a]\n",
      { t: ["a", { p: 1 }], m: "y", u: ["a", "b"] },
      "t:\n- a # first\n- p: 1\nm: 'y'\nu: [a, b]\n",
    ],
    "switches off a key that has a comment": ["a: 1 # why\nb: 2\n", { b: 2 }, "# a: 1 # why\nb: 2\n"],
    "keeps the comments of a list that it replaces": [
      "t:\n  # reads\n  - a # first\n  - b\nz: 1\n",
      { t: ["b", "x, y"], z: 1 },
      '# reads\n# first\nt: [ b, "x, y" ]\nz: 1\n',
    ],
    "edits inside braces": ["g: { a: 1, b: 2 } # g\n", { g: { b: 2, c: 3 } }, "g: { b: 2, c: 3 } # g\n"],
    "fills a key that has no value": ["a: # unset\nb: 1\n", { a: 5, b: 1 }, "a: 5 # unset\nb: 1\n"],
    "fills a file of comments": ["# Soon.", { a: 1 }, "# Soon.\na: 1\n"],
    "keeps a BOM and CRLF": ["\uFEFFa: 1 # x\r\n", { a: 2, b: 3 }, "\uFEFFa: 2 # x\r\nb: 3\r\n"],
    "keeps JSON as JSON": ['{\n  "a": 1,\n  "b": 2\n}\n', { a: 1, c: ["x"] }, '{\n  "a": 1,\n  "c": ["x"]\n}\n'],
  };
  for (const [name, [text, wanted, expected]] of Object.entries(cases)) {
    it(name, () => assert.equal(rewrite(text, wanted), expected));
  }

  it("refuses a change that an anchor would spread, and a file that does not parse", () => {
    assert.throws(() => rewrite("a: &n { x: 1 }\nb: *n\n", { a: { x: 2 }, b: { x: 1 } }), /anchor/);
    assert.throws(() => rewrite("a: [\n", { a: 1 }), /does not parse/);
  });

  it("reaches any settings from any others, with every comment kept", () => {
    const key = fc.constantFrom("a", "b", "sql_*", "*", "x: y", "#");
    const leaf = fc.oneof(fc.nat(), fc.boolean(), fc.constant(null), key, fc.array(key, { maxLength: 3 }));
    const map = <T>(value: fc.Arbitrary<T>): fc.Arbitrary<Settings> =>
      fc.dictionary(key, value, { noNullPrototype: true });
    const settings = map(fc.oneof(leaf, map(fc.oneof(leaf, map(leaf)))));
    const style = fc.constantFrom("block" as const, "flow" as const);
    fc.assert(
      fc.property(settings, settings, style, (from, to, collectionStyle) => {
        const lines = stringify(from, { collectionStyle, lineWidth: 30 }).trimEnd().split("\n");
        const comments = lines.map((_, index) => (index % 2 === 0 ? ` # note ${index};` : ""));
        const above = lines.map((_, index) => (index % 3 === 1 ? `  # Above ${index};\n` : ""));
        const text = rewrite(lines.map((line, index) => above[index]! + line + comments[index]!).join("\n"), to);
        assert.deepEqual(parse(text) ?? {}, to);
        for (const comment of [...comments, ...above]) assert.ok(text.includes(comment.trim()), text);

        assert.deepEqual(JSON.parse(rewrite(JSON.stringify(from, null, 2), to, "/policy.json")), to);
      }),
      { seed: 6, numRuns: 200 },
    );
  });
});
