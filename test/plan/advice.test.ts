import assert from "node:assert/strict";
import { reportOn } from "../../server/src/api/accounts";
import { fixFiles as fixProject } from "../../server/src/api/fixes";
import { projectOf } from "../../server/src/api/project";
import type { Workspace } from "../../server/src/project/workspace";
import type { SavingSummary } from "../../shared/src/items";
import { accountsIn, memoryWorkspace, ROOT, type Files } from "../support/memoryWorkspace";
import { numberedLines } from "../support/samples";

const TABLE = `## API reference\n\n| Route | Returns |\n| --- | --- |\n${numberedLines(60, "| GET /things/").replace(/\d+/g, "$& | a thing |")}`;
const TEXT = `# Shop\n\nRun the tests.\n\n${TABLE}`;

const adviceOn = async (files: Files): Promise<SavingSummary[]> =>
  (await reportOn(projectOf(memoryWorkspace(files)))).savings;

async function standing(workspace: Workspace): Promise<Record<string, number>> {
  return Object.fromEntries((await accountsIn(workspace)).map(({ id, totals }) => [id, totals.always]));
}

describe("advice", () => {
  const CASES: Record<string, [Files, string]> = {
    "a file that two runtimes read": [{ "CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": TEXT }, "AGENTS.md"],
    "an imported file": [{ "CLAUDE.md": "@docs/api.md\n", "docs/api.md": TEXT }, "docs/api.md"],
    "a project whose folder tree is sent too": [{ "GEMINI.md": TEXT }, "GEMINI.md"],
  };
  for (const [name, [files, path]] of Object.entries(CASES)) {
    it(`promises what fix then says, and what each account falls by, for ${name}`, async () => {
      const [workspace, targets] = [memoryWorkspace(files), [`${ROOT}/${path}`]];
      const [before, [advice]] = [await standing(workspace), await adviceOn(files)];
      const said: (number | undefined)[] = [];
      for await (const { saving } of fixProject({ workspace, targets, files: targets }, { instructions: true }))
        said.push(saving?.tokens);
      const after = await standing(workspace);
      const fell = Object.fromEntries(Object.keys(before).map((id) => [id, before[id]! - after[id]!]));
      assert.deepEqual(
        [advice!.by_account, advice!.tokens, said],
        [fell, Math.max(...Object.values(fell)), [advice!.tokens]],
      );
    });
  }

  it("removes an exact copy, and leaves a near one to the author", async () => {
    const passage = numberedLines(20, "Weigh each parcel before it leaves dock");
    const titles = async (copy: string): Promise<string[]> =>
      (await adviceOn({ "CLAUDE.md": passage, ".claude/rules/a.md": copy })).map(({ title }) => title);
    assert.deepEqual(await titles(passage), ["Remove what .claude/rules/a.md repeats of CLAUDE.md"]);
    assert.deepEqual(await titles(passage.replace("dock 9", "gate 9")), []);
  });

  it("is never to take orders off every call, nor to change a README or to move private text", async () => {
    const rules = `## Golden rules\n\n${numberedLines(90, "- Ask before you change table")}\n## Style\n\n${numberedLines(90, "- Do not skip check")}`;
    assert.deepEqual(await adviceOn({ "CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": rules }), []);
    assert.deepEqual(await adviceOn({ "CLAUDE.md": "@README.md\n", "README.md": TEXT }), []);
    assert.deepEqual(await adviceOn({ "CLAUDE.md": TEXT, ".gitignore": "CLAUDE.md\n" }), []);
  });
});
