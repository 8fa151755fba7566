import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { brokenByEdit } from "../../server/src/api/edits";
import { packageFile } from "../../server/src/packageFiles";
import type { AccountSummary } from "../../shared/src/items";
import { memoryWorkspace, ROOT } from "../support/memoryWorkspace";
import { numberedLines } from "../support/samples";
import { runCli, scratchFolder } from "../support/scratch";

describe("the Claude Code plugin", () => {
  it("adds nothing to a call, and passes our own check", () => {
    const folder = packageFile("integrations/claude-code");
    const { agents } = JSON.parse(runCli(folder, "report", "--format", "json").stdout) as { agents: AccountSummary[] };
    assert.equal(agents.find(({ kind }) => kind === "plugin")!.totals.always, 0);
    assert.equal(runCli(folder, "check", "--max-warnings", "0").status, 0);
  });

  it("blames an edit only for what it broke or made worse, also in the whole account", async () => {
    const rules = async (files: Record<string, string>, path: string, before?: string): Promise<string[]> =>
      (await brokenByEdit(memoryWorkspace(files), `${ROOT}/${path}`, before)).map(({ rule }) => rule);
    const long = { "CLAUDE.md": numberedLines(220) };
    assert.deepEqual(await rules(long, "CLAUDE.md", numberedLines(100)), ["oversized-instructions"]);
    assert.deepEqual(await rules(long, "CLAUDE.md", numberedLines(230)), []);
    const tight = {
      ...long,
      ".claude/rules/a.md": numberedLines(100, "rule"),
      "context-budget.yaml": "budgets: { overhead: { tokens: 1500 } }",
    };
    assert.deepEqual(await rules(tight, ".claude/rules/a.md"), ["oversized-overhead"]);
  });

  it("is silent on any other edit", () => {
    const input = JSON.stringify({ tool_input: { file_path: "notes.md" }, tool_response: {} });
    const cwd = scratchFolder({ "notes.md": numberedLines(900), "CLAUDE.md": numberedLines(220) });
    const { status, stdout } = spawnSync(process.execPath, [packageFile("dist/cli.js"), "hook"], {
      cwd,
      input,
      encoding: "utf8",
    });
    assert.deepEqual([status, stdout], [0, ""]);
  });
});
