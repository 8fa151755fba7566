import assert from "node:assert/strict";
import { newWorkspace } from "../../server/src/api/project";
import type { FileSystem } from "../../server/src/files/disk";
import type { Change } from "../../server/src/fixes/change";
import { changeOf } from "../../server/src/fixes/fix";
import { fitFix } from "../../server/src/fixes/move/fitToBudget";
import type { Workspace } from "../../server/src/project/workspace";
import { saveChange } from "../../server/src/saving/saveChange";
import { filesOn, fixFiles, oversizedBody, section, SKILL, watched } from "../support/fixing";
import { memoryDisk, ROOT, type Files } from "../support/memoryWorkspace";
import { oversizedToolModule, skillFile, staticContext } from "../support/samples";

const TEXT = skillFile(oversizedBody());
const PATH = `${ROOT}/${SKILL}`;
const WRITING = /^(?:mkdir|open|writeFile|fsync|chmod|rename|access)Sync$/;

const workspaceOn = (disk: FileSystem): Workspace => newWorkspace(disk, { roots: [ROOT] });
const failure = (code: string): Error => Object.assign(new Error(code), { code });

describe("saving a fix", () => {
  const CASES: Record<string, Files> = {
    "two new files": { [SKILL]: skillFile(oversizedBody() + section("## Samples", 60)) },
    "an added help text": {
      "a.py": oversizedToolModule("find", "Find it."),
      "tool_help/find.md": "Mine.\n",
    },
  };
  for (const [name, files] of Object.entries(CASES)) {
    it(`takes back ${name}, and says so, wherever the disk fills`, async () => {
      let failing = 0;
      for (; ; failing++) {
        const disk = memoryDisk(files);
        let calls = 0;
        const full = watched(disk, WRITING, (method, [target, bytes]) => {
          if (calls++ !== failing) return;
          if (method === "writeFileSync") disk.writeFileSync(target as number, (bytes as Buffer).subarray(0, 20));
          throw failure("ENOSPC");
        });
        const { heldBack } = await fixFiles(workspaceOn(full), { createToolHelp: true });
        if (calls <= failing) break;
        assert.match(heldBack.join(), /^Cannot write \S+: the disk is full\. Nothing was changed\.$/);
        assert.deepEqual(filesOn(disk), files);
        assert.ok(!disk.existsSync(`${ROOT}/review/references`));
      }
      assert.ok(failing > 10);
    });
  }

  it("has all of the text on disk at every step, so that the process may be killed", async () => {
    const disk = memoryDisk({ [SKILL]: TEXT });
    const copies: number[] = [];
    const count = (): number =>
      copies.push(Object.values(filesOn(disk)).filter((text) => text.includes("- examples 80\n")).length);
    await fixFiles(workspaceOn(watched(disk, WRITING, count)));
    count();
    assert.deepEqual(
      copies.filter((each, index) => each !== copies[index - 1]),
      [1, 2, 1],
    );
  });

  it("names what it could not take back", async () => {
    const refuse = (): never => {
      throw failure("EROFS");
    };
    const { heldBack, files } = await fixFiles(
      workspaceOn(watched(memoryDisk({ [SKILL]: TEXT }), /renameSync/, refuse)),
    );
    assert.match(heldBack.join(), /read-only\. No text is lost, .* review\/references\/examples\.md\.$/);
    assert.equal(files[SKILL], TEXT);
  });

  it("leaves a file that changed since it was read", async () => {
    const disk = memoryDisk({ [SKILL]: TEXT });
    const racing = watched(disk, /accessSync/, () => disk.appendFileSync(PATH, "Just typed.\n"));
    const { heldBack, files } = await fixFiles(workspaceOn(racing));
    assert.match(heldBack.join(), /it has changed since it was read\. Nothing was changed/);
    assert.deepEqual(files, { [SKILL]: `${TEXT}Just typed.\n` });
  });

  it("does not overwrite a file that appeared meanwhile", async () => {
    const disk = memoryDisk({ [SKILL]: TEXT });
    const racing = watched(disk, /openSync/, (_, [path]) => disk.writeFileSync(path as string, "Mine.\n"));
    const { heldBack, files } = await fixFiles(workspaceOn(racing));
    assert.match(heldBack.join(), /examples\.md: it already exists/);
    assert.deepEqual(files, { [SKILL]: TEXT, "review/references/examples.md": "Mine.\n" });
  });

  it("does not rewrite a file that is not UTF-8", async () => {
    const bytes = Buffer.from(`${TEXT}Café\n`, "latin1");
    const workspace = workspaceOn(memoryDisk({ [SKILL]: bytes }));
    workspace.setBuffer(PATH, bytes.toString());
    const { heldBack, created } = await fixFiles(workspace);
    assert.match(heldBack.join(), /SKILL\.md is not valid UTF-8/);
    assert.deepEqual([created, workspace.fileSystem.readFileSync(PATH)], [[], bytes]);
    assert.equal((await fixFiles({ [SKILL]: `${TEXT}\uFFFD\n` })).changes.length, 1);
  });

  it("does not cut a docstring whose help file is not UTF-8", async () => {
    const text = oversizedToolModule("find", "Find it.");
    const input = { "a.py": text, "tool_help/find.md": Buffer.from("Café.\n", "latin1") };
    const { heldBack, files, created } = await fixFiles(input, { createToolHelp: true });
    assert.match(heldBack.join(), /find\.md.* UTF-8/);
    assert.deepEqual([files["a.py"], created], [text, []]);
  });

  it("does not blame a file for an error of ours, and takes its writes back", async () => {
    const disk = memoryDisk({ [SKILL]: TEXT });
    const faulty = watched(disk, /accessSync/, () => assert.fail(new TypeError("ours")));
    await assert.rejects(fixFiles(workspaceOn(faulty)), TypeError);
    assert.deepEqual(filesOn(disk), { [SKILL]: TEXT });
  });

  it("clears away the claim of a process that was killed", async () => {
    const disk = memoryDisk({ [SKILL]: TEXT });
    const killed = watched(disk, /^(?:open|rm)Sync$/, () => assert.fail(failure("EIO")));
    await fixFiles(workspaceOn(killed));
    assert.equal(disk.readdirSync(`${ROOT}/review/references`).length, 1);
    assert.equal((await fixFiles(workspaceOn(disk))).changes.length, 1);
    assert.deepEqual(disk.readdirSync(`${ROOT}/review/references`), ["examples.md"]);
  });

  it("keeps a file's mode and a symbolic link, and gives private text a private file", async () => {
    const disk = memoryDisk({ "review/real.md": TEXT, "context-budget.yaml": "exclude: [review/real.md]" });
    disk.chmodSync(`${ROOT}/review/real.md`, 0o750);
    disk.symlinkSync("real.md", PATH);
    const { files } = await fixFiles(workspaceOn(disk));
    assert.match(files["review/real.md"]!, /Read \[references/);
    assert.ok(disk.lstatSync(PATH).isSymbolicLink());
    const modes = [PATH, `${ROOT}/review/references/examples.md`].map((path) => disk.statSync(path).mode & 0o777);
    assert.deepEqual(modes, [0o750, 0o640]);
  });

  it("writes nothing outside the workspace, through a link or a declared path", async () => {
    const outside = { "/elsewhere/skill/SKILL.md": TEXT, "/elsewhere/big.md": section("## Examples", 300) };
    const setUps: [Files, string?, string?][] = [
      [{ [SKILL]: TEXT }, "/elsewhere", "review/references"],
      [{}, "/elsewhere/skill", "review"],
      [{ [SKILL]: skillFile("", staticContext("always", "../../elsewhere/big.md")) }],
    ];
    for (const [files, target, link] of setUps) {
      const disk = memoryDisk({ ...outside, ...files });
      if (target) disk.symlinkSync(target, `${ROOT}/${link}`);
      const before = filesOn(disk, "/elsewhere");
      const { heldBack, changes } = await fixFiles(workspaceOn(disk));
      assert.match(heldBack.join(), /only inside the workspace, and \/elsewhere/);
      assert.deepEqual([changes, filesOn(disk, "/elsewhere")], [[], before]);
    }
  });
});

describe("a fix whose editor never answers", () => {
  it("leaves no claim behind when the process ends, and keeps the text", () => {
    const workspace = workspaceOn(memoryDisk({ [SKILL]: TEXT }));
    const change = changeOf(fitFix(workspace, PATH, "Move")) as Change;
    const others = process.listeners("exit");
    void saveChange(workspace, change, [PATH], { shows: () => true, edit: () => new Promise(() => {}) }).catch(
      () => {},
    );
    for (const listener of process.listeners("exit")) if (!others.includes(listener)) listener(0);
    assert.deepEqual(workspace.fileSystem.readdirSync(`${ROOT}/review/references`), ["examples.md"]);
  });
});
