import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { packageFile } from "../../server/src/packageFiles";
import { numberedLines, skillFile } from "../support/samples";
import { scratchFolder } from "../support/scratch";

const USE_QUICK_FIX = `
vim.cmd.filetype("on")
vim.cmd.edit("review/SKILL.md")
local function await(count) assert(vim.wait(60000, function() return #vim.diagnostic.get(0) == count end), count) end
await(1)
vim.api.nvim_win_set_cursor(0, { vim.diagnostic.get(0)[1].lnum + 1, 0 })
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
await(0)
vim.cmd.write()
`;

describe("Neovim", () => {
  it("shows a finding and applies its quick fix, set up as the manual says", () => {
    const setUp = /```lua\n([^]*?)```/.exec(fs.readFileSync(packageFile("docs/editor.md"), "utf8"))![1]!;
    const examples = numberedLines(200, "example");
    const root = scratchFolder({
      "context-budget.yaml": "",
      "use.lua": setUp + USE_QUICK_FIX,
      "review/SKILL.md": skillFile(`# Review\n\n${numberedLines(200)}\n## Examples\n\n${examples}`),
    });
    const home = scratchFolder();
    fs.symlinkSync(packageFile("dist/cli.js"), path.join(home, "context-budget"));

    const { error, status, stderr } = spawnSync("nvim", ["--clean", "--headless", "-n", "-l", "use.lua"], {
      cwd: root,
      env: { HOME: home, PATH: home + path.delimiter + process.env.PATH },
      encoding: "utf8",
    });
    assert.ifError(error);
    assert.equal(status, 0, stderr);
    const read = (file: string): string => fs.readFileSync(path.join(root, "review", file), "utf8");
    assert.ok(read("references/examples.md").includes(examples));
    assert.match(read("SKILL.md"), /## Examples\n\n.*references\/examples\.md.*\n$/);
  });
});
