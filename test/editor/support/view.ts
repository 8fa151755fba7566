import fs from "node:fs";
import path from "node:path";
import type { Locator } from "playwright-core";
import { packageFile } from "../../../server/src/packageFiles";
import { claudeFolder } from "../../support/claudeSession";
import type { Editor } from "./editor";
import { eventually } from "./eventually";

/** The budget view in a real editor. */
export class BudgetView {
  constructor(private readonly editor: Editor) {}

  open(): Promise<void> {
    return this.editor.runCommand("Focus on Context Budget View");
  }

  get rows(): Locator {
    return this.editor.page.locator(".part.sidebar").getByRole("treeitem");
  }

  row(text: string | RegExp): Locator {
    return this.rows.filter({ hasText: text }).first();
  }

  /** What a runtime is sent of the project on every call. */
  standing(runtime = "Claude Code"): Promise<number> {
    const row = this.row(new RegExp(`^[\\d,]+\\s+${runtime}`));
    return eventually(async () => Number(/[\d,]+/.exec(await row.innerText())![0].replace(",", "")));
  }

  /** The buttons show under the pointer, and a row may move from under it. */
  press(row: string | RegExp, button: "Apply" | "Undo"): Promise<void> {
    return eventually(async () => {
      await this.row(row).hover();
      await this.row(row).getByRole("button", { name: button }).click({ timeout: 5000 });
    });
  }

  expand(row: string | RegExp): Promise<void> {
    return this.row(row).locator(".monaco-tl-twistie").click();
  }
}

/** Puts the example sessions, but those named in `leftOut`, in a home folder, as if they had run in `project`. */
export function storeExampleSessions(home: string, project: string, leftOut: string[] = []): void {
  const [examples, store] = [packageFile("examples/sessions"), path.join(home, claudeFolder(project))];
  fs.mkdirSync(store, { recursive: true });
  for (const name of fs.readdirSync(examples).filter((each) => !leftOut.includes(each))) {
    const text = fs.readFileSync(path.join(examples, name), "utf8");
    fs.writeFileSync(path.join(store, name), text.replace(/^\{/gm, `{"cwd":${JSON.stringify(project)},`));
  }
}
