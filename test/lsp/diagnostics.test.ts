import assert from "node:assert/strict";
import { NOTICES, type Notice } from "../../shared/src/messages";
import { memoryServer } from "../support/languageClient";
import { ROOT } from "../support/memoryWorkspace";
import { numberedLines, skillFile, staticContext, toolModule } from "../support/samples";

const SKILL = "my skills/révision/SKILL.md";
const LONG = skillFile(numberedLines(351));
const DECLARING = skillFile("Body.\n", staticContext("always", "../../docs/r.txt"));

describe("diagnostics", () => {
  it("follow unsaved text, link the manual, and go when the file closes", async () => {
    const editor = await memoryServer({ [SKILL]: skillFile() });
    await editor.type(SKILL, LONG);
    const [diagnostic] = await editor.diagnostics(SKILL, ["oversized-skill-body"]);
    assert.deepEqual([diagnostic!.range.start.line, diagnostic!.source], [354, "context-budget"]);
    assert.match(diagnostic!.codeDescription!.href, /\/docs\/rules\.md#oversized-skill-body$/);
    await editor.close(SKILL);
    await editor.diagnostics(SKILL, []);
  });

  it("sit on the entry and in the reference, and follow the reference's unsaved text", async () => {
    const editor = await memoryServer({ [SKILL]: DECLARING, "docs/r.txt": "" });
    await editor.type("docs/r.txt", numberedLines(205));
    const [inReference] = await editor.diagnostics("docs/r.txt", ["oversized-reference"]);
    assert.deepEqual(
      [inReference!.range.start.line, inReference!.relatedInformation![0]!.location.uri],
      [200, editor.uri(SKILL)],
    );
    await editor.type(SKILL, DECLARING);
    await editor.diagnostics(SKILL, ["oversized-reference"]);
    await editor.close("docs/r.txt");
    await editor.diagnostics(SKILL, []);
  });

  it("sit in a reference whose skill is in another root", async () => {
    const files = { "/a/SKILL.md": skillFile("", staticContext("always", "../b/r.md")) };
    const editor = await memoryServer(files, { roots: ["/a", "/b"] });
    await editor.type("/b/r.md", numberedLines(201));
    assert.equal((await editor.diagnostics("/b/r.md"))[0]?.code, "oversized-reference");
  });

  it("sit in a reference while its ignored skill is open", async () => {
    const editor = await memoryServer({ [SKILL]: DECLARING, ".gitignore": "my skills/\n" });
    await editor.type("docs/r.txt", numberedLines(201));
    await editor.diagnostics("docs/r.txt", []);
    await editor.type(SKILL, DECLARING);
    await editor.diagnostics("docs/r.txt", ["oversized-reference"]);
    await editor.close(SKILL);
    await editor.diagnostics("docs/r.txt", []);
  });

  it("follow a folder that appears on disk, and a changed configuration", async () => {
    const editor = await memoryServer({});
    await editor.type(SKILL, DECLARING);
    await editor.diagnostics(SKILL, ["missing-reference"]);
    editor.disk.mkdirSync(`${ROOT}/docs`);
    editor.disk.writeFileSync(`${ROOT}/docs/r.txt`, numberedLines(201));
    await editor.changedOnDisk("docs");
    await editor.diagnostics(SKILL, ["oversized-reference"]);
    editor.disk.writeFileSync(`${ROOT}/context-budget.yaml`, "budgets: { always_reference: null }");
    await editor.changedOnDisk("context-budget.yaml");
    await editor.diagnostics(SKILL, []);
  });

  it("look at the disk again on a save where the editor does not watch it", async () => {
    const editor = await memoryServer({ "docs/r.txt": "" }, { capabilities: {} });
    await editor.type(SKILL, DECLARING);
    await editor.diagnostics(SKILL, []);
    editor.disk.rmSync(`${ROOT}/docs/r.txt`);
    await editor.notify("textDocument/didSave", { textDocument: { uri: editor.uri(SKILL) } });
    await editor.diagnostics(SKILL, ["missing-reference"]);
  });

  it("wait for the parser of a tool file", async () => {
    const editor = await memoryServer({});
    await editor.type("t.py", toolModule("over", numberedLines(21)));
    assert.equal((await editor.diagnostics("t.py"))[0]?.code, "oversized-docstring");
  });

  it("cover closed files while the scope is the workspace", async () => {
    let scope = "workspace";
    const editor = await memoryServer({ [SKILL]: LONG }, { settings: () => ({ diagnostics: { scope } }) });
    await editor.diagnostics(SKILL, ["oversized-skill-body"]);
    scope = "openFiles";
    await editor.notify("workspace/didChangeConfiguration", { settings: null });
    await editor.diagnostics(SKILL, []);
  });

  it("cover a closed configuration that is refused", async () => {
    const files = { [SKILL]: LONG, "context-budget.yaml": "teir: small\n" };
    const editor = await memoryServer(files, { settings: () => ({ diagnostics: { scope: "workspace" } }) });
    assert.equal((await editor.diagnostics("context-budget.yaml"))[0]?.code, "invalid-settings");
  });

  it("keep the settings that an editor pushed when a folder is added", async () => {
    const editor = await memoryServer({}, { capabilities: { workspace: { workspaceFolders: true } } });
    const settings = { contextBudget: { budgets: { skill_body: { lines: 500 } } } };
    await editor.notify("workspace/didChangeConfiguration", { settings });
    const event = { added: [{ uri: editor.uri("/b"), name: "b" }], removed: [] };
    await editor.notify("workspace/didChangeWorkspaceFolders", { event });
    await editor.type("/b/SKILL.md", LONG);
    assert.deepEqual(await editor.diagnostics("/b/SKILL.md"), []);
  });

  it("give each root its own settings", async () => {
    const settings = (uri = ""): object => (uri.endsWith("/b") ? { budgets: { skill_body: { lines: 500 } } } : {});
    const editor = await memoryServer({}, { roots: ["/a", "/b"], settings });
    await Promise.all([editor.type("/a/SKILL.md", LONG), editor.type("/b/SKILL.md", LONG)]);
    const counts = [(await editor.diagnostics("/a/SKILL.md")).length, (await editor.diagnostics("/b/SKILL.md")).length];
    assert.deepEqual(counts, [1, 0]);
  });

  it("name a wrong editor setting as the editor spells it, and keep the others", async () => {
    const rules = { "oversized-tol": "off", "oversized-skill-body": "hint" };
    const editor = await memoryServer({}, { settings: () => ({ contextWindow: "big", rules }) });
    await editor.type(SKILL, LONG);
    assert.equal((await editor.diagnostics(SKILL, ["oversized-skill-body"]))[0]!.severity, 4);
    const notices = (await editor.connection.sendRequest<Notice[]>(NOTICES)).map(({ message }) => message);
    assert.match(
      notices.join("\n"),
      /contextBudget\.contextWindow is ignored.*\n.*rules\.oversized-tol is ignored.*"oversized-tool"/,
    );
    assert.deepEqual(editor.messages, [notices[0]]);
  });

  it("let no wrong setting put a link into its warning", async () => {
    const editor = await memoryServer({}, { settings: () => ({ tier: "[Mend it](command:workbench.action.quit)" }) });
    await editor.connection.sendRequest(NOTICES);
    assert.match(editor.messages[0]!, /\[mend it\] \(command:/i);
  });

  it("show a fault in a configuration that is not open", async () => {
    const editor = await memoryServer({ "context-budget.yaml": "tier: small\nbudgets: { tool: { token: 100 } }\n" });
    const [problem] = await editor.diagnostics("context-budget.yaml", ["invalid-settings"]);
    assert.equal(problem!.range.start.line, 1);
  });

  it("name the nearest model for a slip, and let any other name be", async () => {
    const editor = await memoryServer({});
    await editor.type("context-budget.yaml", "model: claude-sonet-4-5\n");
    const [doubt] = await editor.diagnostics("context-budget.yaml", ["invalid-settings"]);
    assert.match(doubt!.message as string, /Did you mean "claude-sonnet-4-5"/);
    for (const text of ["model: sonnet", "model: our-own-7b", "model: claude-sonet-4-5\ncontext_window: 9000"]) {
      await editor.type("context-budget.yaml", text);
      assert.deepEqual(await editor.diagnostics("context-budget.yaml"), []);
    }
  });

  it("flag an import once its file is deleted, though a tab still shows it", async () => {
    const editor = await memoryServer({ "CLAUDE.md": "@style.md\n", "style.md": "Style.\n" });
    await editor.type("CLAUDE.md", "@style.md\n");
    await editor.type("style.md", "Style.\n");
    await editor.diagnostics("style.md", []);
    editor.disk.rmSync(`${ROOT}/style.md`);
    await editor.changedOnDisk("style.md");
    assert.equal((await editor.diagnostics("CLAUDE.md", ["missing-reference"])).length, 1);
  });

  it("check configuration and policy files, and say in a skill that its configuration is ignored", async () => {
    const editor = await memoryServer({});
    await editor.type("a.token-policy.yaml", "enforce: true\nkeep_recent_turn: 3\n");
    const [inPolicy] = await editor.diagnostics("a.token-policy.yaml", ["invalid-settings"]);
    assert.deepEqual([inPolicy!.range.start.line, /"keep_recent_turns"/.test(inPolicy!.message as string)], [1, true]);
    await editor.type("context-budget.yaml", "teir: small\n");
    await editor.type(SKILL, LONG);
    await editor.diagnostics(SKILL, ["oversized-skill-body", "invalid-settings"]);
  });
});
