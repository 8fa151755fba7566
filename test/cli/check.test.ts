import assert from "node:assert/strict";
import { spawnSync, type StdioOptions } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { packageFile } from "../../server/src/packageFiles";
import { numberedLines, skillFile, staticContext, toolModule } from "../support/samples";
import { runCli, scratchFolder } from "../support/scratch";

interface CheckReport {
  items: Record<string, unknown>[];
  findings: Record<string, unknown>[];
}

describe("check", () => {
  const root = scratchFolder({
    ".gitignore": "ignored/\n",
    "a, b/SKILL.md": skillFile(numberedLines(351)),
    "ignored/SKILL.md": skillFile("[x](gone.md)\n"),
    "docs/agent.md": "An ordinary page.\n",
    "tools.py": toolModule("look", "Look it up."),
  });

  it("prints path, line, column and rule, then a summary, and exits 1", () => {
    const { status, stdout } = runCli(root, "check");
    assert.equal(status, 1);
    assert.match(stdout, /^a, b\/SKILL\.md:355:1: error oversized-skill-body\n {2}The body has 351 lines/);
    assert.match(stdout, /\n1 error in 1 skill, 0 instructions files and 1 tool\./);
  });

  it("points to fix only where a finding has one", () => {
    const pointsToFix = (frontmatter: string): boolean => {
      const { status, stdout } = runCli(scratchFolder({ "SKILL.md": `---\n${frontmatter}\n---\nBody.\n` }), "check");
      assert.equal(status, 1);
      return stdout.includes("context-budget fix --diff");
    };
    assert.equal(pointsToFix("name: a\ndescription: Use when: a link is down"), true);
    assert.equal(pointsToFix("name: [a\ndescription: Use it."), false);
  });

  it("prints JSON with paths relative to the working folder", () => {
    const report = JSON.parse(runCli(path.join(root, "a, b"), "check", "..", "--format", "json").stdout) as CheckReport;
    const { message, ...finding } = report.findings[0]!;
    assert.deepEqual(finding, {
      ...{ rule: "oversized-skill-body", severity: "error", path: "SKILL.md", line: 355, column: 1 },
      ...{ unit: "lines", limit: 350, observed: 351, id: "oversized-skill-body:SKILL.md#body/skill_body/lines" },
    });
    const { path: file, line, lines, descriptor } = report.items.at(-1)!;
    assert.deepEqual([file, line, lines, (descriptor as { name: string }).name], ["../tools.py", 4, 1, "look"]);
  });

  it("escapes a path for GitHub and for SARIF", () => {
    assert.match(
      runCli(root, "check", "--format", "github").stdout,
      /^::error file=a%2C b\/SKILL\.md,line=355,endLine=355,col=1,endColumn=9,title=oversized-skill-body::The body[^\n]+\n$/,
    );
    const sarif = runCli(root, "check", "--format", "sarif").stdout.replace(/\s+/g, "");
    assert.ok(sarif.includes('"artifactLocation":{"uri":"a%2C%20b/SKILL.md"},"region":{"startLine":355,'), sarif);
    assert.ok(sarif.includes('"columnKind":"utf16CodeUnits"'));
  });

  it("gives GitHub and SARIF paths from the repository's root, and SARIF its levels and doubled braces", () => {
    const repository = scratchFolder({
      ".git/HEAD": "",
      "sub/a/SKILL.md": skillFile("[x](gone.md)\n", staticContext("lazy", '"./{0}.md"')),
    });
    const output = (format: string): string => runCli(path.join(repository, "sub"), "check", "--format", format).stdout;
    assert.match(output("github"), /^::error file=sub\/a\/SKILL\.md,/);
    assert.match(output("sarif"), /"level": "error"[^]*\.\/\{\{0\}\}\.md[^]*"sub\/a\/SKILL\.md"[^]*"level": "warning"/);
  });

  it("gives a named file the findings that another file's check places in it", () => {
    const folder = scratchFolder({ "CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": "@docs/gone.md\n" });
    assert.match(runCli(folder, "check", "AGENTS.md").stdout, /^AGENTS\.md:1:1: warning missing-reference/);
  });

  it("finds a body over its tokens among skills that a second thread counts", () => {
    const skills = Array.from(
      { length: 40 },
      (_, n) => [`s${n}/SKILL.md`, skillFile(`${"word ".repeat(n === 7 ? 5100 : 1100)}\n`)] as const,
    );
    assert.match(
      runCli(scratchFolder(Object.fromEntries(skills)), "check").stdout,
      /^s7\/SKILL\.md:5:1: warning.*\n.*5,101 tokens.*\n\n1 warning/,
    );
  });

  it("gives the same items and findings with a second thread as without", () => {
    const files = Array.from({ length: 30 }, (_, n) => [
      [
        `${n % 2 ? ".claude/skills" : "loose"}/s${n}/SKILL.md`,
        skillFile(`[Notes](notes.md)\n${"word ".repeat(200 * n)}\n`).replace("review", `s${n}`),
      ],
      [`${n % 2 ? ".claude/skills" : "loose"}/s${n}/notes.md`, numberedLines(n + 1)],
    ]);
    const folder = scratchFolder(Object.fromEntries(files.flat()) as Record<string, string>);
    const [both, ...halves] = [".", ".claude", "loose"].map(
      (path) => JSON.parse(runCli(folder, "check", path, "--format", "json").stdout) as CheckReport,
    );
    assert.deepEqual(
      both!.items,
      halves.flatMap(({ items }) => items),
    );
    assert.deepEqual(
      both!.findings,
      halves.flatMap(({ findings }) => findings),
    );
    const found = (id: string): number => both!.findings.filter(({ rule }) => rule === id).length;
    assert.deepEqual([both!.findings.length, found("truncated-content")], [10, 5]);
  });

  it("warns of a budget that is left empty", () => {
    const { status, stderr } = runCli(
      scratchFolder({ "context-budget.yaml": "budgets:\n  skill_body:\n  tool: null\n" }),
      "check",
    );
    assert.equal(status, 0);
    assert.match(
      stderr,
      /^context-budget: context-budget\.yaml:2: budgets\.skill_body is empty, which lifts the limit.*\n$/,
    );
  });

  it("fails where its output cannot be written", function () {
    if (process.platform !== "linux") this.skip();
    const stdio: StdioOptions = ["ignore", fs.openSync("/dev/full", "w"), "pipe"];
    const { status, stderr } = spawnSync(process.execPath, [packageFile("dist/cli.js"), "check"], {
      cwd: scratchFolder(),
      stdio,
    });
    assert.deepEqual([status, String(stderr)], [2, "context-budget: Cannot write the output: the disk is full\n"]);
  });

  it("does not blame a skill for a file that is missing from the product", () => {
    const copy = scratchFolder();
    fs.cpSync(packageFile("dist"), path.join(copy, "dist"), {
      recursive: true,
      filter: (file) => !file.includes("o200k"),
    });
    const cwd = scratchFolder({ "SKILL.md": skillFile("word ".repeat(2000)) });
    const { status, stdout, stderr } = spawnSync(process.execPath, [path.join(copy, "dist/cli.js"), "check"], {
      cwd,
      encoding: "utf8",
    });
    assert.deepEqual([status, stdout], [2, ""]);
    assert.match(stderr, /^context-budget: Internal error, and no fault of your files: Cannot read .*o200k.*\n$/);
  });

  it("reads an ignored file that is named, and fails on warnings only when told to", () => {
    const statusWith = (...flags: string[]): number | null =>
      runCli(root, "check", "ignored/SKILL.md", ...flags).status;
    assert.deepEqual([statusWith(), statusWith("--max-warnings", "1"), statusWith("--max-warnings", "0")], [0, 0, 1]);
  });

  it("measures another project as it would from inside", () => {
    const half = `${"a".repeat(1023)}\n`.repeat(20);
    const other = scratchFolder({ "AGENTS.md": half, "web/AGENTS.md": half });
    assert.match(runCli(root, "check", other).stdout, /web\/AGENTS\.md:13:1: error oversized-instructions/);
  });

  it("keeps a user's control characters out of the terminal", () => {
    const { stdout } = runCli(
      scratchFolder({ "SKILL.md": skillFile("", 'static_context_mode: "\\e[2J\\nx"\n') }),
      "check",
    );
    assert.match(stdout, /" \[2J x" is none of/);
    const inKey = runCli(scratchFolder({ "context-budget.yaml": '"a\\e[2Jb": 1' }), "check").stderr;
    const inPath = runCli(
      scratchFolder({ "SKILL.md": skillFile("", staticContext("lazy", '"a\\e[2Jb"')) }),
      "check",
      "--format",
      "github",
    ).stdout;
    for (const output of [inKey, inPath]) assert.match(output, /a \[2Jb/);
  });

  it("reports a pipe, and does not wait for it", function () {
    if (process.platform === "win32") this.skip();
    const folder = scratchFolder({ "SKILL.md": skillFile("[p](pipe)\n", staticContext("always", "pipe")) });
    assert.equal(spawnSync("mkfifo", ["pipe", "CLAUDE.md"], { cwd: folder }).status, 0);
    assert.equal(runCli(folder, "check").stdout.match(/it is a pipe/g)?.length, 3);
  });

  for (const [args, cause] of [
    [["nowhere"], /Cannot read nowhere: no such file or folder/],
    [["--tier", "huge"], /tier is "huge"/],
    [["--config", "gone.yaml"], /Cannot read gone\.yaml: no such file/],
    [["--config", "tools.py"], /^context-budget: tools\.py:\d+: /],
    [["--max-warnings", "few"], /whole number/],
  ] as const) {
    it(`refuses ${args.join(" ")}`, () => {
      const { status, stdout, stderr } = runCli(root, "check", ...args);
      assert.deepEqual([status, stdout], [2, ""]);
      assert.match(stderr, cause);
    });
  }
});
