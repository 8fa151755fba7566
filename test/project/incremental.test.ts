import assert from "node:assert/strict";
import fc from "fast-check";
import { findingsOn } from "../../server/src/rules/findings";
import { dirname } from "../../server/src/files/paths";
import { accountsIn, check, itemsIn, memoryWorkspace, ROOT } from "../support/memoryWorkspace";
import { numberedLines, skillFile, staticContext } from "../support/samples";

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
