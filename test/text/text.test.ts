import assert from "node:assert/strict";
import { countChars, countLines } from "../../server/src/text/counting";
import { SourceText } from "../../server/src/text/sourceText";
import { tokenizerFor } from "../../server/src/text/tokenizers";

describe("counting", () => {
  it("does not start a line after a final newline", () => {
    assert.deepEqual(["", "a", "a\n", "a\n\n", "a\nb"].map(countLines), [0, 1, 1, 2, 2]);
  });

  it("counts code points", () => {
    assert.equal(countChars("a🚚é"), 3);
    assert.equal(tokenizerFor("estimate").count("🚚🚚🚚🚚🚚"), 2);
  });

  it("reads a special token as ordinary text", () => {
    assert.equal(tokenizerFor("o200k_base").count("<|endoftext|>"), 7);
  });

  it("counts one enormous word in parts", () => {
    assert.equal(tokenizerFor("o200k_base").count("a".repeat(2 ** 22)), 2 ** 22 / 8);
  });
});

describe("a source text", () => {
  it("is measured without its BOM and carriage returns", () => {
    assert.equal(new SourceText("/a", "\uFEFFone\r\ntwo\r\n").text, "one\ntwo\n");
  });

  it("keeps its BOM and mixed line endings through an edit", () => {
    const source = new SourceText("/a", "\uFEFFone\r\ntwo\nthree\r\n");
    const edited = source.withEdits([
      { start: 8, end: 13, text: "3\n4" },
      { start: 0, end: 0, text: "> " },
    ]);
    assert.equal(edited.raw, "\uFEFF> one\r\ntwo\n3\r\n4\r\n");
  });

  it("refuses edits that overlap", () => {
    const edit = { start: 0, end: 2, text: "" };
    assert.throws(() => new SourceText("/a", "abc").withEdits([edit, { ...edit, start: 1 }]), /overlap/);
  });
});
