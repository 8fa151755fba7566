import assert from "node:assert/strict";
import fc from "fast-check";
import { withValue } from "../../server/src/text/dataEdits";
import { SourceText } from "../../server/src/text/sourceText";

const edit = (name: string, text: string, path: string[], value: unknown): string =>
  withValue(new SourceText(`/${name}`, text), path, value).raw;

describe("changing a value in another program's settings", () => {
  it("lays a new key out as its neighbours are, below a comment that belongs to the last", () => {
    const text = '{\r\n\t"a": 1 // mine\r\n}\r\n';
    assert.equal(
      edit("s.jsonc", text, ["b", "c"], true),
      '{\r\n\t"a": 1, // mine\r\n\t"b": {\r\n\t\t"c": true\r\n\t}\r\n}\r\n',
    );
    assert.equal(edit("s.json", '{ "deny": ["a"] }', ["deny"], ["a", "b"]), '{ "deny": ["a", "b"] }');
    assert.equal(edit("s.json", "", ["a"], 1), '{\n  "a": 1\n}\n');
  });

  it("keeps every other line of TOML, and its comments", () => {
    const text = "# mine\nmodel   = 'x'  # why\nn = 1_000 \n\n[tools]\nweb = true";
    assert.equal(edit("c.toml", text, ["limit"], 5), text.replace("1_000 \n", "1_000 \nlimit = 5\n"));
  });

  it("keeps a TOML comment with what it describes, and through any removal", () => {
    const text = "a = 1\n\n# The docs.\n[docs]\nb = 2\n";
    assert.equal(edit("c.toml", text, ["c"], 3), text.replace("1\n", "1\nc = 3\n"));
    assert.equal(
      edit("c.toml", "# above\nc = 3 # beside\n# below\n[t]\n", ["c"], undefined),
      "# above\n# beside\n# below\n[t]\n",
    );
    assert.equal(edit("c.toml", "c = 3 # beside\n", ["c"], 4), "c = 4 # beside\n");
  });

  it("gives back the same TOML once what was added is taken out", () => {
    const gap = fc.constantFrom("", "\n", "# c\n", "\n# c\n\n", "  # c\n");
    const toml = fc
      .tuple(
        gap,
        fc.constantFrom("", "m = 'x' # why\n", 'p = """\n# text\n\n"""\n'),
        gap,
        fc.constantFrom("", "[t]\nn = 1\n", "[t.u]\nn = 1\n"),
        gap,
        fc.boolean(),
      )
      .map(([a, b, c, d, e, ends]) => (a + b + c + d + e).replace(/(?<=\S)\n$/, ends ? "\n" : ""));
    const change = fc.constantFrom<[string[], unknown, number]>(
      [["key"], 1, 1],
      [["t", "key"], false, 2],
      [["new", "deep", "key"], "x", 1],
      [["skills", "config"], [{ path: "/a", enabled: false }], 1],
    );
    const property = fc.property(toml, change, (text, [path, value, depth]) => {
      const added = path.slice(0, text.includes("[t") ? depth : 1);
      assert.equal(edit("c.toml", edit("c.toml", text, path, value), added, undefined), text);
    });
    fc.assert(property, { seed: 4, numRuns: 400 });
  });

  it("names a file that does not parse", () =>
    assert.throws(() => edit("s.json", '{ "a": ', ["b"], 1), /does not parse/));

  it("gives back the same bytes once what was added is taken out", () => {
    const gap = fc.constantFrom("", " ", "\n  ", "\n\t", " /* c */ ", " // c\n  ");
    const json = fc
      .tuple(gap, gap, gap, gap, gap, fc.constantFrom("", ","))
      .map(([a, b, c, d, e, comma]) => `{${a}"list": [${b}"x"${comma}${c}],${d}"n": 1${comma}${e}}\n`);
    const property = fc.property(
      json,
      fc.constantFrom("\n", "\r\n"),
      fc.constantFrom("", "\uFEFF"),
      (clean, eol, bom) => {
        const text = bom + clean.replaceAll("\n", eol);
        const changed = edit("s.jsonc", edit("s.jsonc", text, ["list"], ["x", "y", "z"]), ["more", "key"], 2);
        assert.equal(edit("s.jsonc", edit("s.jsonc", changed, ["list"], ["x"]), ["more"], undefined), text);
      },
    );
    fc.assert(property, { seed: 3, numRuns: 300 });
  });
});
