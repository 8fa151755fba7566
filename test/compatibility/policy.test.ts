import assert from "node:assert/strict";
import fs from "node:fs";
import { readPolicy, writePolicy } from "../../server/src/api/replay";
import { packageFile } from "../../server/src/packageFiles";
import type { ReplayReport } from "../../shared/src/replay";
import { piSession } from "../support/piSession";
import { runCli, scratchFolder } from "../support/scratch";

describe("the example policy of release e08f3e2", () => {
  const path = packageFile("test/compatibility/e08f3e2.token-policy.yaml");

  it("opens whole, and saves back as it was", () => {
    const file = { path, text: fs.readFileSync(path, "utf8") };
    const policy = readPolicy(file);
    const written = {
      tier: "medium",
      max_tool_result_chars: 2000,
      keep_recent_turns: 4,
      max_input_tokens: 8000,
      enforce: true,
    };
    assert.deepEqual(policy, written);
    assert.equal(writePolicy({ policy, policyFolder: packageFile("test/compatibility"), into: file }), file.text);
  });

  it("replays with every setting in force, into that release's fields", () => {
    const folder = scratchFolder({ "run.jsonl": piSession(6) });
    const { status, stdout } = runCli(folder, "simulate", "run.jsonl", "--policy", path, "--format", "json");
    const [{ agents, calls, saved_by_stage }] = (JSON.parse(stdout) as ReplayReport).transcripts as [
      ReplayReport["transcripts"][0],
    ];
    const { window, max_input_tokens, enforce } = agents[0]!;
    assert.deepEqual(
      [status, window, max_input_tokens, enforce, calls.at(-1)!.turns_removed],
      [0, 32_000, 8000, true, 2],
    );
    const stages = [
      "tool_limits",
      "memory",
      "keep_recent_turns",
      "max_tool_result_chars",
      "request_transform",
      "tool_selection",
    ];
    assert.deepEqual(
      Object.keys(saved_by_stage).filter((stage) => stages.includes(stage)),
      stages,
    );
  });
});
