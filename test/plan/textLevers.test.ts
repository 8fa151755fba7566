import assert from "node:assert/strict";
import { accountsOf } from "../../server/src/inventory/accounts/accounts";
import { isHeldBack, plannedFixesAt, versionsOf } from "../../server/src/api/fixes";
import { projectOf } from "../../server/src/api/project";
import { relative } from "../../server/src/files/paths";
import { adviceFor } from "../../server/src/plan/advice";
import { verify } from "../../server/src/verify/verify";
import { memoryWorkspace, ROOT, type Files } from "../support/memoryWorkspace";
import { numberedLines } from "../support/samples";

const NAMES = Array.from({ length: 14 }, (_, index) => `part${index}`);
const CODE: Files = {
  ...Object.fromEntries(NAMES.map((name) => [`src/${name}.ts`, ""])),
  ...{ "db/1.sql": "", "proto/a.proto": "" },
  "package.json": JSON.stringify(
    {
      scripts: Object.fromEntries(NAMES.map((name) => [name, "x"])),
      dependencies: Object.fromEntries(NAMES.map((name) => [`${name}-js`, "1"])),
    },
    null,
    2,
  ),
};
const ORDERS = numberedLines(40, "- Never drop the column");

/** Each piece's title and new files. None may fail `verify`, or lose a statement. */
function adviceOn(own: Files): string[] {
  const files = { ...CODE, ...own };
  const project = projectOf(memoryWorkspace(files));
  const { workspace } = project;
  const readers = accountsOf(workspace, project).flatMap(({ reader }) => reader ?? []);
  return adviceFor(workspace, readers).flatMap(({ proposal: { title, change } }) => {
    if (!change) return [];
    const after = versionsOf(workspace, change).map((each) => [relative(ROOT, each.path), each.after!] as const);
    const { changes } = verify(project, projectOf(memoryWorkspace({ ...files, ...Object.fromEntries(after) })));
    assert.deepEqual([...new Set(changes.map(({ fate, fails }) => `${fate} ${fails}`))], ["deferred false"]);
    return `${title}: ${change.writes.map(({ path }) => relative(ROOT, path)).join(" ")}`;
  });
}

/** The titles of the fixes on a heading, each with its new files or why it is held back. */
function lightbulbOn(own: Files, name: string, heading: string): string {
  const workspace = memoryWorkspace({ ...CODE, ...own });
  const source = workspace.read(`${ROOT}/${name}`)!;
  const start = source.text.indexOf(heading);
  const cursor = { source, selection: { start, end: start }, isAsked: true, wantsWholeFile: false };
  return plannedFixesAt(workspace, cursor, () => true)
    .map(({ change }) =>
      isHeldBack(change) ? change.heldBack : `${change.title}: ${change.writes.map(({ path }) => path).join(" ")}`,
    )
    .join("\n");
}

describe("a section about certain paths", () => {
  const TEXT = `# Shop\n\nBe brief.\n\n## Schema (\`db/\`)\n\n${ORDERS}`;

  it("becomes a rule for all that it names", () => {
    assert.deepEqual(adviceOn({ "CLAUDE.md": `${TEXT}- Regenerate it after a change in proto/.\n` }), [
      'For db/** and proto/** alone, make "Schema" a rule (from CLAUDE.md): .claude/rules/schema.md',
    ]);
    assert.match(
      adviceOn({ "CLAUDE.md": `## Schema\n\nWhen you edit \`*.sql\`:\n\n${ORDERS}` })[0]!,
      /^For \*\*\/\*\.sql alone/,
    );
  });

  it("gets a file for each runtime that read it, and no advice where one has no such file", () => {
    const shared = { "AGENTS.md": TEXT, "CLAUDE.md": "@AGENTS.md\n", "GEMINI.md": "@AGENTS.md\n" };
    const runtimes = "runtimes: [claude-code, copilot, cursor, gemini-cli]\n";
    const [advice] = adviceOn({ ...shared, "context-budget.yaml": runtimes });
    assert.deepEqual(advice!.split(": ")[1]!.split(" ").sort(), [
      ".claude/rules/schema.md",
      ".cursor/rules/schema.mdc",
      "db/GEMINI.md",
    ]);
    assert.deepEqual(adviceOn(shared), []);
    assert.deepEqual(adviceOn({ "GEMINI.md": TEXT, "db/GEMINI.md": "Mine.\n" }), []);
    const offered = lightbulbOn(shared, "AGENTS.md", "## Schema");
    assert.match(offered, /Codex reads it too, and has no rule for db\/\*\*/);
    assert.match(offered, /a skill: \S+\.agents\/skills\/schema\/SKILL\.md \S+\.claude\/skills\/schema\/SKILL\.md/);
  });

  it("is not one that only names a path, reaches further, is a step, or covers most of the project", () => {
    for (const text of [
      `## Schema\n\nAll queries go through \`db/\`.\n\n${ORDERS}`,
      `${TEXT}- Run its tests before you commit.\n`,
      TEXT.replace("Schema", "2. Schema"),
      TEXT.replace("db/", "src/"),
    ])
      assert.deepEqual(adviceOn({ "CLAUDE.md": text }), []);
  });

  it("covers, when the author chooses it, the paths that are not in backticks too", () => {
    const text = `## Layers\n\n- Core (src/) holds the logic\n- \`db\` holds none\n${ORDERS}`;
    assert.match(lightbulbOn({ "CLAUDE.md": text }, "CLAUDE.md", "## Layers"), /For src\/\*\* and db\/\*\* alone/);
  });
});

describe("a list that the repository tells", () => {
  const listOf = (entry: string, head = "## Tour"): Files => ({
    "AGENTS.md": `# Shop\n\n${head}\n\n${NAMES.map((name) => `- ${entry.replace("@", name)} - what the shop has for one more of its many needs\n`).join("")}`,
  });

  it("moves behind a link", () => {
    const title = (noun: string): string => `Move a list of ${noun} that the repository tells out of AGENTS.md`;
    assert.deepEqual(adviceOn(listOf("`src/@.ts`")), [`${title("files")}: agent-docs/tour.md`]);
    assert.deepEqual(adviceOn(listOf("`npm run @`")), [`${title("scripts")}: agent-docs/tour.md`]);
    assert.deepEqual(adviceOn(listOf("**@-js**", "## Libraries")), [
      `${title("dependencies")}: agent-docs/libraries.md`,
    ]);
    assert.match(lightbulbOn(listOf("`npm run @`"), "AGENTS.md", "## Tour"), /Move a list of scripts/);
  });

  it("stays if the repository does not tell it, or it is an order", () => {
    assert.deepEqual(adviceOn(listOf("`npm run other-@`")), []);
    assert.deepEqual(adviceOn(listOf("`src/@.ts`", "## Tour\n\nLeave these as they are:")), []);
  });
});
