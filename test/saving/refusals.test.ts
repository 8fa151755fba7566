import assert from "node:assert/strict";
import { filesOn, fixFiles, oversizedBody, SKILL } from "../support/fixing";
import { check, memoryWorkspace, ROOT, type Files } from "../support/memoryWorkspace";
import { commit, git, write } from "../support/repository";
import { oversizedToolModule, skillFile } from "../support/samples";
import { runCli, scratchFolder } from "../support/scratch";

const HELP = { "help.py": 'def tool_help(name):\n    return open(f"tool_help/{name}.md").read()\n' };
const LONG = { [SKILL]: skillFile(oversizedBody()) };

async function assertHeldBack(files: Files, links: Record<string, string>, reason: RegExp): Promise<void> {
  const workspace = memoryWorkspace(files);
  for (const [path, target] of Object.entries(links)) workspace.fileSystem.symlinkSync(target, `${ROOT}/${path}`);
  const before = filesOn(workspace.fileSystem);
  const fixed = await fixFiles(workspace);
  assert.deepEqual(fixed.files, before);
  assert.match(fixed.heldBack.join(), reason);
}

describe("what a fix may write", () => {
  it("is no committed file, for text that git ignores", () =>
    assertHeldBack(
      { ".gitignore": "CLAUDE.md\n", "CLAUDE.md": oversizedBody() },
      {},
      /private text could be committed/,
    ));

  for (const rules of ["references/\n", "*.md\n!SKILL.md\n"]) {
    it(`is no file that git ignores by ${JSON.stringify(rules)}, for committed text`, () =>
      assertHeldBack({ ...LONG, ".gitignore": rules }, {}, /would leave the repository/));
  }

  it("is no file of another repository", () =>
    assertHeldBack({ ...LONG, [SKILL.replace("SKILL.md", "references/.git/HEAD")]: "" }, {}, /another git repository/));

  it("is judged in any letter case where git is", () => {
    const root = commit(scratchFolder({ ".gitignore": "claude.md\n" }));
    git(root, "config", "core.ignoreCase", "true");
    write(root, "CLAUDE.md", oversizedBody());
    assert.match(runCli(root, "fix", "--instructions").stdout, /private text could be committed/);
  });

  it("is an ignored file, for text that is ignored too", async () => {
    const { created } = await fixFiles({ ".gitignore": "CLAUDE.md\nagent-docs/\n", "CLAUDE.md": oversizedBody() });
    assert.deepEqual(created, ["agent-docs/examples.md"]);
  });

  const tool = {
    ...HELP,
    "t.py": oversizedToolModule("find"),
    ".env": "A=1\n",
    ".git/config": "[core]\n",
    "notes.md": "Mine.\n",
  };
  for (const target of [".env", ".git/config", "notes.md"]) {
    it(`is not ${target}, through a link`, () =>
      assertHeldBack({ ...tool, "tool_help/other.md": "" }, { "tool_help/find.md": `../${target}` }, /leads to/));
  }

  it("is in no folder behind a link", () =>
    assertHeldBack({ ...LONG, "docs/a.md": "" }, { "review/references": "../docs" }, /leads to/));

  for (const second of ["a/u.py", "b/t.py"]) {
    it(`is no pointer that serves another tool of that name, as from ${second}`, async () => {
      const { files, heldBack } = await fixFiles({
        ...HELP,
        "a/t.py": oversizedToolModule("find"),
        [second]: oversizedToolModule("find", "Count it."),
      });
      assert.deepEqual([files["a/t.py"]!.includes("tool_help("), files[second]!.includes("tool_help(")], [true, false]);
      assert.match(heldBack.join(), /already serves the tool of that name in a\/t\.py/);
    });
  }

  it("is a module once, for all its docstrings", async () => {
    const names = ["first", "second", "third"];
    const { changes, created, workspace } = await fixFiles({
      ...HELP,
      "t.py": names.map((name) => oversizedToolModule(name)).join("\n"),
    });
    assert.deepEqual(
      changes.map(({ title }) => title),
      ["Shorten 3 docstrings"],
    );
    assert.deepEqual([created, await check(workspace)], [names.map((name) => `tool_help/${name}.md`), []]);
  });
});
