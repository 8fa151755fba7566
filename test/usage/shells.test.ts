// The built command and the built server, with a home folder of their own.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import type { CodeLens } from "vscode-languageserver";
import { usageDescriber, usageRow } from "../../client/src/usageRows";
import { packageFile } from "../../server/src/packageFiles";
import { LAST_USAGE, MEASURE_USAGE, type UsageReport } from "../../shared/src/usage";
import { claudeFolder, claudeSession, type Step } from "../support/claudeSession";
import { TestClient } from "../support/languageClient";
import { scratchFolder, type CliResult } from "../support/scratch";

const skill = (name: string): string => `---\nname: ${name}\ndescription: Use this for ${name}.\n---\nBody.\n`;
const STEPS: Step[] = [
  { write: 50_000, use: ["Skill", { skill: "deploy" }] },
  { minute: 9, write: 50_100 },
];

describe("usage in the command line and the editor", () => {
  const root = scratchFolder({
    ".git/HEAD": "",
    ".claude/skills/deploy/SKILL.md": skill("deploy"),
    ".claude/skills/idle/SKILL.md": skill("idle"),
  });
  const home = scratchFolder({
    [`${claudeFolder(root)}/s.jsonl`]: claudeSession(STEPS, { cwd: root }),
    [`${claudeFolder(root)}/torn.jsonl`]: '{"secret plan',
  });
  const usage = (HOME: string, ...args: string[]): CliResult =>
    spawnSync(process.execPath, [packageFile("dist/cli.js"), "usage", ...args], {
      cwd: root,
      env: { HOME },
      encoding: "utf8",
    });

  it("leads with what was never used, names a file that it skips, and holds no message text", () => {
    const { status, stdout, stderr } = usage(home);
    assert.equal(status, 0);
    assert.match(
      stdout,
      /^1 skill was never used in 1 session, and cost \$[^]*idle[^]*1 cache miss cost \$0\.05[^]*cost \$0\.13 at API list[^]*subscription/,
    );
    assert.match(stderr, /Skipped .*torn\.jsonl: it is not JSON/);
    assert.doesNotMatch(stdout + stderr + usage(home, "--format", "json").stdout, /secret/);
  });

  it("gives the lines to add for a model with no price", () => {
    const folder = scratchFolder({ "s.jsonl": claudeSession([{ write: 9, model: "house" }]) });
    assert.match(usage(home, folder).stdout, /1 call, with no price[^]*prices:.*\n +"house": \{ input: \?/);
  });

  it("says where it looked if no session ran here, and exits 2 on bad arguments", () => {
    assert.match(usage(scratchFolder()).stdout, /^No session ran in [^]*\.codex\/sessions/);
    for (const [argument, cause] of [
      ["gone.jsonl", /Cannot read gone\.jsonl: no such file/],
      ["--days=0", /above 0/],
    ] as const) {
      const { status, stderr } = usage(home, argument);
      assert.equal(status, 2);
      assert.match(stderr, cause);
    }
  });

  it("shows the same figures in lenses and in the tree, and only after the command", async () => {
    const server = spawn(process.execPath, [packageFile("dist/cli.js"), "lsp", "--stdio"], { env: { HOME: home } });
    try {
      const client = await TestClient.connect(server.stdout, server.stdin, { roots: [root] });
      const file = ".claude/skills/idle/SKILL.md";
      await client.type(file, fs.readFileSync(path.join(root, file), "utf8"));
      const lenses = async (): Promise<string> =>
        (await client.ask<CodeLens[]>("codeLens", file)).map(({ command }) => command!.title).join();
      assert.doesNotMatch(await lenses(), /\$/);
      assert.equal(await client.connection.sendRequest(LAST_USAGE), null);

      await client.connection.sendRequest("workspace/executeCommand", { command: MEASURE_USAGE });
      const report = await client.connection.sendRequest<UsageReport>(LAST_USAGE);
      const printed = JSON.parse(usage(home, "--format", "json").stdout) as UsageReport;
      const figuresOf = ({ dollars, items }: UsageReport): unknown => [
        dollars,
        items.map(({ path: _, ...item }) => item),
      ];
      assert.deepEqual(figuresOf(report), figuresOf(printed));
      assert.match(await lenses(), /never used in 1 session · \$0\.0/);
      const row = usageRow(report);
      const labels = [row, ...(await row.children!())].map(({ label }) => label.replace(/^\$\S+ +/, ""));
      assert.deepEqual(labels.slice(0, 3), ["1 session", "1 skill never used", "1 cache miss"]);
      const ids = report.items.filter(({ kind }) => kind === "skill-listing").map(({ id }) => id);
      assert.match(usageDescriber(report)(ids)!, /^1 never used · \$/);
    } finally {
      server.kill();
    }
  });

  it("lets no wrong configuration put a link into the editor's error", async () => {
    const wrong = scratchFolder({ ".git/HEAD": "", "context-budget.yaml": 'tier: "[mend it](command:quit)"\n' });
    const server = spawn(process.execPath, [packageFile("dist/cli.js"), "lsp", "--stdio"], { env: { HOME: home } });
    try {
      const { connection } = await TestClient.connect(server.stdout, server.stdin, { roots: [wrong] });
      await assert.rejects(connection.sendRequest("workspace/executeCommand", { command: MEASURE_USAGE }), {
        message: /^context-budget\.yaml:1: .*\[mend it\] \(command:/,
      });
    } finally {
      server.kill();
    }
  });
});
