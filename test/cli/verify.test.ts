import assert from "node:assert/strict";
import fs from "node:fs";
import { packageFile } from "../../server/src/packageFiles";
import { accountsIn, check } from "../support/memoryWorkspace";
import { commit, git, write } from "../support/repository";
import { runCli, scratchFolder } from "../support/scratch";

describe("context-budget verify", () => {
  const TEXT = "# Shop\n\nIt sells books.\n\n## Data\n\nNever edit the merged migrations.\nKeep each query short.\n";

  it("prints the lost first, from any folder, and on a branch too", () => {
    const root = commit(scratchFolder({ "CLAUDE.md": TEXT, "src/a.ts": "" }));
    git(root, "checkout", "--quiet", "-b", "work");
    write(root, "CLAUDE.md", "# Shop\n\n## Data\n\nNever edit migrations once merged.\n");
    const { status, stdout } = runCli(`${root}/src`, "verify");
    assert.equal(status, 1);
    assert.match(
      stdout,
      /Claude Code +\d+ to \d+ \([\d.]+% fewer\)\n\nLost: 1\n {2}\.\.\/CLAUDE\.md:8 {2}Data\n +8 - Keep each/,
    );
    assert.match(stdout, /Reworded: 1[^]*- Never edit the merged.*\n +\+ Never edit migrations[^]*Removed: 1/);
    assert.equal(runCli(commit(root), "verify").status, 0);
    assert.equal(runCli(root, "verify", "--since", "main").status, 1);
  });

  it("says why it cannot compare", () => {
    const { status, stderr } = runCli(scratchFolder({ "CLAUDE.md": TEXT }), "verify");
    assert.equal(status, 2);
    assert.match(stderr, /not in a git repository/);
  });

  it("comes with a skill that passes check, and adds nothing to any call", async () => {
    const path = "skills/shorten-instructions/SKILL.md";
    const files = { [`.claude/${path}`]: fs.readFileSync(packageFile(`integrations/claude-code/${path}`)) };
    assert.deepEqual(await check(files), []);
    assert.equal((await accountsIn(files)).find(({ id }) => id === "claude-code")!.totals.always, 0);
  });
});
