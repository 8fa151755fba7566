import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { recentRecordings, recordingsAmong } from "../../server/src/simulator/recordingChoices";
import { piSession } from "../support/piSession";
import { scratchFolder } from "../support/scratch";

describe("finding recordings", () => {
  const claude = (cwd: string): string => `{"type":"summary"}\n${JSON.stringify({ type: "user", cwd })}\n`;
  const codex = (cwd: string): string => JSON.stringify({ type: "session_meta", payload: { cwd } });
  const found = async (folder: string, home: string, env = {}): Promise<string[]> =>
    (await recentRecordings([folder], home, env)).map((each) => `${each.recordedBy} ${path.basename(each.path)}`);

  it("offers the sessions that ran in the workspace or below it, newest first", async () => {
    const files = {
      ".claude/projects/-src-my-app/a.jsonl": claude("/src/my.app"),
      ".codex/sessions/2026/01/02/rollout-b.jsonl": codex("/src/my.app/api"),
      ".pi/agent/sessions/--src-my.app--/c.jsonl": piSession(1, { cwd: "/src/my.app" }),
      ".claude/projects/-src-my-app-old/neighbour.jsonl": claude("/src/my.app-old"),
      ".codex/sessions/2026/01/02/rollout-elsewhere.jsonl": codex("/src/other"),
    };
    const home = scratchFolder(files);
    Object.keys(files).forEach((file, age) => fs.utimesSync(path.join(home, file), 100 - age, 100 - age));
    assert.deepEqual(await found("/src/my.app", home), ["Claude Code a.jsonl", "Codex rollout-b.jsonl", "pi c.jsonl"]);
  });

  it("matches Windows paths, and follows the agents' own variables", async () => {
    const store = scratchFolder({ "projects/c--Src-app/a.jsonl": claude("c:\\Src\\app") });
    assert.deepEqual(await found("C:/Src/app", scratchFolder(), { CLAUDE_CONFIG_DIR: store }), ["Claude Code a.jsonl"]);
  });

  it("tells the workspace's recordings from its other JSON", async () => {
    const folder = scratchFolder({ "run.jsonl": piSession(1), "package.json": '{ "name": "app" }' });
    const files = ["run.jsonl", "package.json", "gone.json"].map((name) => path.join(folder, name));
    assert.deepEqual(
      (await recordingsAmong(files)).map((each) => each.path),
      [files[0]],
    );
  });
});
