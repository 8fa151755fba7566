import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { slug } from "github-slugger";
import { packageFile } from "../../server/src/packageFiles";
import { scratchFolder } from "../support/scratch";

/** Where each page's commands run, in a copy of examples/, and the status of those that do not exit 0. */
const PAGES: Record<string, { folder: string; statuses?: number[] }> = {
  "docs/plan.md": { folder: "examples/bookshop" },
  "docs/usage.md": { folder: "examples/bookshop" },
  "docs/fixes.md": { folder: "examples/bookshop" },
  "docs/ci.md": { folder: "examples/bookshop", statuses: [0, 1] },
  "docs/simulator.md": { folder: "." },
};

function committedCopy(folder: string): string {
  const root = scratchFolder();
  fs.cpSync(packageFile("examples"), path.join(root, "examples"), { recursive: true });
  const cwd = path.join(root, folder);
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  for (const args of [["init"], ["add", "."], [...identity, "commit", "-m", "Start"]])
    execFileSync("git", args, { cwd, stdio: "pipe" });
  return cwd;
}

/** A request holds absolute paths, so a total moves with the folder. */
function isAbout(printed: string, shown: string): boolean {
  const [real, stated] = [printed, shown].map((line) => line.replaceAll(",", "").split(/(\d[\d.]*)/)) as [
    string[],
    string[],
  ];
  const isNear = (part: string, index: number): boolean =>
    index % 2
      ? Math.abs(parseFloat(part) - parseFloat(real[index]!)) <= 0.1 * parseFloat(part) + 0.1
      : part === real[index];
  return real.length === stated.length && stated.every(isNear);
}

describe("the guides", () => {
  for (const [page, { folder, statuses = [] }] of Object.entries(PAGES)) {
    it(`${page}: each command runs, and prints the lines shown under it`, () => {
      const cwd = committedCopy(folder);
      // plan reads the user's settings, and records what it applies.
      const env = { PATH: process.env.PATH, HOME: scratchFolder() };
      const text = fs.readFileSync(packageFile(page), "utf8").replaceAll("\r\n", "\n");
      let [printed, ran] = [[] as string[], 0];
      for (const [, language, block] of text.matchAll(/^```(sh|text)\n([^]*?)\n```$/gm)) {
        for (const line of block!.split("\n")) {
          const [program, ...args] = line.replace(/ +#.*/, "").split(" ");
          if (language === "text")
            assert.ok(
              printed.some((each) => isAbout(each, line)),
              `${line}\nis not in\n${printed.join("\n")}`,
            );
          else if (program === "cp") fs.copyFileSync(path.join(cwd, args[0]!), path.join(cwd, args[1]!));
          else {
            const { status, stdout, stderr } = spawnSync(process.execPath, [packageFile("dist/cli.js"), ...args], {
              cwd,
              env,
              encoding: "utf8",
            });
            assert.deepEqual([program, status], ["context-budget", statuses[ran++] ?? 0], `${line}\n${stderr}`);
            printed = stdout.split("\n");
          }
        }
      }
      assert.ok(ran > 0);
    });
  }
});

describe("the manual's links", () => {
  const pages = [
    "README.md",
    "CHANGELOG.md",
    ...fs.readdirSync(packageFile("docs"), { recursive: true, encoding: "utf8" }).map((name) => `docs/${name}`),
  ]
    .filter((name) => name.endsWith(".md"))
    .map(packageFile);
  const proseOf = (page: string): string =>
    fs.readFileSync(page, "utf8").replace(/^```[^]*?^```|`[^`\n]*\]\([^`\n]*`/gm, "");
  const anchorsOf = (page: string): string[] =>
    Array.from(proseOf(page).matchAll(/^#+ (.+)/gm), ([, title]) => slug(title!));

  it("lead to a file and a heading", () => {
    const broken = pages.flatMap((page) =>
      Array.from(proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)).flatMap(([link, file, anchor]) => {
        const target = file ? path.resolve(page, "..", file) : page;
        return fs.existsSync(target) && (!anchor || anchorsOf(target).includes(anchor))
          ? []
          : `${path.basename(page)} ${link}`;
      }),
    );
    assert.deepEqual(broken, []);
  });
});
