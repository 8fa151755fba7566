import assert from "node:assert/strict";
import { fixFiles, oversizedBody, SKILL } from "../support/fixing";
import { check } from "../support/memoryWorkspace";
import { oversizedToolModule, skillFile } from "../support/samples";

describe("quoting a description", () => {
  const QUOTED = {
    "Ship it: build and tag": '"Ship it: build and tag"',
    "Post to the #ops channel": '"Post to the #ops channel"',
    'Say "it\'s done": use C:\\temp': "'Say \"it''s done\": use C:\\temp'",
    "Use when:\n  a build fails": '"Use when:\n  a build fails"',
  };
  for (const [typed, quoted] of Object.entries(QUOTED)) {
    it(`changes only the value in ${JSON.stringify(typed)}`, async () => {
      const keys = "# mine\nmodel:   'fast'\n";
      const { files, workspace } = await fixFiles({ [SKILL]: skillFile("Body.\n", keys, typed) });
      assert.equal(files[SKILL], skillFile("Body.\n", keys, quoted));
      assert.deepEqual(await check(workspace), []);
    });
  }

  it("is held back where quotes would swallow a line that may be something else", async () => {
    const { changes, heldBack } = await fixFiles({ [SKILL]: skillFile("Body.\n", "", "Ship it: now\nor never") });
    assert.deepEqual([changes, heldBack.length], [[], 1]);
  });

  it("comes first, so that a move can then edit the frontmatter", async () => {
    const { workspace } = await fixFiles({
      [SKILL]: skillFile(oversizedBody(), "static_context_mode: lazy\n", "Ship: now"),
    });
    assert.deepEqual(await check(workspace), []);
  });
});

describe("fixing docstrings", () => {
  const tools = {
    "tools/a.py": oversizedToolModule("first") + oversizedToolModule("second"),
    "other/b.py": oversizedToolModule("third"),
  };

  it("is held back until something serves the help files", async () => {
    const { created, heldBack } = await fixFiles(tools);
    assert.deepEqual(created, []);
    assert.deepEqual(
      heldBack.map((reason) => reason.includes("--create-tool-help")),
      [true, true, true],
    );
  });

  it("writes one help tool for the workspace, and says how to register it", async () => {
    const { created, changes, workspace } = await fixFiles(tools, { createToolHelp: true });
    const help = [
      "other/tool_help/third.md",
      "other/tool_help.py",
      "tools/tool_help/first.md",
      "tools/tool_help/second.md",
    ];
    assert.deepEqual(created, help);
    assert.deepEqual(
      changes.map(({ notes }) => notes.some((note) => note.includes("tool_help.py"))),
      [true, false],
    );
    assert.deepEqual(await check(workspace), []);
    assert.deepEqual((await fixFiles(workspace, { createToolHelp: true })).changes, []);
  });

  it("adds to a help file in that file's line endings", async () => {
    const { files } = await fixFiles(
      { "a.py": oversizedToolModule("first"), "tool_help/first.md": "Mine.\r\n" },
      { createToolHelp: true },
    );
    assert.match(files["tool_help/first.md"]!, /^Mine\.\r\n\r\nLook it up\.\r\n[^]*detail 30\r\n$/);
  });
});
