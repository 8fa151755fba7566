import assert from "node:assert/strict";
import type { CodeLens } from "vscode-languageserver";
import { memoryServer } from "../support/languageClient";
import { accountsIn, type Files } from "../support/memoryWorkspace";

const TEAM = ".claude/settings.json";

async function lensesIn(files: Files): Promise<string[]> {
  const lenses = await (await memoryServer(files)).ask<CodeLens[]>("codeLens", Object.keys(files)[0]!);
  return lenses.map(({ range, command }) => `${range.start.line} ${command!.title}`);
}
const json = (settings: object): string => JSON.stringify(settings, null, 2);

describe("the lenses of a runtime's settings", () => {
  it("give a key the difference that it makes to the account, and an idle key nothing", async () => {
    const files = { [TEAM]: json({ cleanupPeriodDays: 9, disableWorkflows: true }) };
    const [[without], [withIt]] = [await accountsIn({ [TEAM]: "{}" }), await accountsIn(files)];
    const saved = (without!.base! - withIt!.base!).toLocaleString("en");
    assert.deepEqual(await lensesIn(files), [`2 disableWorkflows saves ${saved} tokens on every call`]);
  });

  it("say what compaction, the cache and a cap do, and which values do nothing", async () => {
    const settings = { autoCompactWindow: 150_000, promptCacheTtl: "2h", bashOutputMaxChars: 8000 };
    assert.deepEqual(await lensesIn({ [TEAM]: json(settings) }), [
      "1 autoCompactWindow has Claude Code compact at 117,000 tokens",
      "2 promptCacheTtl has a value that Claude Code ignores",
      "3 bashOutputMaxChars caps shell output at 8,000 characters",
    ]);
    const personal = { ".claude/settings.local.json": json({ autoCompactWindow: 200_000 }) };
    assert.deepEqual(await lensesIn({ [TEAM]: json({ autoCompactWindow: 150_000 }), ...personal }), [
      "1 autoCompactWindow is overridden by settings.local.json",
    ]);
  });

  it("are in TOML too, and absent from a file that does not parse", async () => {
    const [lens] = await lensesIn({ ".codex/config.toml": "# Ours\ntool_output_token_limit = 4000\n" });
    assert.match(lens!, /^1 tool_output_token_limit caps /);
    assert.deepEqual(await lensesIn({ [TEAM]: '{ "disableWorkflows": ' }), []);
  });
});
