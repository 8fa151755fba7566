import assert from "node:assert/strict";
import fs from "node:fs";
import { checkProject } from "../../server/src/api/findings";
import { projectAround, projectAt } from "../../server/src/api/project";
import { canonicalPath } from "../../server/src/files/paths";
import type { Finding } from "../../server/src/rules/rule";
import { commit, git, write } from "../support/repository";
import { scratchFolder } from "../support/scratch";

const FILES = {
  "src/billing/invoice.ts": "export const invoice = 1;\n",
  "src/billing/tax.ts": "export const tax = 2;\n",
  "tests/data/metadata.json": "{}\n",
  "package.json": '{ "scripts": { "lint": "eslint .", "test": "mocha" } }',
  Makefile: "include more.mk\nbuild docs: deps\n\tcc a.c\n",
  "more.mk": "",
  justfile: 'set shell := ["sh"]\nship version:\n    echo {{version}}\n',
};

async function staleIn(root: string, ref?: string): Promise<Finding[]> {
  const project = projectAround(canonicalPath(root), [], {});
  const findings = await checkProject(project, { since: ref ? projectAt(project, ref) : undefined });
  return findings.filter(({ rule }) => rule === "stale-reference");
}

/** Each name that is found, with what its fix would write. */
async function namesIn(root: string, ref?: string): Promise<string[]> {
  return (await staleIn(root, ref)).map(({ source, span, fix }) =>
    [source.slice(span), ...(fix?.edits?.map(({ text }) => text) ?? [])].join(" > "),
  );
}

const repositoryWith = (text: string): string => commit(scratchFolder({ ...FILES, "AGENTS.md": text }));

describe("stale-reference", () => {
  it("gives a moved folder's and file's new names, however they are written", async () => {
    const root = repositoryWith(
      "See src/billing/, `./src/billing/tax.ts`, `billing/invoice.ts` and `src/billing/**`.\n",
    );
    git(root, "checkout", "--quiet", "-b", "work");
    git(root, "mv", "src/billing", "src/money");
    const expected = [
      "src/billing > src/money",
      "./src/billing/tax.ts > ./src/money/tax.ts",
      "billing/invoice.ts > money/invoice.ts",
      "src/billing > src/money",
    ];
    assert.deepEqual(await namesIn(root), expected);
    assert.deepEqual([await namesIn(commit(root)), await namesIn(root, "main")], [[], expected]);
  });

  it("finds scripts and targets, and a script's new name by its body", async () => {
    const root = repositoryWith(
      "Run `npm run lint`, `npm test`, `make docs` and `make build`.\n\n```sh\njust ship 1\n```\n",
    );
    write(root, "package.json", '{ "scripts": { "check": "mocha" } }');
    write(root, "Makefile", "include more.mk\n");
    write(root, "more.mk", "build:\n\tcc a.c\n");
    fs.rmSync(`${root}/justfile`);
    assert.deepEqual(await namesIn(root), ["lint", "test > run check", "docs", "ship"]);
  });

  it("guesses nothing", async () => {
    const root = repositoryWith(
      "It writes `metadata.json` and `dist/a.js`. See https://host.test/src/billing/tax.ts. We make docs.\n" +
        "Run `npm run lint -w site`, `npm run absent` and `npm test`.\n",
    );
    for (const path of ["tests", "src/billing/tax.ts", "Makefile"]) fs.rmSync(`${root}/${path}`, { recursive: true });
    write(root, "package.json", '{ "scripts": { "test": "mocha" } }');
    assert.deepEqual(await namesIn(root), []);
    write(root, "package.json", '{ "scripts": { ');
    assert.deepEqual(await namesIn(root), []);
  });

  it("is silent in a sparse checkout, outside a repository and before the first commit", async () => {
    const text = "See `src/billing/tax.ts`.\n";
    const [sparse, loose] = [repositoryWith(text), scratchFolder({ "AGENTS.md": text })];
    git(sparse, "sparse-checkout", "set", "tests");
    assert.deepEqual([await namesIn(sparse), await namesIn(loose)], [[], []]);
    git(loose, "init", "--quiet");
    assert.deepEqual(await namesIn(loose), []);
  });
});
