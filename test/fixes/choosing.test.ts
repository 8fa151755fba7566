import assert from "node:assert/strict";
import { fixAnyhow, section, SKILL } from "../support/fixing";
import { check } from "../support/memoryWorkspace";
import { numberedLines, skillFile } from "../support/samples";

/** Fixes a body, asserts that it then fits, and gives the stems of the new files with the skill's text. */
async function fit(body: string, configuration = ""): Promise<{ stems: string[]; text: string; moved: string[] }> {
  const { files, created, workspace } = await fixAnyhow({
    [SKILL]: skillFile(body),
    "context-budget.yaml": configuration,
  });
  assert.deepEqual(await check(workspace), []);
  const stems = created.map((path) => /([^/]+)\.md$/.exec(path)![1]!);
  return { stems, text: files[SKILL]!, moved: created.map((path) => files[path]!) };
}

const code = (lines: number, fence = "```python"): string =>
  `${fence}\n${numberedLines(lines, "x =")}${/^\W+/.exec(fence)![0]}`;
const paragraphs = (count: number): string => numberedLines(count, "Paragraph").replaceAll("\n", ".\n\n");

describe("what a fix moves when it may take anything", () => {
  it("takes examples and reference matter before a topic, and a topic before the workflow and the rules", async () => {
    const sections = ["## Examples", "## API reference", "## Caching", "## Workflow", "## Rules"];
    const body = `# Review\n\n${sections.map((heading) => section(heading, 100)).join("")}`;
    const movedAt = async (lines: number): Promise<string[]> =>
      (await fit(body, `budgets: { skill_body: { lines: ${lines} } }`)).stems;
    assert.deepEqual(await movedAt(350), ["api-reference", "examples"]);
    assert.deepEqual(await movedAt(250), ["api-reference", "caching", "examples"]);
    assert.deepEqual(await movedAt(150), ["api-reference", "caching", "examples", "workflow"]);
  });

  it("moves one subsection where that is enough", async () => {
    const examples = ["### Small", "### Medium", "### Large"].map((heading, index) =>
      section(heading, 40 * (index + 1)),
    );
    const { stems } = await fit(`# Review\n\n${section("## Workflow", 150)}## Examples\n\n${examples.join("")}`);
    assert.deepEqual(stems, ["medium"]);
  });

  it("meets the token budget when the lines are within theirs", async () => {
    const wordy = `## Background\n\n${"A long line about many things. ".repeat(900)}\n`;
    assert.deepEqual((await fit(`# Review\n\n${section("## Workflow", 20)}${wordy}`)).stems, ["background"]);
  });

  it("never moves what keep_sections names, whatever its case, number or emoji", async () => {
    const body = `# Review\n\n## ⚠️ 2. SAFETY examples\n\n${section("### Samples", 200)}${section("## Workflow", 200)}`;
    assert.deepEqual((await fit(body, 'keep_sections: ["Safety*"]')).stems, ["workflow"]);
  });

  it("leaves a skill that cannot fit as it is, and says why", async () => {
    const text = skillFile(`# Review\n\n${section("## Safety", 400)}${section("## Examples", 100)}`);
    const { files, heldBack } = await fixAnyhow({ [SKILL]: text, "context-budget.yaml": "keep_sections: [Safety]" });
    assert.deepEqual(Object.keys(files), ["context-budget.yaml", SKILL]);
    assert.equal(files[SKILL], text);
    assert.match(heldBack.join(), /within 350 lines and 5,000 tokens: keep_sections keeps "Safety"/);
  });

  it("takes a long code block out of a step, and leaves the step's words", async () => {
    const step = `## Step 2: Write\n\n${paragraphs(30)}Start from this:\n\n${code(100)}\n\n${paragraphs(30)}`;
    const { text, moved } = await fit(`# Review\n\n${section("## Step 1: Read", 170)}${step}`);
    assert.match(
      text,
      /Start from this:\n\nRead \[.*\) when you reach this point, and follow it\. It holds the Python code\.\n\nParagraph 1/,
    );
    assert.deepEqual(
      moved.map((file) => file.includes(`Start from this:\n\n${code(100)}\n`)),
      [true],
    );
  });

  for (const [name, body] of Object.entries({
    "no headings": paragraphs(250),
    "one paragraph": numberedLines(500, "Sentence"),
    "one huge section": `# Review\n\n## All\n\n${paragraphs(250)}`,
    "hundreds of tiny sections": numberedLines(150, "## Case").replaceAll("\n", "\n\nDo it.\n\n"),
  })) {
    it(`keeps the start and most of a body with ${name}`, async () => {
      const { text, stems } = await fit(body);
      assert.ok(text.includes(body.slice(0, 1000)));
      assert.ok(text.split("\n").length > 300);
      assert.equal(stems.length, 1);
    });
  }

  it("reads setext headings, and no heading inside a fence", async () => {
    const examples = `Examples\n--------\n\n${code(60, "````md").replace("x = 9\n", "```\n## Inside\n```\n")}\n`;
    const { text, stems } = await fit(`Review\n======\n\n${section("Workflow\n---", 300)}${examples}`);
    assert.deepEqual(stems, ["examples"]);
    assert.match(text, /Examples\n--------\n\nRead .*\n$/);
  });

  it("keeps a template whole where its author nested fences of one length", async () => {
    const template = `\`\`\`markdown\n# Report\n\`\`\`bash\nmake\n\`\`\`\n${section("## Examples", 60)}${section("## More", 60)}\`\`\`\n\n${code(2)}`;
    const { moved } = await fit(`# Review\n\n${section("## Workflow", 250)}## Output format\n\n${template}\n`);
    assert.ok(moved[0]!.includes(template));
  });

  it("spares text that a fence left open in a list makes look like code", async () => {
    const runaway = `1. Run:\n   \`\`\`\n   make\n\n${section("## Examples", 80)}${code(1)}\n\n`;
    const { stems } = await fit(`# Review\n\n${section("## Workflow", 200)}${runaway}${section("## Caching", 80)}`);
    assert.deepEqual(stems, ["caching"]);
  });

  it("does not take a script's comment for a title where its fence is missing", async () => {
    const examples = section("## Examples", 80, "# Make a box\nbox = make()");
    const { moved } = await fit(`# Review\n\n${section("## Workflow", 300)}${examples}`);
    assert.ok(moved[0]!.endsWith("# Make a box\nbox = make()\n"));
  });

  it("does not cut a fence that stands right under a tag, which Markdown does not see", async () => {
    const example = `<Good>\n${code(80).replaceAll("0\n", "0\n\n# Examples\n\n")}\n</Good>\n\n${code(1)}`;
    const { moved } = await fit(`# Review\n\n${section("## Rules", 280)}## Examples\n\n${example}\n`);
    assert.ok(moved[0]!.includes(example));
  });

  it("never parts a pair of tags", async () => {
    const details = `<details>\n<summary>More</summary>\n\n${paragraphs(40)}${code(30)}\n\n</details>`;
    const { text, moved } = await fit(
      `<task_rules>\n\n${section("## Workflow", 280)}## Examples\n\n${details}\n\n</task_rules>\n`,
    );
    assert.match(text, /\n<\/task_rules>\n$/);
    for (const file of [text, ...moved]) assert.equal(file.includes("<details>"), file.includes("</details>"));
  });

  it("leaves each substitution in the body, and moves the text around it", async () => {
    for (const substitution of ["$ARGUMENTS", "${CLAUDE_SKILL_DIR}/run.sh", "!`git diff`", "```!\ngit diff\n```"]) {
      const examples = `## Examples\n\n${code(60)}\n\n${substitution}\n\n${code(60)}\n`;
      const { text, moved } = await fit(`# Review\n\n${section("## Workflow", 300)}${examples}`);
      assert.ok(text.includes(`\n${substitution}\n`), substitution);
      assert.equal(moved.length, 2);
    }
  });

  it("takes $1 for a substitution only in a skill that declares arguments", async () => {
    const body = `# Review\n\n${section("## Caching", 300)}${section("## Examples", 80).replace("examples 7", "$1 or $file")}`;
    const createdWith = async (keys: string): Promise<string[]> =>
      (await fixAnyhow({ [SKILL]: skillFile(body, keys) })).created;
    assert.deepEqual(await createdWith(""), ["review/references/examples.md"]);
    assert.deepEqual(await createdWith("arguments: [file]\n"), ["review/references/caching.md"]);
  });

  it("does nothing where the rule is off or the limit is lifted", async () => {
    for (const configuration of ["rules: { oversized-skill-body: off }", "budgets: { skill_body: null }"]) {
      const { changes, heldBack } = await fixAnyhow({
        [SKILL]: skillFile(paragraphs(400)),
        "context-budget.yaml": configuration,
      });
      assert.deepEqual([changes, heldBack], [[], []]);
    }
  });
});
