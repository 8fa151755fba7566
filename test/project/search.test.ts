import assert from "node:assert/strict";
import { pathOf, uriOf } from "../../server/src/lsp/locations";
import { canonicalPath, isWithin, relative, resolve, selfAndAncestors } from "../../server/src/files/paths";
import { filesUnder, rootOf } from "../../server/src/project/search";
import type { Workspace } from "../../server/src/project/workspace";
import { HOME, memoryWorkspace, ROOT, type Files } from "../support/memoryWorkspace";

const empty = (...paths: string[]): Files => Object.fromEntries(paths.map((path) => [path, ""]));
const found = (workspace: Workspace, folder = ROOT): string[] =>
  filesUnder(workspace, folder)
    .map((path) => path.slice(ROOT.length + 1))
    .filter((path) => path.endsWith(".md"));

describe("search", () => {
  it("enters hidden folders, and skips repositories' insides, packages and virtual environments", () => {
    const files = empty(".olav/a.md", ".git/b.md", "web/node_modules/c.md", "env/pyvenv.cfg", "env/d.md", "venv/e.md");
    assert.deepEqual(found(memoryWorkspace(files)), [".olav/a.md", "venv/e.md"]);
  });

  it("honours each .gitignore, but for names that a runtime loads", () => {
    const workspace = memoryWorkspace({
      ...empty("build/a.md", "draft-1.md", "docs/draft-2.md", "docs/draft-3.md", "CLAUDE.local.md", ".claude/b.md"),
      ".gitignore": "\uFEFFbuild/\r\ndraft-*\r\n*.local.md\r\n.claude/\r\n",
      "docs/.gitignore": "!draft-3.md\n",
    });
    assert.deepEqual(found(workspace), [".claude/b.md", "CLAUDE.local.md", "docs/draft-3.md"]);
    assert.deepEqual(found(workspace, `${ROOT}/build`), ["build/a.md"]);
  });

  it("skips what the nearest configuration excludes", () => {
    const files = empty("drafts/a.md", "b.md", "pkg/old/c.md", "pkg/drafts/d.md");
    const configurations = {
      "context-budget.yaml": 'exclude: ["drafts/**"]',
      "pkg/context-budget.yaml": "exclude: [./old/]",
    };
    assert.deepEqual(found(memoryWorkspace({ ...files, ...configurations })), ["b.md", "pkg/drafts/d.md"]);
  });

  it("tells letter case apart in a .gitignore", () => {
    assert.deepEqual(found(memoryWorkspace({ "manifest/a.md": "", ".gitignore": "MANIFEST\n" })), ["manifest/a.md"]);
  });

  for (const [globs, kept] of [
    ['["vendor/**", "!vendor/ours"]', ["a.md", "vendor/ours/c.md"]],
    ['["!vendor/**"]', ["vendor/b.md", "vendor/ours/c.md"]],
    ["['.\\vendor\\**']", ["a.md"]],
    ["['vendor\\*.md']", ["a.md", "vendor/ours/c.md"]],
  ] as const) {
    it(`excludes ${globs}`, () => {
      const files = { ...empty("a.md", "vendor/b.md", "vendor/ours/c.md"), "context-budget.yaml": `exclude: ${globs}` };
      assert.deepEqual(found(memoryWorkspace(files)), kept);
    });
  }

  it("skips Claude Code's copies of the project, unless one is the project", () => {
    const workspace = memoryWorkspace({ ...empty("a.md", ".claude/worktrees/w/a.md"), ".gitignore": ".claude/\n" });
    assert.deepEqual(found(workspace), ["a.md"]);
    assert.deepEqual(found(workspace, `${ROOT}/.claude/worktrees/w`), [".claude/worktrees/w/a.md"]);
  });

  it("finds a skill that is a link to a file of another name, once", () => {
    const workspace = memoryWorkspace(empty("README.md", "a/x", "b/x"));
    for (const name of ["a", "b"]) workspace.fileSystem.symlinkSync(`${ROOT}/README.md`, `${ROOT}/${name}/SKILL.md`);
    assert.deepEqual(found(workspace), ["README.md", "a/SKILL.md"]);
  });

  it("finds a linked file once, by its own path, and ends at a loop", () => {
    const workspace = memoryWorkspace(empty("z/a.md", "/elsewhere/b.md", "/c.md"));
    for (const [name, target] of Object.entries({ a: `${ROOT}/z`, loop: ROOT, top: "/", out: "/elsewhere", x: "/x" })) {
      workspace.fileSystem.symlinkSync(target, `${ROOT}/${name}`);
    }
    assert.deepEqual(found(workspace), ["z/a.md", "out/b.md"]);
  });

  it("does not search the whole home folder for a loose file in it", () => {
    const workspace = memoryWorkspace(empty(`${HOME}/a.py`, `${HOME}/photos/b.py`));
    assert.deepEqual(filesUnder(workspace, rootOf(workspace, `${HOME}/a.py`)), [`${HOME}/a.py`]);
  });
});

describe("paths", () => {
  it("has one spelling for either separator and either case of drive", () => {
    for (const path of ["c:\\Users\\Zoë\\my skills\\", "C:/Users/Zoë/x/../my skills"]) {
      assert.equal(canonicalPath(path), "C:/Users/Zoë/my skills");
    }
    assert.equal(canonicalPath("\\\\server\\share\\a"), "//server/share/a");
  });

  it("reads and writes URIs with drives, spaces and accents", () => {
    for (const uri of ["file:///c%3A/Zo%C3%AB/my%20skills/SKILL.md", "file:///C:/Zoë/my skills/SKILL.md"]) {
      assert.equal(pathOf(uri), "C:/Zoë/my skills/SKILL.md");
    }
    assert.equal(uriOf("C:/Zoë/a b#.md"), "file:///c%3A/Zo%C3%AB/a%20b%23.md");
    assert.equal(pathOf("untitled:Untitled-1"), undefined);
  });

  it("stays on a drive or a share", () => {
    assert.deepEqual(
      [resolve("//server/share/a", "./r.md"), resolve("//server/share/a", "..\\..\\r.md"), resolve("C:/a", "d:\\b")],
      ["//server/share/a/r.md", "//server/share/r.md", "D:/b"],
    );
    assert.deepEqual(
      [relative("//wsl.localhost/Debian/a", "//WSL.localhost/Debian/b/c.md"), relative("C:/a", "D:/b")],
      ["../b/c.md", "D:/b"],
    );
  });

  it("walks up to a drive or the root", () => {
    assert.deepEqual([...selfAndAncestors("C:/a/b")], ["C:/a/b", "C:/a", "C:/"]);
    assert.deepEqual([...selfAndAncestors("/a/b")], ["/a/b", "/a", "/"]);
    assert.deepEqual([...selfAndAncestors("//server/share/a")], ["//server/share/a", "//server/share"]);
    assert.deepEqual([isWithin("C:/", "C:/a"), isWithin("/a", "/ab")], [true, false]);
  });
});
