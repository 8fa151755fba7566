import assert from "node:assert/strict";
import type { CodeLens, CompletionItem, DocumentLink, Hover, InlayHint, MarkupContent } from "vscode-languageserver";
import type { AccountSummary } from "../../shared/src/items";
import {
  ACCOUNT,
  ACCOUNT_HEADINGS,
  FILE_STATUS,
  type AccountHeading,
  type FileStatus,
} from "../../shared/src/messages";
import { memoryServer, type TestClient } from "../support/languageClient";
import { numberedLines, skillFile, staticContext, toolModule } from "../support/samples";

const SKILL = "review/SKILL.md";
const BODY =
  "# Review\n\n## Steps\n\nRead it.\n\n### Then\n\nSay so.\n\n## <b>[x](y)</b> | *more*\n\nSee `notes.md`.\n";
const FILES = {
  [SKILL]: skillFile(BODY, staticContext("always", "./references/a.md")),
  "review/references/a.md": numberedLines(150),
  "review/notes.md": "Notes.\n",
  "review/tool_help/look.md": "All of it.\n",
  "review/tools.py": toolModule("look", "Look it up.\n\nFull usage: tool_help('look')."),
  "plain.py": "def add(a, b):\n    return a + b\n",
  "README.md": "# Title\n",
};
const EVERYWHERE = { range: { start: { line: 0, character: 0 }, end: { line: 999, character: 0 } } };

describe("what the editor shows", () => {
  let editor: TestClient;
  before(async () => (editor = await memoryServer(FILES)));

  const lenses = async (path: string): Promise<string[]> =>
    (await editor.ask<CodeLens[]>("codeLens", path)).map(
      ({ range, command }) => `${range.start.line} ${command!.title}`,
    );
  const hover = async (path: string, line: number, character: number): Promise<string> =>
    ((await editor.ask<Hover>("hover", path, { position: { line, character } })).contents as MarkupContent).value;
  const status = (path: string): Promise<FileStatus | null> =>
    editor.connection.sendRequest(FILE_STATUS, { uri: editor.uri(path) });

  it("has a lens over the agent, the description, each entry and the body", async () => {
    const [agent, description, entry, body, ...others] = await lenses(SKILL);
    assert.match(agent!, /^1 Whole agent: \d+ tokens · 0\.\d% \/ 25% of the window · loads on every call$/);
    assert.equal(description, "2 Description: 17 / 1,024 characters · 6 tokens · loads on every call");
    assert.equal(entry, "4 150 / 200 lines · 600 / 3,000 tokens · loads on every call");
    assert.match(body!, /^7 Body: 13 \/ 350 lines · \d+ \/ 5,000 tokens · loads on every call$/);
    assert.deepEqual(others, []);
  });

  it("has a lens over a tool's decorator, and at the top of a reference", async () => {
    assert.match(
      (await lenses("review/tools.py")).join(),
      /^2 3 \/ 20 lines · \d+ \/ 500 tokens · loads on every call$/,
    );
    assert.match((await lenses("review/references/a.md")).join(), /^0 Reference of review: 150 \/ 200 lines/);
  });

  it("shows no warning for a rule that is off, wherever the file that turns it off applies", async () => {
    const files = { ...FILES, "review/references/a.md": numberedLines(250) };
    const off = "overrides: [{ files: [review/SKILL.md], rules: { oversized-reference: off } }]";
    const titles = async (more = {}): Promise<string> => {
      const client = await memoryServer({ ...files, ...more });
      return (await client.ask<CodeLens[]>("codeLens", "review/references/a.md"))[0]!.command!.title;
    };
    assert.match(await titles(), /^⚠ Reference of review: 250 \/ 200 lines/);
    assert.match(await titles({ "context-budget.yaml": off }), /^Reference of review: 250 lines/);
  });

  it("shows nothing in a file that no model is sent", async () => {
    for (const path of ["plain.py", "README.md"]) {
      const hints = await editor.ask("inlayHint", path, EVERYWHERE);
      assert.deepEqual([await lenses(path), hints, await status(path)], [[], [], null]);
    }
  });

  it("hints each section's tokens, subsections included", async () => {
    const hints = await editor.ask<InlayHint[]>("inlayHint", SKILL, EVERYWHERE);
    assert.deepEqual(
      hints.slice(1, 3).map(({ position, label }) => [position.line, position.character, label]),
      [
        [9, 8, "12 tokens"],
        [13, 8, "6 tokens"],
      ],
    );
  });

  it("lists a body's largest sections as text, and names the tokenizer", async () => {
    const value = await hover(SKILL, 7, 2);
    assert.ok(value.includes("| x \\| more |"), value);
    assert.match(value, /\| Steps \| 12 \|[^]*o200k_base/);
  });

  it("gives no shares of nothing, and one line as one", async () => {
    const empty = await memoryServer({ "e.md": "", "CLAUDE.md": "@one.md\n" });
    await empty.type("AGENT.md", skillFile("", staticContext("always", "e.md")));
    const { contents } = await empty.ask<Hover>("hover", "AGENT.md", { position: { line: 1, character: 7 } });
    assert.match((contents as MarkupContent).value, /^\*\*Whole agent\*\*: 0 tokens[^|]*$/);
    await empty.type("one.md", "One.\n");
    assert.match((await empty.ask<CodeLens[]>("codeLens", "one.md"))[0]!.command!.title, /: 1 line · /);
  });

  it("sets a tool's description against its schema", async () => {
    assert.match(await hover("review/tools.py", 3, 5), /\| Description \| \d+ \|[^]*Schema\\: query[^]*LangChain/);
  });

  it("gives the fullest budget as the status", async () => {
    const { text, over } = (await status(SKILL))!;
    assert.deepEqual([text, over], ["150 / 200 lines", false]);
  });

  it("links entries, named files and pointers", async () => {
    const targets = async (path: string): Promise<unknown[]> =>
      (await editor.ask<DocumentLink[]>("documentLink", path)).map(({ target }) => target);
    assert.deepEqual(await targets(SKILL), [editor.uri("review/references/a.md"), editor.uri("review/notes.md")]);
    assert.deepEqual(await targets("review/tools.py"), [editor.uri("review/tool_help/look.md")]);
  });

  it("links a Harnest pointer to the folder that its fix writes", async () => {
    const harnest = await memoryServer({
      "tools/find.py": `from harnest.agent import tool\n@tool\ndef find():\n    """Full usage: tool_help('find')."""\n`,
      "tools/_tool_help/find.md": "All of it.\n",
    });
    const links = await harnest.ask<DocumentLink[]>("documentLink", "tools/find.py");
    assert.deepEqual(
      links.map(({ target }) => target),
      [harnest.uri("tools/_tool_help/find.md")],
    );
  });

  it("gives the tree each agent, then its items largest first", async () => {
    const [heading, ...others] = await editor.connection.sendRequest<AccountHeading[]>(ACCOUNT_HEADINGS);
    const { items } = await editor.connection.sendRequest<AccountSummary>(ACCOUNT, { id: heading!.id });
    assert.deepEqual(
      [others, items.map(({ kind, load }) => `${kind} ${load}`)],
      [[], ["reference always", "tool always", "skill-body always", "skill-listing always", "reference lazy"]],
    );
    assert.equal(
      heading!.always.tokens,
      items.slice(0, 4).reduce((sum, { tokens }) => sum + tokens, 0),
    );
  });
});

describe("completion", () => {
  /** The cursor is at the `|`. */
  async function complete(path: string, text: string): Promise<string[]> {
    const editor = await memoryServer(FILES);
    const lines = text.slice(0, text.indexOf("|")).split("\n");
    await editor.type(path, text.replace("|", ""));
    const position = { line: lines.length - 1, character: lines.at(-1)!.length };
    return (await editor.ask<CompletionItem[]>("completion", path, { position })).map(({ label }) => label);
  }

  for (const [path, text, labels] of [
    [SKILL, skillFile("", "static_context_mode: |\n"), ["always", "on_intent", "lazy"]],
    [SKILL, skillFile("", "static_context: []\nsta|\n"), ["static_context_mode"]],
    [SKILL, skillFile("", "static_context:\n  - path: ./references/|\n"), ["a.md"]],
    [SKILL, skillFile("", "static_context:\n  - |\n"), ["notes.md", "references/", "tool_help/", "tools.py"]],
    [SKILL, skillFile("static_context_mode: |"), []],
    ["context-budget.yaml", "tier: s|", ["small", "medium", "large"]],
    ["context-budget.yaml", "budgets:\n  skill_body:\n    lines: 9\n    |\n", ["tokens"]],
    ["context-budget.yaml", "budgets: { skill_body: { |} }", ["lines", "tokens"]],
    ["context-budget.yaml", "rules:\n  oversized-tool: |\n", ["error", "warning", "hint", "off"]],
    ["context-budget.yaml", "overrides:\n  - |\n", ["files", "budgets", "rules"]],
    ["a.token-policy.yaml", "agents:\n  writer:\n    enforce: |\n", ["true", "false"]],
  ] as const) {
    it(`offers ${labels.join(", ") || "nothing"} in ${path}`, async () => {
      assert.deepEqual(await complete(path, text), labels);
    });
  }

  it("explains a key on hover", async () => {
    const editor = await memoryServer({ "context-budget.yaml": "budgets:\n  docstring: { lines: 9 }\n" });
    const { contents } = await editor.ask<Hover>("hover", "context-budget.yaml", {
      position: { line: 1, character: 16 },
    });
    assert.match((contents as MarkupContent).value, /^Default 20/);
  });
});
