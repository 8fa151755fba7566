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

  /** Clicks a row or its button until `outcome` shows, since the editor drops a click that meets new figures. */
  choose(row: string | RegExp, outcome: Locator, button?: "Apply" | "Undo"): Promise<void> {
    const [target, timeout] = [this.row(row), 5000];
    return eventually(async () => {
      if (await outcome.isVisible()) return;
      await target.hover({ timeout });
      await clickInTree(button ? target.getByRole("button", { name: button }) : target, timeout);
      await outcome.waitFor({ timeout });
    });
  }

  expand(row: string | RegExp): Promise<void> {
    return clickInTree(this.row(row).locator(".monaco-tl-twistie"));
  }
}

/** Finds and clicks in one step. A tree reuses its elements, so one that was found a moment ago may be another row. */
export function clickInTree(target: Locator, timeout?: number): Promise<void> {
  return target.dispatchEvent("click", { detail: 1 }, { timeout });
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
