import assert from "node:assert/strict";
import type { ApplyWorkspaceEditParams, CodeAction, CodeLens, TextDocumentEdit } from "vscode-languageserver";
import { ACCOUNT_HEADINGS, type AccountHeading } from "../../shared/src/messages";
import { oversizedBody } from "../support/fixing";
import { serverOver } from "../support/languageClient";
import { numberedLines, skillFile } from "../support/samples";
import { windowsDisk } from "../support/windowsDisk";

const SKILL = ".claude/skills/review/SKILL.md";
const FILES: Record<string, string> = {
  "CLAUDE.md": "# Shop\n\nFollow @Docs/STYLE.md\n",
  "docs/style.md": "Use short names.\n",
  [SKILL]: skillFile(oversizedBody()),
  "context-budget.yaml": "budgets:\n  skill_body: { lines: 350 }\n",
};

/** How the disk spells the project's folder, and how the editor does. */
const PLACES = [
  ["a drive", "C:\\Work\\My Shop", "C:/Work/My Shop"],
  ["a drive, opened in another letter case", "C:\\Work\\My Shop", "c:/work/my shop"],
  ["the top of a drive", "D:", "D:/"],
  ["a network share", "\\\\Files\\Team\\Shop", "//Files/Team/Shop"],
  ["the top of a network share", "\\\\Files\\Team", "//Files/Team"],
] as const;

for (const [place, onDisk, root] of PLACES) {
  describe(`a Windows project on ${place}`, () => {
    const open = (): ReturnType<typeof serverOver> =>
      serverOver(
        windowsDisk(Object.fromEntries(Object.entries(FILES).map(([path, text]) => [`${onDisk}\\${path}`, text]))),
        { roots: [root] },
      );
    const standing = async (client: Awaited<ReturnType<typeof open>>): Promise<AccountHeading> =>
      (await client.connection.sendRequest<AccountHeading[]>(ACCOUNT_HEADINGS))[0]!;

    it("has its account, where an import in another letter case follows the unsaved text", async () => {
      const client = await open();
      const before = await standing(client);
      assert.equal(before.name, "Claude Code");
      await client.type("docs/style.md", numberedLines(100));
      assert.ok((await standing(client)).always.tokens > before.always.tokens + 300);
      await client.type("CLAUDE.md", FILES["CLAUDE.md"]!);
      assert.deepEqual(await client.diagnostics("CLAUDE.md"), []);
      const [lens] = await client.ask<CodeLens[]>("codeLens", "CLAUDE.md");
      assert.match(lens!.command!.title, /every call/);
    });

    it("applies its configuration, and moves a section to a file beside the skill", async () => {
      const client = await open();
      const edited: string[] = [];
      client.connection.onRequest("workspace/applyEdit", ({ edit }: ApplyWorkspaceEditParams) => {
        edited.push(...(edit.documentChanges as TextDocumentEdit[]).map(({ textDocument }) => textDocument.uri));
        return { applied: true };
      });
      await client.type(SKILL, FILES[SKILL]!);
      const diagnostics = await client.diagnostics(SKILL, ["oversized-skill-body"]);
      const context = { diagnostics };
      const [action] = await client.ask<CodeAction[]>("codeAction", SKILL, { range: diagnostics[0]!.range, context });
      await client.connection.sendRequest("workspace/executeCommand", action!.command);
      assert.deepEqual(edited, [client.uri(SKILL)]);
      const moved = client.disk.readFileSync(`${onDisk}\\.claude\\skills\\review\\references\\examples.md`, "utf8");
      assert.match(moved, /- examples 45/);
    });

    it("notices a file that is deleted outside the editor", async () => {
      const client = await open();
      await client.type("CLAUDE.md", FILES["CLAUDE.md"]!);
      await client.diagnostics("CLAUDE.md", []);
      client.disk.rmSync(`${onDisk}\\docs\\style.md`);
      await client.changedOnDisk("docs/style.md");
      const [missing] = await client.diagnostics("CLAUDE.md", ["missing-reference"]);
      assert.match(missing!.message as string, /STYLE\.md/);
    });
  });
}
