import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { packageFile } from "../../server/src/packageFiles";
import { commit, git, write } from "../support/repository";
import { numberedLines, skillFile, toolModule } from "../support/samples";
import { CLI_ENV, scratchFolder } from "../support/scratch";

const run = (cwd: string, program: string, ...args: string[]): string =>
  execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe" });

/** Installs the package into a new project, and uses each part that lives in a file of its own. */
function assertWorksOnceInstalled(specifier: string): void {
  const skills = Array.from({ length: 40 }, (_, n): [string, string] => [
    `s${n}/SKILL.md`,
    skillFile(numberedLines(351)),
  ]);
  const project = scratchFolder({
    "package.json": "{}",
    "tools.py": toolModule("look", numberedLines(21)),
    ...Object.fromEntries(skills),
  });
  run(project, "npm", "install", "--no-audit", "--no-fund", specifier);
  const installed = path.join(project, "node_modules/.bin/context-budget");
  const command = (...args: string[]): string =>
    spawnSync(installed, args, { cwd: project, encoding: "utf8", env: CLI_ENV }).stdout;
  assert.match(command("check"), /41 errors in 40 skills, 0 instructions files and 1 tool/);
  assert.match(command("report"), /^Tokens on every call/);
  assert.match(command("plan", "node_modules/context-budget/examples/sessions"), /^These steps would take/);
  assert.ok(
    fs.existsSync(path.join(project, "node_modules/context-budget/integrations/.claude-plugin/marketplace.json")),
  );
  assert.match(
    command("simulate", "node_modules/context-budget/examples/transcripts", "--format", "html"),
    /^<!doctype html>/i,
  );
}

describe("the command, outside the checkout", () => {
  it("runs when installed from npm pack", () => {
    const folder = scratchFolder();
    run(packageFile("."), "npm", "pack", "--pack-destination", folder);
    assertWorksOnceInstalled(path.join(folder, fs.readdirSync(folder)[0]!));
  });

  it("runs when installed from a git URL", () => {
    assertWorksOnceInstalled(`git+${pathToFileURL(packageFile(".")).href}`);
  });
});

describe("the pre-commit hooks", () => {
  it("fail growth, and pass what was there, in the real pre-commit", function () {
    this.timeout(600_000);
    const cwd = commit(scratchFolder({ "CLAUDE.md": "Be brief.\n" }));
    write(cwd, "CLAUDE.md", numberedLines(190));
    git(cwd, "add", "--all");
    const { stdout } = spawnSync("pre-commit", ["try-repo", packageFile(".")], {
      cwd,
      encoding: "utf8",
      env: { ...CLI_ENV, PRE_COMMIT_HOME: scratchFolder() },
    });
    assert.match(stdout, /^Context Budget\.+Passed\nContext Budget, since the last commit\.+Failed[^]*context-growth/m);
  });
});

describe("a dry run of a release", () => {
  it("packs a README whose pictures and links are absolute", () => {
    const address = "https://example.com/owner/name";
    const { status, stderr } = spawnSync("npm", ["run", "release", "--dry-run", "--", address], {
      cwd: packageFile("."),
      encoding: "utf8",
    });
    assert.equal(status, 0, stderr);
    const copy = /What would have been is in (.*)/.exec(stderr)![1]!;
    const targets = fs.readFileSync(`${copy}/README.md`, "utf8").match(/(?<=\]\()[^)#]+/g)!;
    fs.rmSync(copy, { recursive: true });
    assert.deepEqual(
      targets.filter((target) => !target.startsWith("https://")),
      [],
    );
    assert.ok(targets.includes(`${address}/raw/HEAD/docs/images/editor.png`));
  });
});

describe("the .vsix", () => {
  it("is at most 5 MB, with the notices and no source", () => {
    assert.ok(fs.statSync(packageFile("context-budget.vsix")).size <= 5_000_000);
    const files = run(packageFile("."), "npx", "vsce", "ls", "--no-dependencies").trim().split("\n");
    assert.ok(files.includes("dist/THIRD-PARTY-NOTICES.txt") && files.includes("docs/rules.md"));
    assert.deepEqual(
      files.filter((file) => /\.(?:ts|map)$|^(?:test|node_modules)\//.test(file)),
      [],
    );
  });
});
