import assert from "node:assert/strict";
import { fixAnyhow, oversizedBody, section, SKILL } from "../support/fixing";
import { check, type Files } from "../support/memoryWorkspace";
import { skillFile, staticContext } from "../support/samples";

const EXAMPLES = "review/references/examples.md";

async function moved(extra: string, intro?: string, others: Files = {}): Promise<{ skill: string; file: string }> {
  const { files } = await fixAnyhow({ [SKILL]: skillFile(oversizedBody(extra, intro)), ...others });
  return { skill: files[SKILL]!, file: files[EXAMPLES]! };
}

describe("moved text", () => {
  it("gets a title, and leaves its heading and one line that says what it holds and when to read it", async () => {
    const { skill, file } = await moved("### 1. Small\n\nOne.\n\n#### Tiny\n\n### 2. Large\n\nTwo.\n\n---");
    const pointer = "Read [references/examples.md](references/examples.md) when you need an example to work from.";
    assert.ok(skill.endsWith(`## Examples\n\n${pointer} It covers Small and Large.\n\n---\n\n## Rules\n\nBe kind.\n`));
    assert.ok(file.startsWith("# Examples\n\nFrom [SKILL.md](../SKILL.md) of review.\n\n- examples 1\n"));
    assert.ok(file.endsWith("\n## 1. Small\n\nOne.\n\n### Tiny\n\n## 2. Large\n\nTwo.\n"));
  });

  const LINKS = {
    "[a](scripts/run.py)": "[a](../scripts/run.py)",
    '![a](./img/a.png "A")': '![a](../img/a.png "A")',
    "[a](<my notes.md#top>)": "[a](<../my notes.md#top>)",
    "[a](references/old.md)": "[a](old.md)",
    "[a](../shared/b.md?raw)": "[a](../../shared/b.md?raw)",
    "[![a](a.png)](b.md)": "[![a](../a.png)](../b.md)",
    '<img src="a.png" srcset="a.png 1x, b.png 2x">': '<img src="../a.png" srcset="../a.png 1x, ../b.png 2x">',
    "[a](#workflow)": "[a](../SKILL.md#workflow)",
    "[a](SKILL.md#rules)": "[a](../SKILL.md#rules)",
    "| a |\n| - |\n| [a](a.md) |": "| a |\n| - |\n| [a](../a.md) |",
  };
  for (const [before, after] of Object.entries(LINKS)) {
    it(`leads where it led: ${JSON.stringify(before)}`, async () => {
      assert.ok((await moved(before, undefined, { "review/my notes.md": "" })).file.endsWith(`\n${after}\n`));
    });
  }

  it("leaves addresses, code, placeholders and paths from the project's top as they are", async () => {
    const text =
      "[a](https://example.com/a) [b](/b) [c](url) [d]({name}.md) [e](docs/e.md) `[f](f.md)`\n\n```\n[g](g.md)\n```";
    assert.ok((await moved(text, undefined, { "docs/e.md": "" })).file.endsWith(`\n${text}\n`));
  });

  it("says where paths in code start from", async () => {
    const { file } = await moved("Run `scripts/run.py`.", undefined, { "review/scripts/run.py": "" });
    assert.match(file, /Paths in code are relative to that file's folder\./);
  });

  it("is followed by links to its headings and anchors, with repeated headings numbered afresh", async () => {
    const intro = "[a](#edge-cases) [b](#rules) [c](#rules-1) [d](#spot) [e](#examples)";
    const { skill, file } = await moved(
      'Never skip one.\n\n### Edge cases\n\n<a id="spot"></a>[f](#spot)\n\n### Rules\n\nNone.',
      intro,
    );
    const there = "references/examples.md";
    assert.ok(
      skill.includes(`[a](${there}#edge-cases) [b](${there}#rules) [c](#rules) [d](${there}#spot) [e](#examples)`),
    );
    assert.ok(file.includes("[f](#spot)"));
  });

  it("shares definitions and footnotes with the text that stays", async () => {
    const intro = "See [Guide].\n\n[api]: docs/api.md\n\n[^1]: A [note](n.md) here.";
    const { skill, file } = await moved("Use [the API][API].[^1]\n\n[guide]: guide.md", intro);
    assert.match(skill, /\nRead .*\n\n\[guide\]: guide\.md\n\n## Rules/);
    assert.ok(file.endsWith("[guide]: ../guide.md\n\n[api]: ../docs/api.md\n\n[^1]: A [note](../n.md) here.\n"));
  });

  it("never includes a heading that another file links to", async () => {
    const body = `# Review\n\n${section("## Workflow", 300)}## Examples\n\n${section("### One", 40)}${section("### Two", 40)}`;
    const { files } = await fixAnyhow({ [SKILL]: skillFile(body), "review/notes.md": "[two](SKILL.md#two)" });
    assert.match(files[SKILL]!, /### Two\n\nRead /);
  });

  it("has the line endings of its source, which keeps its BOM", async () => {
    const clean = await fixAnyhow({ [SKILL]: skillFile(oversizedBody()) });
    const saved = await fixAnyhow({ [SKILL]: `\uFEFF${skillFile(oversizedBody()).replaceAll("\n", "\r\n")}` });
    assert.equal(saved.files[SKILL], `\uFEFF${clean.files[SKILL]!.replaceAll("\n", "\r\n")}`);
    assert.equal(saved.files[EXAMPLES], clean.files[EXAMPLES]!.replaceAll("\n", "\r\n"));
  });

  it("takes another name where one is in use in any letter case, or means something to a runtime", async () => {
    const createdBeside = async (other: string, body = oversizedBody()): Promise<string[]> =>
      (await fixAnyhow({ [SKILL]: skillFile(body), [`review/references/${other}`]: "Mine.\n" })).created;
    assert.deepEqual(await createdBeside("examples.md"), ["review/references/review-examples.md"]);
    assert.deepEqual(await createdBeside("Examples.md"), ["review/references/review-examples.md"]);
    const agents = oversizedBody().replace("## Examples", "## Agents");
    assert.deepEqual(await createdBeside("other.md", agents), ["review/references/review-agents.md"]);
  });

  it("goes back into the file that an undone fix left behind", async () => {
    const first = await fixAnyhow({ [SKILL]: skillFile(oversizedBody()) });
    const again = await fixAnyhow({ ...first.files, [SKILL]: skillFile(oversizedBody()) });
    assert.deepEqual(again.files, first.files);
  });
});

describe("a move and static_context", () => {
  async function frontmatterAfter(keys: string, path = SKILL, others: Files = {}): Promise<string> {
    const { files, heldBack } = await fixAnyhow({
      [path]: skillFile(oversizedBody(), keys),
      "review/a.md": "A.\n",
      ...others,
    });
    assert.deepEqual(heldBack, []);
    const [, after, body] = /^description: .*\n([^]*?)---\n([^]*)/m.exec(files[path]!)!;
    assert.equal(body!.includes("get_static_context("), after !== keys);
    return after!;
  }

  it("only links the file where listing it would inject it", async () => {
    for (const keys of [
      "",
      staticContext("always", "a.md"),
      staticContext("ON_INTENT", "a.md"),
      "static_context: [a.md]\n",
    ]) {
      assert.equal(await frontmatterAfter(keys), keys);
    }
  });

  it("adds both keys under .olav", async () => {
    assert.equal(
      await frontmatterAfter("", ".olav/review/SKILL.md"),
      staticContext("lazy", "./references/examples.md"),
    );
  });

  const LAZY = "static_context_mode: 'Lazy' # cheap\n";
  const LISTS = {
    "static_context:\n    -   path: ./a.md # mine\n\n# next\n":
      "static_context:\n    -   path: ./a.md # mine\n    - path: ./references/examples.md\n\n# next\n",
    "static_context:\n- a.md\n": "static_context:\n- a.md\n- references/examples.md\n",
    "static_context:\n  - $ref:./a.md\n": "static_context:\n  - $ref:./a.md\n  - $ref:./references/examples.md\n",
    'static_context: ["a.md"] # mine\n': 'static_context: ["a.md", references/examples.md] # mine\n',
    "static_context: []\n": "static_context: [{ path: ./references/examples.md }]\n",
    "static_context: # none yet\n": "static_context: # none yet\n  - path: ./references/examples.md\n",
  };
  for (const [before, after] of Object.entries(LISTS)) {
    it(`adds to a lazy list written as ${JSON.stringify(before)}`, async () => {
      assert.equal(await frontmatterAfter(before + LAZY), after + LAZY);
    });
  }

  it("lists a stem that no other skill has", async () => {
    const other = { "other/SKILL.md": skillFile("", staticContext("lazy", "examples.txt")), "other/examples.txt": "" };
    assert.match(await frontmatterAfter(LAZY, SKILL, other), /references\/review-examples\.md/);
  });

  it("is held back where the list is an alias or the frontmatter is broken", async () => {
    for (const keys of [`shared: &all [a.md]\nstatic_context: *all\n${LAZY}`, `other: [\n${LAZY}`]) {
      const { created, heldBack } = await fixAnyhow({ [SKILL]: skillFile(oversizedBody(), keys), "review/a.md": "" });
      assert.deepEqual([created, heldBack.length], [[], 1]);
    }
  });

  it("is held back where the agent could not follow a link", async () => {
    const isHeldBack = async (keys: string): Promise<boolean> =>
      /no file reader/.test((await fixAnyhow({ [SKILL]: skillFile(oversizedBody(), keys) })).heldBack.join());
    for (const tools of ["[execute_sql]", "[]", "Bash(git:*), Grep", "[read_email]"])
      assert.ok(await isHeldBack(`tools: ${tools}\n`), tools);
    for (const tools of [
      "[READ]",
      "[read_file]",
      "View, Grep",
      "Bash",
      "[run_shell_command]",
      "[tools/read_file.py]",
    ]) {
      assert.ok(!(await isHeldBack(`tools: ${tools}\n`)), tools);
    }
    assert.ok(!(await isHeldBack(`tools: [execute_sql]\n${LAZY}`)));
  });
});

describe("an oversized reference", () => {
  const schema = `# Schema\n\n${section("## Orders", 150)}${section("## Examples", 100, "[up](#orders) [b](b.md)")}`;
  const skill = skillFile("Body.\n", staticContext("always", "references/schema.md"));

  it("is split into files beside it, and its skill does not change", async () => {
    const { files, created, workspace } = await fixAnyhow({ [SKILL]: skill, "review/references/schema.md": schema });
    assert.deepEqual(created, ["review/references/schema-examples.md"]);
    assert.match(
      files["review/references/schema.md"]!,
      /Read \[references\/schema-examples\.md\]\(schema-examples\.md\)/,
    );
    assert.match(files[created[0]!]!, /\[up\]\(schema\.md#orders\) \[b\]\(b\.md\)/);
    assert.deepEqual([files[SKILL], await check(workspace)], [skill, []]);
  });

  it("is held back if it is not Markdown", async () => {
    const { heldBack } = await fixAnyhow({
      [SKILL]: skill.replace(".md", ".sql"),
      "review/references/schema.sql": schema,
    });
    assert.match(heldBack.join(), /schema\.sql is not Markdown/);
  });
});
