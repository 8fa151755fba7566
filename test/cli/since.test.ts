import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { numberedLines, skillFile } from "../support/samples";
import { runCli, scratchFolder } from "../support/scratch";

const git = (cwd: string, ...args: string[]): string =>
  execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], {
    cwd,
    encoding: "utf8",
    stdio: "pipe",
  });

function write(root: string, file: string, text: string): void {
  fs.mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
  fs.writeFileSync(path.join(root, file), text);
}

function commit(root: string): string {
  git(root, "init", "--quiet");
  git(root, "add", "--all");
  git(root, "commit", "--quiet", "--message", "A step");
  return root;
}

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

  it("reads links as they were", () => {
    const root = scratchFolder({ "a.md": "Short.\n", "b.md": numberedLines(100) });
    fs.symlinkSync("a.md", path.join(root, "CLAUDE.md"));
    commit(root);
    fs.unlinkSync(path.join(root, "CLAUDE.md"));
    fs.symlinkSync("b.md", path.join(root, "CLAUDE.md"));
    assert.deepEqual(findingsSince(root, "--max-growth", "100"), ["context-growth CLAUDE.md"]);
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
