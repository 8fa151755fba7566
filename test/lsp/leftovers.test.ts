import assert from "node:assert/strict";
import { eventually } from "../editor/support/eventually";
import { section } from "../support/fixing";
import { Editor } from "../support/fixingEditor";
import { ROOT } from "../support/memoryWorkspace";

const TEXT = `# Shop\n\nBe brief.\n\n${section("## Billing", 30)}`;
const SKILL = ".claude/skills/billing/SKILL.md";

describe("a new skill whose fix is undone", () => {
  let editor: Editor;
  let cut: string;
  /** Presses the button of the open offer. */
  let accept: (() => void) | undefined;
  beforeEach(async () => {
    accept = undefined;
    editor = await Editor.open({ "CLAUDE.md": TEXT });
    editor.client.connection.onRequest("window/showMessageRequest", ({ message }: { message: string }) => {
      editor.client.messages.push(message);
      return message.includes("still loads") ? new Promise((answer) => (accept = () => answer({ title: "" }))) : null;
    });
    await editor.run(editor.action(/^Make "Billing" a skill/, "## Billing"));
    cut = editor.text;
  });
  const offer = (): Promise<() => void> => eventually(() => accept ?? assert.fail("No offer"));
  const told = (text: RegExp): Promise<void> => eventually(() => assert.match(editor.client.messages.join(), text));

  it("goes with one click, and comes back on Redo", async () => {
    const skill = editor.saved[SKILL]!;
    await editor.type(TEXT);
    (await offer())();
    await eventually(() => assert.deepEqual(editor.saved, { "CLAUDE.md": TEXT }));
    await editor.type(cut);
    await eventually(() => assert.equal(editor.saved[SKILL], skill));
  });

  for (const eol of ["\n", "\r\n", "\r"]) {
    it(`is offered for deletion only once the text is back on disk, with ${JSON.stringify(eol)}`, async () => {
      editor.client.disk.writeFileSync(`${ROOT}/CLAUDE.md`, cut);
      await editor.type(TEXT);
      await editor.client.diagnostics("CLAUDE.md");
      assert.equal(accept, undefined);
      editor.client.disk.writeFileSync(`${ROOT}/CLAUDE.md`, TEXT.replaceAll("\n", eol));
      await editor.client.changedOnDisk("CLAUDE.md");
      await offer();
    });
  }

  for (const [since, path, edit, message] of [
    ["the text has gone again", "CLAUDE.md", () => cut, /no longer has that text/],
    ["it has unsaved text", SKILL, () => `${editor.saved[SKILL]!}More.\n`, /has been edited, so it stays/],
  ] as const) {
    it(`stays if ${since} by the time of the click`, async () => {
      await editor.type(TEXT);
      const click = await offer();
      await editor.type(edit(), path);
      click();
      await told(message);
      assert.ok(SKILL in editor.saved);
    });
  }
});
