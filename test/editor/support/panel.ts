import assert from "node:assert/strict";
import path from "node:path";
import type { Locator } from "playwright-core";
import type { ReplayReport } from "../../../shared/src/replay";
import { runCli, scratchFolder } from "../../support/scratch";
import { startEditor, type Editor } from "./editor";
import { eventually } from "./eventually";
import type { EditorOptions } from "./host";

/** The simulator panel in a real editor. */
export class PanelDriver {
  static async start(options: EditorOptions): Promise<PanelDriver> {
    const settings = { "window.dialogStyle": "custom", ...options.settings };
    return new PanelDriver(await startEditor({ ...options, settings }), options.folder);
  }

  private constructor(
    readonly editor: Editor,
    private readonly folder: string,
  ) {}

  at(selector: string): Locator {
    return this.editor.webview.locator(selector);
  }

  shows(selector: string, text: string | RegExp): Promise<void> {
    return this.at(selector).filter({ hasText: text }).first().waitFor();
  }

  holds(selector: string, value: string): Promise<void> {
    return eventually(async () => assert.equal(await this.at(selector).inputValue(), value));
  }

  /** Waits until the verdict is the command line's for run.jsonl under this policy. */
  async agreesWithCommandLine(policy: object, ...flags: string[]): Promise<void> {
    const file = path.join(scratchFolder({ "policy.json": JSON.stringify(policy) }), "policy.json");
    const { stdout } = runCli(this.folder, "simulate", "run.jsonl", "--policy", file, "--format", "json", ...flags);
    const { totals } = (JSON.parse(stdout) as ReplayReport).summary;
    const { input_after, cost_after, peak_after, calls_with_loss, blocked } = totals;
    await eventually(async () => {
      const shown = await this.at(".big data").evaluateAll((all) => all.map((each) => each.getAttribute("value")));
      assert.deepEqual(shown.map(Number), [input_after, cost_after, peak_after, calls_with_loss, blocked]);
    });
  }

  async clickLens(file: string): Promise<void> {
    await this.editor.openFile(file);
    await this.editor.page.locator(".codelens-decoration a", { hasText: "Simulate this policy" }).click();
  }

  /** Presses a button of the modal question. */
  answer(name: string): Promise<void> {
    return this.editor.page.locator(".monaco-dialog-box").getByRole("button", { name, exact: true }).click();
  }

  /** The contrast of the verdict's faintest text, as WCAG reckons it, and the chart as it is drawn. */
  async colours(): Promise<{ leastContrast: number; chart: string }> {
    const pixels = await this.at("body, #verdict :is(h2, dt, dd, span, p)").evaluateAll((all) =>
      all.map((element) => {
        const canvas = document.createElement("canvas").getContext("2d")!;
        canvas.fillStyle = getComputedStyle(element)[element === document.body ? "backgroundColor" : "color"];
        canvas.fillRect(0, 0, 1, 1);
        return [...canvas.getImageData(0, 0, 1, 1).data];
      }),
    );
    const light = (value: number): number => (value <= 10 ? value / 3294.6 : ((value / 255 + 0.055) / 1.055) ** 2.4);
    const [page, ...texts] = pixels.map(
      ([r, g, b]) => 0.2126 * light(r!) + 0.7152 * light(g!) + 0.0722 * light(b!) + 0.05,
    );
    return {
      leastContrast: Math.min(...texts.map((text) => Math.max(text / page!, page! / text))),
      chart: await this.at("#chart canvas").evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL()),
    };
  }

  clipboard(): Promise<string> {
    return this.editor.page.evaluate(() => navigator.clipboard.readText());
  }
}
