import assert from "node:assert/strict";
import os from "node:os";
import type { CodeAction } from "vscode-languageserver";
import { pathOf } from "../../server/src/lsp/locations";
import { CHOOSE_FIX, SHOW_PREVIEW, type FixChoices, type Preview } from "../../shared/src/fixMessages";
import { oversizedBody, section, SKILL } from "../support/fixing";
import { Editor } from "../support/fixingEditor";
import { check, itemsIn, ROOT, type Files } from "../support/memoryWorkspace";
import { numberedLines, oversizedToolModule, skillFile, staticContext } from "../support/samples";

const TEXT = skillFile(oversizedBody());
const EXAMPLES = "review/references/examples.md";

const titlesOf = (actions: CodeAction[]): string[] =>
  actions.map(({ title }) => title.replace(/[\d,]+ tokens/, "N tokens"));
const quickFix = (editor: Editor): Promise<CodeAction> => editor.action(/^Move "Examples"/, "- examples 45");

describe("code actions", () => {
  it("offers the usual fix first, and nothing where the cursor merely passes", async () => {
    const editor = await Editor.open({ [SKILL]: TEXT });
    const actions = await editor.actions("- examples 42", undefined, { triggerKind: 2 });
    assert.deepEqual(titlesOf(actions), [
      'Move "Examples" to references/examples.md (saves N tokens)',
      "Allow 500 lines for every skill, as Agent Skills advises, in context-budget.yaml",
      "Allow 393 lines here, in context-budget.yaml",
      "Preview a fix…",
    ]);
    assert.deepEqual(
      actions.map(({ isPreferred }) => isPreferred),
      [true, undefined, undefined, undefined],
    );
    assert.deepEqual(await editor.actions("- workflow 9", undefined, { triggerKind: 2 }), []);
    assert.deepEqual(await editor.actions("- examples 42", undefined, { only: ["source.fixAll"] }), []);
  });

  it("fixes unsaved text, and after Undo uses the same file again", async () => {
    const editor = await Editor.open({ [SKILL]: "Old.\n" });
    for (let round = 0; round < 2; round++) {
      await editor.type(TEXT);
      await editor.run(quickFix(editor));
      await editor.client.diagnostics(SKILL, []);
      assert.deepEqual(Object.keys(editor.saved), [SKILL, EXAMPLES]);
      assert.equal(editor.saved[SKILL], "Old.\n");
    }
  });

  it("takes its file back if the edit is refused, but keeps it if the editor gives no answer", async () => {
    const editor = await Editor.open({ [SKILL]: TEXT });
    editor.answer = "refuse";
    await editor.run(quickFix(editor));
    assert.deepEqual(editor.saved, { [SKILL]: TEXT });
    editor.answer = "fail";
    await editor.run(quickFix(editor));
    assert.ok(EXAMPLES in editor.saved);
    assert.match(
      editor.client.messages.join("\n"),
      /refused .* Nothing was changed\.\n.*did not confirm .* files are kept/,
    );
  });

  for (const answer of ["apply", "apply silently"] as const) {
    it(`makes only the first of two fixes chosen at once, where the editor will ${answer}`, async () => {
      const editor = await Editor.open({ [SKILL]: TEXT }, { workspace: { applyEdit: true } });
      editor.answer = answer;
      const actions = [await quickFix(editor), await editor.action(/^Move "Workflow"/, "## Workflow")];
      await Promise.all(actions.map((action) => editor.run(action)));
      assert.deepEqual(Object.keys(editor.saved), [SKILL, EXAMPLES]);
      assert.ok(editor.text.includes("- workflow 300\n") && !editor.text.includes("- examples"));
      assert.match(editor.client.messages.join(), /SKILL\.md has changed/);
    });
  }

  it("does not overwrite a file that the editor has not reported", async () => {
    const editor = await Editor.open({ [SKILL]: TEXT, "review/references/other.md": "" });
    const action = await quickFix(editor);
    editor.client.disk.writeFileSync(`${ROOT}/${EXAMPLES}`, "Mine.\n");
    await editor.run(action);
    assert.equal(editor.saved[EXAMPLES], "Mine.\n");
    assert.match(editor.text, /references\/review-examples\.md/);
  });

  it("moves a selection as whole blocks, and counts a lone CR as the editor does", async () => {
    const table = `| a |\n| - |\n${numberedLines(30, "| row")}`;
    const editor = await Editor.open({
      [SKILL]: skillFile(`One\rtwo.\n\n## Data\n\nBefore it.\n\n${table}\nAfter it.\n`),
    });
    await editor.run(editor.action(/^Move part of "Data"/, "row 3", "row 5"));
    assert.match(editor.text, /One\rtwo\.\n\n## Data\n\nBefore it\.\n\nRead .*\n\nAfter it\.\n$/);
    assert.ok(editor.saved["review/references/data-table.md"]!.endsWith(table));
  });

  it("says why a move is not available", async () => {
    const body = `${section("## Run", 30, "With $ARGUMENTS.")}## Tiny\n\nSmall.\n\n${section("## Long", 30, "End.")}`;
    const editor = await Editor.open({ [SKILL]: skillFile(body) });
    const reason = async (from: string, to?: string): Promise<string> =>
      (await editor.action(/^Cannot move/, from, to)).title;
    assert.match(await reason("## Run"), /\$ARGUMENTS on line 38 expands only in SKILL\.md/);
    assert.match(await reason("## Tiny"), /shorter than a pointer/);
    assert.match(await reason("Small.", "- long 9"), /"Long" would leave some of its text behind/);
    assert.match(await reason("name:", "- run 9"), /body alone/);

    await editor.run(editor.action(/^Cannot/, "## Run"));
    assert.match(editor.client.messages.join(), /only in SKILL\.md\. Select the text around that/);
  });

  it("previews in the extension's view or else in a diff file, and changes nothing", async () => {
    const editor = await Editor.open({ [SKILL]: TEXT });
    const { connection, disk } = editor.client;
    connection.onRequest(CHOOSE_FIX, ({ titles }: FixChoices) => titles[0]!);
    let shown = "";
    disk.mkdirSync(os.tmpdir(), { recursive: true });
    connection.onRequest(
      "window/showDocument",
      ({ uri }: { uri: string }) => ((shown = disk.readFileSync(pathOf(uri)!, "utf8")), {}),
    );
    await editor.run(editor.action(/^Preview/, "## Examples"));
    assert.match(shown, /^-- examples 1$[^]*^\+\+\+ b\/review\/references\/examples\.md$/m);

    let preview: Preview | undefined;
    connection.onRequest(SHOW_PREVIEW, (sent: Preview) => ((preview = sent), true));
    await editor.run(editor.action(/^Preview/, "## Examples"));
    assert.deepEqual([editor.saved, editor.text], [{ [SKILL]: TEXT }, TEXT]);
    await connection.sendRequest("workspace/executeCommand", preview!.apply);
    assert.deepEqual(
      preview!.files.map(({ after }) => after),
      [editor.text, editor.saved[EXAMPLES]],
    );
  });

  describe("with an eager static_context", () => {
    const keys = staticContext("'always' # mine", "a.md", "b.md");
    const files = { [SKILL]: skillFile(oversizedBody(), keys), "review/a.md": "A.\n", "review/b.md": oversizedBody() };
    const LISTED = "  - path: b.md\n  - path: references/examples.md\nstatic_context_mode: 'lazy' # mine\n";

    it("can move, list and make the list lazy, at once or afterwards", async () => {
      const editor = await Editor.open(files);
      await editor.run(editor.action(/^Move .* lazy, which changes 2 references \(saves/, "- examples 42"));
      assert.ok(editor.text.includes(LISTED) && editor.text.includes("get_static_context('examples')"));

      const later = await Editor.open(files);
      await later.run(quickFix(later));
      await later.run(later.action(/^List references\/examples\.md .* changes 2 references \(saves/, "Read ["));
      assert.ok(later.text.includes(LISTED));
    });

    it("counts the references that go lazy in what a move saves", async () => {
      const editor = await Editor.open(files);
      const saving = async (title: RegExp, at: string): Promise<number> =>
        Number(/saves ([\d,]+)/.exec((await editor.action(title, at)).title)![1]!.replaceAll(",", ""));
      const byMode = await saving(/^Set static_context_mode to lazy/, "static_context_mode");
      const byMove = await saving(/^Move .*\.md \(saves/, "- examples 42");
      const byBoth = await saving(/^Move .* lazy, which changes/, "- examples 42");
      // A listed file's pointer is a few tokens longer.
      assert.ok(Math.abs(byBoth - byMode - byMove) < 20, `${byBoth} against ${byMode} + ${byMove}`);
    });

    it("holds back a section that is shorter than its pointer, whatever the lazy list would save", async () => {
      const editor = await Editor.open({ ...files, [SKILL]: skillFile("# Review\n\n## Tiny\n\nOne word.\n", keys) });
      const titles = (await editor.actions("## Tiny")).map(({ title }) => title);
      assert.ok(titles.some((title) => title.startsWith("Cannot move this section and make static_context lazy")));
      assert.deepEqual(
        titles.filter((title) => title.includes("saves")),
        [],
      );
    });

    it("keeps the menu to five entries, and the rest a choice away", async () => {
      const editor = await Editor.open(files);
      const all = await editor.actions("- workflow 9", "- examples 80");
      assert.equal(all.length, 5);
      assert.match(all[4]!.title, /^Preview a fix, or see \d more…$/);
      assert.ok(all[4]!.command!.arguments!.length > 4);
    });

    it("changes the mode, and says what that saves or adds", async () => {
      const editor = await Editor.open(files);
      await editor.run(
        editor.action(/^Set static_context_mode to lazy for 2 references \(saves/, "static_context_mode"),
      );
      assert.equal(editor.text, files[SKILL].replace("'always'", "'lazy'"));
      assert.ok(
        await editor.action(/^Set static_context_mode to always for 2 references \(adds/, "static_context_mode"),
      );
    });

    it("splits a closed reference from its entry", async () => {
      const editor = await Editor.open(files);
      await editor.run(editor.action(/^Move "Workflow" to references\/b-workflow\.md/, "b.md"));
      assert.match(editor.buffers["review/b.md"]!, /## Workflow\n\nRead /);
      await editor.client.diagnostics(SKILL, ["oversized-skill-body"]);
    });
  });

  const ENTRY = "  - files:\n      - review/SKILL.md\n    budgets:\n      skill_body:\n        lines: 393\n";
  const ALLOWED: [RegExp, string | undefined, string][] = [
    [/^Allow 393/, undefined, `overrides:\n${ENTRY}`],
    [/^Allow 393/, "# Only a comment", `# Only a comment\noverrides:\n${ENTRY}`],
    [/^Allow 393/, "tier:   large # ours\n\n# End\n", `tier:   large # ours\noverrides:\n${ENTRY}\n# End\n`],
    [/^Allow 393/, "overrides:\n  - { files: [a] } # old\n", `overrides:\n  - { files: [a] } # old\n${ENTRY}`],
    [
      /^Allow 393/,
      `overrides:\n${ENTRY.replace("393", "360 # why")}`,
      `overrides:\n${ENTRY.replace("393", "393 # why")}`,
    ],
    [
      /^Allow 500/,
      "budgets:\n  skill_body: { tokens: 9000 } # ours\n",
      "budgets:\n  skill_body: { tokens: 9000, lines: 500 } # ours\n",
    ],
    [/^Allow 500/, "budgets: # none\ntier: large\n", "budgets: # none\n  skill_body:\n    lines: 500\ntier: large\n"],
  ];
  for (const [title, before, after] of ALLOWED) {
    it(`${title.source.slice(1)} lines keeps the rest of the configuration ${JSON.stringify(before)}`, async () => {
      const editor = await Editor.open({ [SKILL]: TEXT, ...(before && { "context-budget.yaml": before }) });
      await editor.run(editor.action(title, "- examples 42", "- examples 60"));
      assert.equal((before ? editor.buffers : editor.saved)["context-budget.yaml"], after);
      await editor.client.diagnostics(SKILL, []);
    });
  }

  it("shortens a docstring, creates the help tool and says how to register it", async () => {
    const editor = await Editor.open({ "a.py": oversizedToolModule("find", "Find it.") });
    await editor.run(editor.action(/^Shorten the docstring of find and create tool_help\.py \(saves/, "detail 9"));
    assert.deepEqual(Object.keys(editor.saved), ["a.py", "tool_help/find.md", "tool_help.py"]);
    await editor.client.diagnostics("a.py", []);
    assert.match(editor.client.messages.join(), /tool_help\.py serves the help files/);
  });

  it("does not add to a help file that has unsaved changes", async () => {
    const files = {
      "a.py": oversizedToolModule("find", "Find it."),
      "tool_help/find.md": "Mine.\n",
    };
    const editor = await Editor.open(files);
    await editor.type("Mine, edited.\n", "tool_help/find.md");
    await editor.run(editor.action(/^Shorten/, "detail 9"));
    assert.deepEqual([editor.saved, editor.text], [files, files["a.py"]]);
    assert.match(editor.client.messages.join(), /tool_help\/find\.md: .* save it first/);
  });

  it("writes a help file again that is only in a tab", async () => {
    const text = oversizedToolModule("find", "Find it.");
    const editor = await Editor.open({ "a.py": text });
    await editor.run(editor.action(/^Shorten/, "detail 9"));
    const help = editor.saved["tool_help/find.md"]!;
    await editor.type(help, "tool_help/find.md");
    editor.client.disk.rmSync(`${ROOT}/tool_help`, { recursive: true });
    await editor.type(text);
    await editor.run(editor.action(/^Shorten/, "detail 9"));
    assert.deepEqual([editor.saved["tool_help/find.md"], editor.text.includes("detail 30")], [help, false]);
  });

  it("never edits a tab for the text of another that opens the same file", async () => {
    const saved = skillFile("Body.\n", "", "Post to the #ops channel");
    const typed = saved.replace("description", "license: Not saved yet\ndescription");
    const editor = await Editor.open({ [SKILL]: saved });
    editor.client.disk.symlinkSync("review", `${ROOT}/alias`);
    await editor.type(typed);
    await editor.type(saved, "alias/SKILL.md");
    for (const action of await editor.actions("description", "channel"))
      if (action.isPreferred) await editor.run(action);
    assert.equal(editor.text.replaceAll('"', ""), typed);
  });

  it("names the file of an undone move that it cannot use again", async () => {
    const editor = await Editor.open({ [SKILL]: TEXT });
    await editor.run(quickFix(editor));
    await editor.type(TEXT.replace("examples 7", "examples seven"));
    await editor.run(quickFix(editor));
    assert.match(editor.client.messages.join(), /^references\/examples\.md is from an earlier move/);
  });

  it("offers to move what it takes where the usual fix is held back, and does not prefer that", async () => {
    const editor = await Editor.open({ [SKILL]: skillFile(oversizedBody("Never skip one.")) });
    const [held, unsafe] = await editor.actions("- examples 42", undefined, { triggerKind: 2 });
    assert.match(held!.title, /^Cannot move sections .* Too little of it is examples/);
    assert.match(unsafe!.title, /^Move "Examples" .* though the agent may need that text/);
    assert.ok(!held!.isPreferred && !unsafe!.isPreferred);
  });

  it("takes the new help tool off what shortening saves, and flags a pointer whose file is gone", async () => {
    const text = oversizedToolModule("find", "Find it.");
    const editor = await Editor.open({ "a.py": text });
    const saving = async (): Promise<number> =>
      Number(/saves (\d+)/.exec((await editor.action(/^Shorten/, "detail 9")).title)![1]);
    const promised = await saving();
    const tokensOf = async (files: Files): Promise<number> =>
      (await itemsIn(files)).reduce((sum, { tokens }) => sum + tokens, 0);
    await editor.run(editor.action(/^Shorten/, "detail 9"));
    const fixed: Files = { ...editor.saved, "a.py": editor.text };
    assert.equal(promised, (await tokensOf({ "a.py": text })) - (await tokensOf(fixed)));
    assert.match(editor.saved["tool_help.py"]!, /^# For the pointers .*\n# - \w/m);

    assert.deepEqual(await check(fixed), []);
    delete fixed["tool_help/find.md"];
    assert.deepEqual(await check(fixed), ["warning missing-tool-help a.py:7"]);
  });

  describe("in instructions", () => {
    const migrations = section("## Migrations", 30, "They are in `db/`, as [the guide](docs/db.md) says.");
    const text = `# Project\n\nSee [below](#migrations).\n\n${migrations}## Style\n\nBe brief.\n`;
    const files = { "CLAUDE.md": text, "db/1.sql": "", "docs/db.md": "" };

    it("makes a section a rule for the paths that it names", async () => {
      const editor = await Editor.open(files);
      await editor.run(
        editor.action(/^For db\/\*\* alone, make "Migrations" a rule \(saves \d+ tokens on every call\)$/, "## Migr"),
      );
      assert.equal(
        editor.text,
        "# Project\n\nSee [below](.claude/rules/migrations.md#migrations).\n\n## Style\n\nBe brief.\n",
      );
      const rule = `---\npaths:\n  - db/**\n---\n\n${migrations.trimEnd().replace("docs/", "../../docs/")}\n`;
      assert.equal(editor.saved[".claude/rules/migrations.md"], rule);
      assert.ok(await editor.action(/^Cannot make this section a rule.* names no folder/, "## Style"));
    });

    it("makes a section a skill, where the runtimes that read the file look for one", async () => {
      const editor = await Editor.open({ "AGENTS.md": text, "docs/db.md": "" });
      assert.ok(
        !titlesOf(await editor.actions("## Migr"))
          .join()
          .includes("a rule"),
      );
      await editor.run(editor.action(/^Make "Migrations" a skill \(saves/, "## Migr"));
      assert.match(
        editor.saved[".agents/skills/migrations/SKILL.md"]!,
        /^---\nname: migrations\ndescription: .*Migrations[^]*- migrations 30\n/,
      );
      assert.deepEqual(await check({ ...editor.saved, "AGENTS.md": editor.text }), []);
    });
  });

  it("offers the advised limit only where it would clear the finding", async () => {
    const editor = await Editor.open({ [SKILL]: skillFile(oversizedBody() + section("## Samples", 250)) });
    const titles = titlesOf(await editor.actions("- examples 42")).filter((title) => title.startsWith("Allow"));
    assert.deepEqual(titles, ["Allow 646 lines here, in context-budget.yaml"]);
  });

  it("quotes a description and mends a mode", async () => {
    const editor = await Editor.open({ [SKILL]: skillFile("Body.\n", "static_context_mode: lasy\n", "Ship: now") });
    for (const place of ["Ship", "lasy"]) {
      const [action] = await editor.actions(place);
      assert.ok(action!.isPreferred && !action!.edit);
      await editor.run(action!);
    }
    assert.equal(editor.text, skillFile("Body.\n", "static_context_mode: lazy\n", '"Ship: now"'));
  });
});
