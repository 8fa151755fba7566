import assert from "node:assert/strict";
import fs from "node:fs";
import { parse, stringify } from "yaml";
import manifest from "../../package.json";
import { packageFile } from "../../server/src/packageFiles";
import { configurationIn, settingsFor } from "../../server/src/project/settings";
import { check, memoryWorkspace, ROOT } from "../support/memoryWorkspace";
import { numberedLines, skillFile } from "../support/samples";

const stored = (name: string): string =>
  fs.readFileSync(packageFile(`test/compatibility/e08f3e2.${name}.yaml`), "utf8");

function assertOpensWhole(text: string): void {
  const { error, warnings, configuration } = configurationIn(memoryWorkspace({ "context-budget.yaml": text }), ROOT)!;
  assert.deepEqual([error, warnings, configuration], [undefined, [], parse(text)]);
}

describe("what users stored with release e08f3e2", () => {
  for (const name of ["example", "manual"])
    it(`opens the configuration of its ${name} whole`, () => assertOpensWhole(stored(name)));

  it("keeps the example's limits in force", async () => {
    const workspace = memoryWorkspace({
      "context-budget.yaml": stored("example"),
      "a/SKILL.md": skillFile(numberedLines(61)),
    });
    assert.equal(settingsFor(workspace, `${ROOT}/a/SKILL.md`).window, 8000);
    assert.deepEqual(await check(workspace), ["error oversized-skill-body a/SKILL.md:65 61/60 lines"]);
  });

  it("knows each of its runtimes' limits, and each of its rules", () => {
    const all = (names: string, value: unknown): object =>
      Object.fromEntries(names.split(" ").map((name) => [name, value]));
    const listing = "listing_window_percent listing_description_chars";
    const runtime_limits = {
      "claude-code": all(
        `instructions_advice_lines instructions_file_bytes memory_lines memory_bytes import_hops ${listing} mcp_description_chars`,
        5,
      ),
      codex: all(`instructions_chain_bytes ${listing}`, 5),
      copilot: all("listing_chars", 5),
      cursor: all("instructions_advice_lines", 5),
      "gemini-cli": all("import_hops", 5),
    };
    const oversized = "skill-body reference docstring tool description overhead listing instructions".replace(
      /\S+/g,
      "oversized-$&",
    );
    const others =
      "missing-reference unknown-context-mode invalid-frontmatter truncated-description missing-tool-help unreadable-file";
    assertOpensWhole(stringify({ runtime_limits, rules: all(`${oversized} ${others}`, "hint") }));
  });

  it("has each of its settings and commands", () => {
    const { configuration, commands } = manifest.contributes;
    const present = [...Object.keys(configuration.properties), ...commands.map(({ command }) => command)];
    const settings =
      "diagnostics.scope codeLens.enabled inlayHints.enabled tier contextWindow tokenizer runtimes budgets rules";
    const released = `${settings} simulate simulateTranscript restartServer showOutput`.split(" ");
    assert.deepEqual(
      released.filter((name) => !present.includes(`contextBudget.${name}`)),
      [],
    );
  });
});
