import assert from "node:assert/strict";
import { query } from "../../server/src/project/workspace";
import { memoryWorkspace, ROOT } from "../support/memoryWorkspace";

const FILE = `${ROOT}/a/note.md`;

describe("a file in an editor", () => {
  it("exists from the moment that it is typed", () => {
    const workspace = memoryWorkspace({});
    assert.equal(workspace.exists(FILE), false);
    workspace.setBuffer(FILE, "New.");
    assert.equal(workspace.exists(FILE), true);
  });

  for (const [typed, left] of [
    ["Saved.", undefined],
    ["Unsaved.", "Unsaved."],
  ]) {
    it(`is ${left ?? "gone"} once it is deleted on disk with the tab holding ${typed}`, () => {
      const workspace = memoryWorkspace({ [FILE]: "\uFEFFSaved." });
      workspace.setBuffer(FILE, typed);
      assert.equal(workspace.read(FILE)?.text, typed);
      workspace.fileSystem.rmSync(FILE);
      workspace.changedOnDisk([FILE]);
      assert.deepEqual([workspace.read(FILE)?.text, workspace.exists(FILE)], [left, left !== undefined]);
    });
  }

  it("has its own text in each tab that a link opened", () => {
    const workspace = memoryWorkspace({ [FILE]: "Saved." });
    for (const link of ["b", "c"]) workspace.fileSystem.symlinkSync(`${ROOT}/a`, `${ROOT}/${link}`);
    const texts = (): unknown[] => ["a", "b", "c"].map((name) => workspace.read(`${ROOT}/${name}/note.md`)?.text);
    workspace.setBuffer(FILE, "Saved.");
    workspace.setBuffer(`${ROOT}/b/note.md`, "Typed.");
    assert.deepEqual(texts(), ["Saved.", "Typed.", "Typed."]);
    workspace.setBuffer(FILE, undefined);
    assert.deepEqual(texts(), ["Typed.", "Typed.", "Typed."]);
  });

  it("keeps the byte order mark that the editor hides", () => {
    const workspace = memoryWorkspace({ [FILE]: "\uFEFFSaved." });
    workspace.setBuffer(FILE, "Typed.");
    assert.equal(workspace.hasByteOrderMark(FILE), true);
  });
});

describe("the memo", () => {
  it("follows a link that is pointed elsewhere", () => {
    const workspace = memoryWorkspace({ "a.md": "A", "b.md": "B" });
    const link = `${ROOT}/link.md`;
    for (const name of ["a", "b"]) {
      if (workspace.exists(link)) workspace.fileSystem.unlinkSync(link);
      workspace.fileSystem.symlinkSync(`${ROOT}/${name}.md`, link);
      workspace.changedOnDisk([link]);
      assert.equal(workspace.realPath(link), `${ROOT}/${name}.md`);
    }
  });

  function counted(): { workspace: ReturnType<typeof memoryWorkspace>; ask: () => void; computed: string[] } {
    const workspace = memoryWorkspace({});
    const computed: string[] = [];
    const inner = query((_, text) => computed.push(text));
    const outer = query((_, path) => inner(workspace, workspace.read(path)!.text));
    return { workspace, computed, ask: () => void outer(workspace, FILE) };
  }

  it("forgets what nothing reads any more", () => {
    const { workspace, ask, computed } = counted();
    for (const text of ["a", "a", "b", "a"]) {
      workspace.setBuffer(FILE, text);
      ask();
    }
    assert.deepEqual(computed, ["a", "b", "a"]);
  });

  it("forgets what was asked of a file once it is closed", () => {
    const { workspace, ask, computed } = counted();
    for (let round = 0; round < 2; round++) {
      workspace.setBuffer(FILE, "a");
      ask();
      workspace.setBuffer(FILE, undefined);
    }
    assert.deepEqual(computed, ["a", "a"]);
  });
});
