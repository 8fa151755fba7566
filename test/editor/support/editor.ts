/**
 * A real VS Code with the packaged extension, driven from outside: for test/editor/*.test.ts, and for screenshots.
 *
 *   const editor = await startEditor({ folder: exampleWorkspace(), theme: "light" });
 *   try {
 *     await editor.openFile("skills/billing/SKILL.md", 12);
 *     await editor.page.locator(".codelens-decoration").first().waitFor();
 *     await editor.runCommand("View: Focus Problems");
 *     await editor.page.screenshot({ path: "problems.png" });
 *   } finally {
 *     await editor.close();
 *   }
 *
 * Put that in an async function of a .ts file, and run it after `npm run package` with
 *
 *   CODE_SERVER_PREFIX=~/.cache/context-budget/editor \
 *     unshare -rn sh -c 'ip link set lo up && npx tsx script.ts'
 *
 * The `unshare` keeps it on loopback. `EditorOptions` in host.ts lists the options.
 */
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import type { FrameLocator, Locator, Page } from "playwright-core";
import { packageFile } from "../../../server/src/packageFiles";
import { scratchFolder } from "../../support/scratch";
import { codeServer } from "./codeServer";
import { desktop } from "./desktop";
import { eventually } from "./eventually";
import { createProfile, type EditorHost, type EditorOptions, type EditorWindow } from "./host";

export async function startEditor(options: EditorOptions): Promise<Editor> {
  const editor = new Editor(await editorHost().openWindow(createProfile(options)));
  try {
    editor.page.setDefaultTimeout(60_000);
    await editor.page.locator(".explorer-folders-view").waitFor({ timeout: 120_000 });
    return editor;
  } catch (error) {
    await editor.close();
    throw error;
  }
}

export function editorHost(): EditorHost {
  return process.env.CODE_SERVER_PREFIX ? codeServer(process.env.CODE_SERVER_PREFIX) : desktop;
}

/** A scratch copy of examples/, with `files` added. */
export function exampleWorkspace(files: Record<string, string> = {}): string {
  const folder = path.join(scratchFolder(), "workspace");
  fs.renameSync(scratchFolder(files), folder);
  const examples = packageFile("examples");
  if (fs.existsSync(examples)) fs.cpSync(examples, folder, { recursive: true, force: false });
  return folder;
}

export class Editor {
  readonly page: Page;

  constructor(private readonly window: EditorWindow) {
    this.page = window.page;
  }

  /** Opens a file by its path in the workspace, with the cursor on `line`. */
  async openFile(file: string, line = 1): Promise<void> {
    await this.quickOpen(`${file}:${line}`, file.split("/").at(-1)!);
    // By its path and line, as the file that was showing often has the same name.
    await this.page.locator(`.monaco-editor.focused[data-uri$="/${encodeURI(file)}"]`).waitFor();
    await this.page.locator(".statusbar-item", { hasText: `Ln ${line},` }).waitFor();
  }

  /** Runs a command by its title in the palette, such as "View: Focus Problems". */
  async runCommand(title: string): Promise<void> {
    await this.quickOpen(`>${title}`, title);
  }

  /** Chooses an entry of the open quick pick. */
  async pick(label: string): Promise<void> {
    await this.quickPickRow(label).click();
  }

  /** Waits until the file dialog holds a path that ends so, and confirms it. Needs `files.simpleDialog.enable`. */
  async confirmPath(ending: RegExp): Promise<void> {
    const dialog = this.page.locator(".quick-input-widget");
    await eventually(async () => assert.match(await dialog.locator(".quick-input-box input").inputValue(), ending));
    await dialog.getByRole("button", { name: "OK", exact: true }).click();
  }

  /** Opens the lightbulb's menu at the cursor, and gives the entry with that title. */
  openLightbulb(title: string | RegExp): Promise<Locator> {
    const row = this.page.locator(".action-widget .monaco-list-row", { hasText: title }).first();
    // The editor drops the request if findings arrive meanwhile.
    return eventually(async () => {
      await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("ControlOrMeta+.");
      await row.waitFor({ timeout: 5000 });
      return row;
    });
  }

  /** Chooses an entry of the lightbulb's menu at the cursor, and gives its whole title. */
  async quickFix(title: string | RegExp): Promise<string> {
    const row = await this.openLightbulb(title);
    const text = await row.innerText();
    // The menu ignores clicks until the pointer has moved over it.
    const box = (await row.boundingBox())!;
    await this.page.mouse.move(box.x + box.width / 2, box.y + box.height / 2, { steps: 5 });
    await row.click();
    return text;
  }

  toast(text: string | RegExp): Locator {
    return this.page.locator(".notification-toast", { hasText: text });
  }

  /** Saves a picture of the window, if SCREENSHOTS names a folder for it. */
  async picture(name: string): Promise<void> {
    const folder = process.env.SCREENSHOTS;
    if (folder) await this.page.screenshot({ path: path.join(folder, `${name}.png`) });
  }

  /** Reloads the window, as the user would. */
  async reload(): Promise<void> {
    await Promise.all([this.page.waitForEvent("load"), this.runCommand("Developer: Reload Window")]);
  }

  /** The page inside the webview that is showing. */
  get webview(): FrameLocator {
    return this.page.frameLocator("iframe.webview.ready").frameLocator("#active-frame");
  }

  close(): Promise<void> {
    return this.window.close();
  }

  /** The list does not refresh when an extension or the file index arrives late, so this asks again. */
  private async quickOpen(query: string, label: string): Promise<void> {
    for (let triesLeft = 12; ; triesLeft--) {
      try {
        await this.page.keyboard.press("F1");
        await this.page.locator(".quick-input-box input").fill(query, { timeout: 5000 });
        await this.quickPickRow(label).waitFor({ timeout: 5000 });
        break;
      } catch (error) {
        if (triesLeft === 0) throw error;
        await this.page.keyboard.press("Escape");
      }
    }
    await this.pick(label);
  }

  private quickPickRow(label: string): Locator {
    // The editor reuses rows, so a hidden one from the last list would come back as another entry.
    return this.page.locator(".quick-input-list .monaco-list-row:visible", { hasText: label }).first();
  }
}
