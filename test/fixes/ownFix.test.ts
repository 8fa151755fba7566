import assert from "node:assert/strict";
import { isHeldBack, saveChange } from "../../server/src/api/fixes";
import { changeOf } from "../../server/src/fixes/fix";
import { fixesFor } from "../../server/src/fixes/rules";
import type { OwnFix } from "../../server/src/rules/rule";
import type { Workspace } from "../../server/src/project/workspace";
import { filesOn } from "../support/fixing";
import { memoryWorkspace, ROOT } from "../support/memoryWorkspace";

async function make(workspace: Workspace, name: string, fix: Omit<OwnFix, "title">): Promise<Record<string, string>> {
  const source = workspace.read(`${ROOT}/${name}`)!;
  const place = { source, span: { start: 0, end: 0 }, checkedPath: source.path };
  const finding = { ...place, rule: "unreadable-file", severity: "warning", message: "" } as const;
  const [usual] = fixesFor(workspace, { ...finding, fix: { ...fix, title: "Mend it" } });
  const change = changeOf(usual!, { toolHelp: "require", unsafe: false });
  assert.ok(!isHeldBack(change));
  await saveChange(workspace, change, [ROOT]);
  return filesOn(workspace.fileSystem);
}

describe("a finding's own fix", () => {
  const moveTo = `${ROOT}/skills/x/SKILL.md`;

  it("moves a file, with its links and line endings", async () => {
    const workspace = memoryWorkspace({ "skills/x.md": "[a](a.md#top) [b](later.md)\r\n", "skills/a.md": "" });
    assert.deepEqual(await make(workspace, "skills/x.md", { moveTo }), {
      "skills/a.md": "",
      "skills/x/SKILL.md": "[a](../a.md#top) [b](later.md)\r\n",
    });
  });

  it("does not move a file over another", async () => {
    const files = { "skills/x.md": "Flat.\n", "skills/x/SKILL.md": "Mine.\n" };
    const workspace = memoryWorkspace(files);
    await assert.rejects(make(workspace, "skills/x.md", { moveTo }), /it already exists\. Nothing was changed/);
    assert.deepEqual(filesOn(workspace.fileSystem), files);
  });

  it("removes a BOM", async () => {
    const files = await make(memoryWorkspace({ "a.md": "\uFEFFText.\r\n" }), "a.md", { dropsBom: true });
    assert.deepEqual(files, { "a.md": "Text.\r\n" });
  });

  it("removes a copy only while the disk has the other", async () => {
    const workspace = memoryWorkspace({ "a.md": "Twice.\n", "b.md": "Twice.\n" });
    const fix = { edits: [{ start: 0, end: 7, text: "" }], keptIn: workspace.read(`${ROOT}/b.md`) };
    workspace.fileSystem.writeFileSync(`${ROOT}/b.md`, "Gone.\n");
    await assert.rejects(make(workspace, "a.md", fix), /b\.md/);
    workspace.fileSystem.writeFileSync(`${ROOT}/b.md`, "Twice.\n");
    assert.deepEqual(await make(workspace, "a.md", fix), { "a.md": "", "b.md": "Twice.\n" });
  });
});
