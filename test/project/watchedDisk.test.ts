import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { newWorkspace } from "../../server/src/api/project";
import { WatchedDisk } from "../../server/src/files/watchedDisk";
import type { Workspace } from "../../server/src/project/workspace";
import { check, HOME, itemsIn, memoryDisk, ROOT, type Files } from "../support/memoryWorkspace";

/** Old enough that their dates can be trusted. */
async function watched(files: Files): Promise<{ workspace: Workspace; disk: WatchedDisk }> {
  const fileSystem = memoryDisk(files);
  await setTimeout(120);
  const disk = new WatchedDisk(fileSystem);
  return { disk, workspace: newWorkspace(fileSystem, { roots: [ROOT], home: HOME }, disk) };
}

describe("a disk with no watcher", () => {
  it("tells of a missing file that appears, unless nothing links to it any longer", async () => {
    const { workspace, disk } = await watched({ "CLAUDE.md": "Hello.\n" });
    for (const name of ["half", "whole"]) {
      workspace.setBuffer(`${ROOT}/CLAUDE.md`, `See [this](/away/${name}.md) and @/away/${name}.md\n`);
      await check(workspace);
    }
    disk.update(workspace);
    const update = (name: string): boolean => {
      workspace.fileSystem.mkdirSync("/away", { recursive: true });
      disk.update(workspace);
      workspace.fileSystem.writeFileSync(`/away/${name}.md`, "Here.\n");
      return disk.update(workspace);
    };
    assert.deepEqual([update("half"), update("whole")], [false, true]);
  });

  it("finds a tool that is written into a source file which had none", async () => {
    const { workspace, disk } = await watched({ "src/a.py": "a = 1\n" });
    assert.deepEqual(await itemsIn(workspace), []);
    const tool = 'from agents import function_tool\n@function_tool\ndef find():\n    """Find it."""\n';
    workspace.fileSystem.writeFileSync(`${ROOT}/src/a.py`, tool);
    disk.update(workspace);
    assert.deepEqual(
      (await itemsIn(workspace)).map(({ name }) => name),
      ["find"],
    );
  });
});
