import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { packageFile } from "../../server/src/packageFiles";
import { piSession } from "../support/piSession";
import { CLI_ENV, runCli, scratchFolder } from "../support/scratch";

const CLI = packageFile("dist/cli.js");

describe("the printer", () => {
  const hostile = (): string =>
    scratchFolder({ "run.jsonl": piSession(2).replaceAll("model-1", "m\\u001b[31;5m\\u009b2J ##[error]x") });

  it("prints no escape from a model's name, and keeps its own colours", () => {
    const env = { ...CLI_ENV, FORCE_COLOR: "1" };
    const { stdout } = spawnSync(process.execPath, [CLI, "simulate", "run.jsonl"], { cwd: hostile(), env });
    const text = String(stdout);
    assert.ok(text.includes("m [31;5m 2J ## [error]x"), text);
    assert.ok(text.includes("\x1b[1m4 calls"), text);
  });

  it("escapes the same in JSON, whose values stay", () => {
    const { stdout } = runCli(hostile(), "usage", "run.jsonl", "--format", "json");
    assert.doesNotMatch(stdout, /\x9b|##\[/);
    assert.deepEqual((JSON.parse(stdout) as { unpriced: string[] }).unpriced, ["m\x1b[31;5m\x9b2J ##[error]x"]);
  });

  it("starts no line with a workflow command", () => {
    const folder = scratchFolder({ "x/SKILL.md": '---\nname: "::warning::x"\ndescription: Does it.\n---\nGo.\n' });
    const { stdout } = runCli(folder, "report", "--all");
    assert.match(stdout, /::warning::x/);
    assert.doesNotMatch(stdout, /^\s*::/m);
  });

  const STATUSES: [command: string, status: number][] = [
    ["simulate run.jsonl --policy blocks.json", 1],
    ["export blocks.json --to anthropic", 0],
    ["simulate missing.jsonl", 2],
  ];
  for (const [command, status] of STATUSES) {
    it(`exits ${status} though nobody reads: ${command}`, async () => {
      const policy = { enforce: true, max_input_tokens: 10, clear_tool_results: { trigger_tokens: 9000 } };
      const cwd = scratchFolder({ "run.jsonl": piSession(2), "blocks.json": JSON.stringify(policy) });
      const child = spawn(process.execPath, [CLI, ...command.split(" ")], { cwd, env: CLI_ENV });
      for (const stream of [child.stdout, child.stderr]) stream.destroy();
      assert.deepEqual(await once(child, "exit"), [status, null]);
    });
  }
});
