import assert from "node:assert/strict";
import { mock } from "node:test";
import fc from "fast-check";
import { projectOf } from "../../server/src/api/project";
import { dirname } from "../../server/src/files/paths";
import { accountSummary } from "../../server/src/inventory/accounts/account";
import { accountsOf } from "../../server/src/inventory/accounts/accounts";
import { canParse } from "../../server/src/inventory/agents/codeFiles";
import type { Workspace } from "../../server/src/project/workspace";
import { findingsOf, findingsOn } from "../../server/src/rules/findings";
import { accountsIn, check, itemsIn, memoryWorkspace, ROOT } from "../support/memoryWorkspace";
import { numberedLines, skillFile, staticContext } from "../support/samples";

const TOOL = `from langchain_core.tools import tool\n@tool\ndef find(name: str):\n    """${numberedLines(30)}"""\n`;

const VERSIONS: Record<string, string[]> = {
  ".claude/skills/a/SKILL.md": [
    skillFile("[r](r.md)"),
    skillFile("", staticContext("always", "r.md"), "d".repeat(300)),
  ],
  ".claude/skills/a/r.md": [numberedLines(3), numberedLines(201)],
  ".claude/skills/b/SKILL.md": [skillFile(numberedLines(501)), skillFile("", "", "d".repeat(200))],
  "CLAUDE.md": ["@.claude/skills/a/r.md\n", "Short.\n"],
  ".claude/rules/r.md": [numberedLines(201), "---\npaths: [a]\n---\nScoped.\n"],
  ".claude/agents/s.md": [skillFile(), "---\ndescription: No name.\n---\n"],
  ".claude/settings.json": ['{ "skillOverrides": { "a": "off" } }', "{ broken"],
  ".claude/skills/a/t.py": [TOOL, "a = 1\n"],
  "src/t.py": ["a = 1\n", TOOL],
  ".gitignore": ["CLAUDE.md\n", "b/\n"],
  "context-budget.yaml": ["tier: small", "exclude: ['**/a']", "rules: { missing-reference: off }"],
};

describe("a workspace that is kept up to date", () => {
  it("always agrees with one read afresh", async () => {
    const step = fc.record({
      file: fc.constantFrom(...Object.keys(VERSIONS)),
      version: fc.nat(3),
      typed: fc.boolean(),
    });
    const property = fc.asyncProperty(fc.array(step, { minLength: 8, maxLength: 16 }), async (steps) => {
      const workspace = memoryWorkspace({});
      const files: Record<string, string> = {};
      for (const { file, version, typed } of steps) {
        const [path, text] = [`${ROOT}/${file}`, VERSIONS[file]![version]];
        if (text !== undefined && typed && file in files) {
          workspace.setBuffer(path, text);
        } else {
          workspace.setBuffer(path, undefined);
          workspace.fileSystem.mkdirSync(dirname(path), { recursive: true });
          if (text === undefined) workspace.fileSystem.rmSync(path, { force: true });
          else workspace.fileSystem.writeFileSync(path, text);
          workspace.changedOnDisk([path]);
        }
        if (text === undefined) delete files[file];
        else files[file] = text;
        assert.deepEqual(
          [await check(workspace), await itemsIn(workspace), await accountsIn(workspace)],
          [await check(files), await itemsIn(files), await accountsIn(files)],
        );
      }
    });
    await fc.assert(property, { seed: 7, numRuns: 25 });
  });

  it("answers a trial as the changed files would, and is left as it was", async () => {
    const version = fc.record({ file: fc.constantFrom(...Object.keys(VERSIONS)), version: fc.nat(2) });
    const filesOf = (steps: { file: string; version: number }[]): Record<string, string | undefined> =>
      Object.fromEntries(steps.map(({ file, version }) => [file, VERSIONS[file]![version]]));
    const present = (files: Record<string, string | undefined>): Record<string, string> =>
      JSON.parse(JSON.stringify(files)) as Record<string, string>;
    const figures = (workspace: Workspace): unknown => [
      accountsOf(workspace, projectOf(workspace)).flatMap((account) =>
        accountSummary(workspace, account).items.map(({ id, tokens }) => [id, tokens]),
      ),
      findingsOf(workspace, projectOf(workspace).files).map(({ message }) => message),
    ];
    const versions = fc.array(version, { minLength: 1, maxLength: 3 });
    const property = fc.asyncProperty(fc.array(version, { minLength: 5 }), versions, async (start, changes) => {
      const [files, laid] = [present({ ...filesOf(start), ".claude/settings.local.json": "{}" }), filesOf(changes)];
      const [workspace, changed] = [memoryWorkspace(files), memoryWorkspace(present({ ...files, ...laid }))];
      for (const each of [workspace, changed]) await each.settle(() => canParse(each, "t.py"));
      const before = figures(workspace);
      const trial = Object.entries(laid).map(([file, after]) => ({ path: `${ROOT}/${file}`, after }));
      assert.deepEqual(
        workspace.supposing(trial, () => figures(workspace)),
        figures(changed),
      );
      assert.deepEqual(figures(workspace), before);
    });
    await fc.assert(property, { seed: 7, numRuns: 40 });
  });

  it("sees a first CLAUDE.md that is not yet saved, and a lone CR as the end of a line", async () => {
    const workspace = memoryWorkspace({});
    await check(workspace);
    workspace.setBuffer(`${ROOT}/CLAUDE.md`, "One.\rTwo.\n[gone](gone.md)\n");
    assert.deepEqual(await check(workspace), ["warning missing-reference CLAUDE.md:3"]);
  });

  it("keeps nothing for the files of a folder that show no sign, and reads none of them for an edit", async () => {
    const plain = Array.from(
      { length: 20 },
      (_, index) => [`src/${index}.${index % 2 ? "md" : "py"}`, "a = 1\n"] as const,
    );
    const workspace = memoryWorkspace({ ".claude/skills/a/SKILL.md": skillFile(), ...Object.fromEntries(plain) });
    const [get, readFile] = [mock.method(workspace.memo, "get"), mock.method(workspace.fileSystem, "readFileSync")];
    const asked = (spy: typeof get | typeof readFile, index: number): Set<string> =>
      new Set(spy.mock.calls.map((call) => call.arguments[index] as string).filter((key) => key.includes("/src/")));
    assert.deepEqual([await check(workspace), [...asked(get, 1)]], [[], []]);
    assert.equal(asked(readFile, 0).size, 10);

    readFile.mock.resetCalls();
    workspace.setBuffer(`${ROOT}/src/0.py`, TOOL);
    assert.match((await check(workspace)).join(), /oversized-docstring src\/0\.py/);
    assert.deepEqual([...asked(readFile, 0)], [`${ROOT}/src/0.py`]);
  });

  it("sees a tool that was saved from a tab, though nobody told of the change on disk", async () => {
    const [workspace, path] = [memoryWorkspace({ "t.py": "a = 1\n" }), `${ROOT}/t.py`];
    await check(workspace);
    workspace.setBuffer(path, TOOL);
    workspace.fileSystem.writeFileSync(path, TOOL);
    workspace.setBuffer(path, undefined);
    assert.match((await check(workspace)).join(), /oversized-docstring t\.py/);
  });

  it("touches no other file when a skill is edited", async () => {
    const files = Object.fromEntries(["a", "b", "c"].map((name) => [`.claude/skills/${name}/SKILL.md`, skillFile()]));
    const workspace = memoryWorkspace(files);
    await check(workspace);
    const read = workspace.read.bind(workspace);
    const touched = new Set<string>();
    workspace.read = (path) => (touched.add(path), read(path));

    const edited = `${ROOT}/.claude/skills/a/SKILL.md`;
    workspace.setBuffer(edited, skillFile(numberedLines(501)));
    assert.equal(findingsOn(workspace, edited).length, 1);
    assert.deepEqual(
      [...touched].filter((path) => /\/[bc]\//.test(path)),
      [],
    );
  });
});
