import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { packageFile } from "../../server/src/packageFiles";
import type { AccountSummary } from "../../shared/src/items";
import { claudeFolder } from "../support/claudeSession";
import { jsonl } from "../support/samples";
import { scratchFolder } from "../support/scratch";

describe("report --user, after a session of a newer Claude Code", () => {
  function accountWith(settingsTime: Date): AccountSummary {
    const cwd = scratchFolder({ ".claude/settings.json": "{}" });
    const tools = ["Read", "Teleport", "mcp__desk__find"].map((name) => ({ name, description: "word ".repeat(3000) }));
    const common = { cwd, version: "2.10.0", sessionId: "s", timestamp: "2026-01-05T00:00:00Z" };
    const message = {
      id: "m",
      role: "assistant",
      model: "claude-opus-5-6",
      content: "Done.",
      usage: { input_tokens: 9 },
    };
    const session = jsonl([
      { ...common, type: "user", uuid: "a", parentUuid: null, message: { role: "user", content: "Go." } },
      { type: "api-request-shape", shapeHash: "h", shape: { system: [{ type: "text", text: "Be brief." }], tools } },
      { type: "api-request", id: "r", shapeHash: "h", keep: 0, tail: [] },
      { ...common, type: "assistant", uuid: "b", parentUuid: "a", requestRef: "r", message },
    ]);
    const HOME = scratchFolder({ [`${claudeFolder(cwd)}/s.jsonl`]: session });
    fs.utimesSync(`${cwd}/.claude/settings.json`, settingsTime, settingsTime);
    const args = [packageFile("dist/cli.js"), "report", "--user", "--format", "json"];
    const { stdout } = spawnSync(process.execPath, args, { cwd, env: { HOME }, encoding: "utf8" });
    return (JSON.parse(stdout) as { agents: AccountSummary[] }).agents[0]!;
  }
  const toolsOf = ({ base_parts: parts }: AccountSummary): string[] =>
    parts!.flatMap(({ kind, name, tokens }) => (kind === "tool" ? `${name} ${Math.floor(tokens / 1000)}k` : [])).sort();

  it("says so, and takes the tools that the session records", () => {
    const account = accountWith(new Date("2026-01-01"));
    assert.match(account.notes.join(), /version 2\.10\.0, which is newer.*those of your latest session/);
    assert.deepEqual(toolsOf(account), ["Read 3k", "Teleport 3k"]);
  });

  it("keeps the measured sizes where the settings have changed since", () => {
    const account = accountWith(new Date("2026-02-01"));
    assert.match(account.notes.join(), /is newer/);
    assert.ok(toolsOf(account).includes("Read 0k"));
  });
});
