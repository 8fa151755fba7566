import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { digestOf } from "../../server/src/inventory/servers/captures";
import { launchDigest } from "../../server/src/inventory/servers/mcpServers";
import { packageFile } from "../../server/src/packageFiles";
import { commit, git, write } from "../support/repository";
import { numberedLines, skillFile } from "../support/samples";
import { CLI_ENV, runCli, scratchFolder } from "../support/scratch";

const OLD = ".claude/skills/old/SKILL.md";
const project = (): string =>
  commit(
    scratchFolder({
      "CLAUDE.md": "[gone](gone.md)\n",
      [OLD]: skillFile(numberedLines(600)),
      ".gitignore": "CLAUDE.local.md\n",
      "CLAUDE.local.md": numberedLines(100, "mine"),
    }),
  );

function findingsSince(cwd: string, ...flags: string[]): string[] {
  const { stdout } = runCli(cwd, "check", "--since", "HEAD", "--format", "json", ...flags);
  return (JSON.parse(stdout) as { findings: { rule: string; path: string }[] }).findings.map(
    (each) => `${each.rule} ${each.path}`,
  );
}

describe("check --since", () => {
  it("forgives a finding that moved, shrank or was renamed, and not one that is worse or new", () => {
    const root = project();
    write(root, "CLAUDE.md", "A line above.\n[gone](gone.md)\n");
    write(root, OLD, skillFile(numberedLines(590)));
    git(root, "mv", ".claude/skills/old", ".claude/skills/new");
    assert.deepEqual(findingsSince(root), []);
    write(root, "CLAUDE.md", "[gone](gone.md) [also](lost.md)\n");
    write(root, ".claude/skills/new/SKILL.md", skillFile(numberedLines(601)));
    assert.deepEqual(findingsSince(root), [
      "oversized-skill-body .claude/skills/new/SKILL.md",
      "missing-reference CLAUDE.md",
    ]);
  });

  it("blames the settings where they alone make a runtime grow", () => {
    const root = project();
    write(root, ".claude/settings.json", '{ "disableBundledSkills": true }');
    const { stdout } = runCli(root, "check", "--since", "HEAD", "--max-growth", "50");
    assert.match(stdout, /The settings change its own prompt and tools by \+[\d,]+\.\n/);
    assert.match(stdout, /^\.claude\/settings\.json:1:1: error context-growth/m);
  });

  it("blames a settings file that was removed", () => {
    const root = commit(
      scratchFolder({ "CLAUDE.md": "Hi.\n", ".claude/settings.json": '{ "disableWorkflows": true }' }),
    );
    fs.rmSync(path.join(root, ".claude/settings.json"));
    assert.deepEqual(findingsSince(root, "--max-growth", "50"), ["context-growth .claude/settings.json"]);
  });

  it("blames an agent's own file, and no settings, where that grew most", () => {
    const agent = (lines: number): string => skillFile(numberedLines(lines), "static_context: [notes.md]\n");
    const root = commit(scratchFolder({ "desk/SKILL.md": agent(1), "desk/notes.md": numberedLines(1) }));
    write(root, "desk/SKILL.md", agent(100));
    write(root, "desk/notes.md", numberedLines(2));
    const { stdout } = runCli(root, "check", "--since", "HEAD", "--max-growth", "50");
    assert.match(stdout, /^desk\/SKILL\.md:\d+:1: error context-growth\n.* This file is \+/m);
  });

  it("warns once that growth is not known, for a server with no capture or a capture that is out of date", () => {
    const root = project();
    const gate = (): string => runCli(root, "check", "--since", "HEAD", "--max-growth", "50").stdout;
    write(root, "desk.js", "serve();\n");
    write(root, ".mcp.json", JSON.stringify({ mcpServers: { desk: { command: "node", args: ["desk.js"] } } }));
    assert.match(
      gate(),
      /\.mcp\.json:1:1: warning.*Claude Code has grown since HEAD is not known\. The MCP server desk is not counted/s,
    );
    commit(root);
    assert.doesNotMatch(gate(), /not known/);
    const configurations = { ".mcp.json": launchDigest({ command: ["node", "desk.js"], env: {} }) };
    const capture = {
      version: 1,
      kind: "mcp",
      tools: [],
      configurations,
      sources: { "desk.js": digestOf("serve();\n") },
    };
    write(root, ".context-budget/desk.json", JSON.stringify(capture));
    write(commit(root), "desk.js", "serveMore();\n");
    assert.match(gate(), /not known\. The capture of the MCP server desk is out of date: desk\.js has changed/);
  });

  it("fails growth on the file that grew most, from any folder, and touches nothing", () => {
    const root = project();
    write(root, ".claude/rules/new.md", numberedLines(100, "rule"));
    const state = (): unknown => [
      fs.readFileSync(path.join(root, ".git/index")),
      fs.readdirSync(root, { recursive: true }),
    ];
    const before = state();
    assert.deepEqual(findingsSince(path.join(root, ".claude"), "..", "--max-growth", "100"), [
      "context-growth rules/new.md",
    ]);
    assert.deepEqual([findingsSince(root, "--max-growth", "600"), state()], [[], before]);
  });

  it("judges a branch by what it changed, not by what its base has gained", () => {
    const root = project();
    git(root, "branch", "work");
    write(root, ".claude/rules/a.md", numberedLines(100, "theirs"));
    git(commit(root), "checkout", "--quiet", "work");
    assert.deepEqual(findingsSince(root, "--since", "main", "--max-growth", "100"), []);
    write(root, ".claude/rules/b.md", numberedLines(100, "ours"));
    assert.deepEqual(findingsSince(root, "--since", "main", "--max-growth", "100"), [
      "context-growth .claude/rules/b.md",
    ]);
  });

  it("lets one old finding forgive one new one, and a move that is not staged", () => {
    const root = project();
    fs.renameSync(path.join(root, ".claude/skills/old"), path.join(root, ".claude/skills/new"));
    write(root, "CLAUDE.md", "[gone](gone.md) and [again](gone.md)\n");
    assert.deepEqual(findingsSince(root), ["missing-reference CLAUDE.md"]);
  });

  it("forgives a finding whose words have changed", () => {
    const root = commit(scratchFolder({ "CLAUDE.md": `@a.md\n${numberedLines(260)}`, "a.md": "Short.\n" }));
    write(root, "CLAUDE.md", numberedLines(250));
    assert.deepEqual(findingsSince(root), []);
  });

  it("sees a submodule grow, and an import that is named alone", () => {
    const root = scratchFolder({ "CLAUDE.md": "@docs/x.md\n", "docs/x.md": "Short.\n" });
    git(commit(root), "submodule", "--quiet", "add", commit(scratchFolder({ "a.md": "Short.\n" })), ".claude/rules");
    write(commit(root), ".claude/rules/a.md", numberedLines(100));
    commit(path.join(root, ".claude/rules"));
    assert.deepEqual(findingsSince(root, "--max-growth", "100"), ["context-growth .claude/rules/a.md"]);
    write(root, "docs/x.md", numberedLines(100, "point"));
    assert.deepEqual(findingsSince(root, "--max-growth", "100", "docs/x.md"), ["context-growth docs/x.md"]);
  });

  it("runs no filter of the repository's", () => {
    const root = project();
    write(root, ".git/info/attributes", "* filter=a=b\n");
    git(root, "config", "filter.a=b.clean", "touch .git/ran; cat");
    git(root, "mv", OLD, ".claude/skills/old/other.md");
    fs.appendFileSync(path.join(root, ".claude/skills/old/other.md"), "More.\n");
    fs.rmSync(path.join(root, ".git/ran"), { force: true });
    assert.deepEqual(
      [runCli(root, "check", "--since", "HEAD").status, fs.existsSync(path.join(root, ".git/ran"))],
      [0, false],
    );
  });

  it("works from a subfolder in a linked worktree's hook", () => {
    const [root, linked] = [project(), path.join(scratchFolder(), "linked")];
    git(root, "worktree", "add", "--quiet", linked);
    const env = { ...CLI_ENV, GIT_DIR: path.join(root, ".git/worktrees/linked") };
    const args = [packageFile("dist/cli.js"), "check", "--since", "HEAD", "--max-growth", "0"];
    assert.equal(spawnSync(process.execPath, args, { cwd: path.join(linked, ".claude"), env }).status, 0);
  });

  it("names a changed file that a sparse checkout lacks, and counts it on neither side", () => {
    const root = commit(scratchFolder({ "CLAUDE.md": "@docs/x.md\n", "docs/x.md": numberedLines(100) }));
    write(root, "docs/x.md", numberedLines(150));
    git(commit(root), "sparse-checkout", "set", "src");
    const { stdout, stderr } = runCli(root, "report", "--since", "HEAD~1");
    assert.match(stderr, /Not compared with HEAD~1, .*: docs\/x\.md\./);
    assert.match(stdout, /No change to what loads/);
  });

  it("checks what git tracks under an ignored name, and nothing that git excludes", () => {
    const broken = skillFile("[gone](gone.md)\n");
    const root = commit(scratchFolder({ "build/a/SKILL.md": broken }));
    for (const file of ["build/b/SKILL.md", "scratch/SKILL.md"]) write(root, file, broken);
    write(root, ".gitignore", "build/\n");
    write(root, ".git/info/exclude", "scratch/\n");
    assert.deepEqual(runCli(root, "check").stdout.match(/^\S+SKILL\.md/gm), ["build/a/SKILL.md"]);
  });

  it("reads links as they were, and blames the file that holds the text", () => {
    const root = scratchFolder({ "a.md": "Short.\n", "b.md": numberedLines(100) });
    fs.symlinkSync("a.md", path.join(root, "CLAUDE.md"));
    commit(root);
    fs.unlinkSync(path.join(root, "CLAUDE.md"));
    fs.symlinkSync("b.md", path.join(root, "CLAUDE.md"));
    assert.deepEqual(findingsSince(root, "--max-growth", "100"), ["context-growth b.md"]);
  });

  it("says what to do about a bad ref, a shallow clone, a folder outside git and a missing --since", () => {
    const root = project();
    write(root, "more.md", "");
    const clone = path.join(scratchFolder(), "clone");
    git(commit(root), "clone", "--quiet", "--depth", "1", `file://${root}`, clone);
    for (const [cwd, flags, advice] of [
      [root, ["--since", "nowhere"], /no commit "nowhere"\. Check the name/],
      [clone, ["--since", "HEAD~1"], /shallow clone.*fetch-depth: 0/],
      [scratchFolder(), ["--since", "HEAD"], /is not in a git repository\. Run it in a clone/],
      [root, ["--max-growth", "1"], /add --since/],
    ] as const) {
      const { status, stderr } = runCli(cwd, "check", ...flags);
      assert.equal(status, 2);
      assert.match(stderr, advice);
    }
  });
});

describe("report --since", () => {
  it("gives each change signed, and keeps the user's text as text", () => {
    const root = project();
    fs.rmSync(path.join(root, ".claude/skills"), { recursive: true });
    write(root, ".claude/rules/a|`b`.md", numberedLines(100, "rule"));
    write(root, ".claude/settings.json", JSON.stringify({ enabledPlugins: { "<b>@team": true } }));
    const { stdout } = runCli(root, "report", "--since", "HEAD", "--format", "markdown");
    assert.match(stdout, /^\| Claude Code \| \d+ \| [\d,]+ \| \*\*\+\d+\*\* \|/m);
    assert.match(stdout, /^\| `` \.claude\/rules\/a\\\|`b`\.md `` \| Claude Code \| \+500 \|$/m);
    assert.match(stdout, /^\| `\.claude\/skills\/old\/SKILL\.md` \| Claude Code \| -\d+ \|$/m);
    assert.ok(stdout.includes("\\<b\\>@<!---->team"), stdout);
  });
});
