import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import type { ReplayReport } from "../../shared/src/replay";
import { piSession } from "../support/piSession";
import { runCli, scratchFolder } from "../support/scratch";
import { launchChromium } from "./support/chromium";
import { eventually } from "./support/eventually";

const MARKUP = '</script><!--<img src="x.png" onerror="document.title=1">';

describe("the HTML report, opened as a file in Chromium", () => {
  let browser: Browser;
  let page: Page;
  let expected: ReplayReport;
  let address: string;
  const requests: string[] = [];
  const complaints: string[] = [];

  before(async () => {
    const folder = scratchFolder({
      "logs/long.jsonl": piSession(2500),
      "logs/short.jsonl": piSession(3, { tool: MARKUP }),
      "policy.json": JSON.stringify({ max_tool_result_chars: 200, tool_limits: { [MARKUP]: { max_rows: 1 } } }),
    });
    const report = (format: string): string =>
      runCli(folder, "simulate", "logs", "--policy", "policy.json", "--format", format).stdout;
    expected = JSON.parse(report("json")) as ReplayReport;
    fs.writeFileSync(path.join(folder, "report.html"), report("html"));
    browser = await launchChromium();
    page = await browser.newPage();
    page.on("request", (request) => requests.push(request.url()));
    page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
    page.on("pageerror", (error) => complaints.push(error.message));
    await page.goto((address = pathToFileURL(path.join(folder, "report.html")).href));
  });
  after(() => browser?.close());

  const PHONE = { viewport: { width: 390, height: 800 }, hasTouch: true };
  const opened = async (url: string, options: BrowserContextOptions): Promise<Page> => {
    const another = await browser.newPage(options);
    await another.goto(url);
    return another;
  };
  const reportOn = (files: Record<string, string>, ...flags: string[]): string => {
    const folder = scratchFolder(files);
    fs.writeFileSync(
      path.join(folder, "report.html"),
      runCli(folder, "simulate", ".", "--format", "html", ...flags).stdout,
    );
    return pathToFileURL(path.join(folder, "report.html")).href;
  };
  const firstBar = (): Promise<string> =>
    page.locator("#chart canvas").evaluate((canvas: HTMLCanvasElement) => {
      const { data } = canvas.getContext("2d")!.getImageData(canvas.width * 0.9, canvas.height * 0.7, 1, 1);
      return data.join();
    });

  it("gives the figures of the JSON report", async () => {
    const figures = await page
      .locator(".cards data")
      .evaluateAll((all) => all.map((each) => each.getAttribute("value")));
    const { input_after, input_before, cost_after, cost_before, peak_after, peak_before, calls_with_loss } =
      expected.summary.totals;
    const wanted = [input_after, input_before, cost_after, cost_before, peak_after, peak_before, calls_with_loss, 0];
    assert.deepEqual(figures.map(Number), wanted);
  });

  it("shows markup in a tool's name as text", async () => {
    assert.ok((await page.locator("#breakdown code").allTextContents()).includes(MARKUP));
    assert.ok((await page.locator("#policy").textContent())?.includes(MARKUP));
    assert.equal(await page.locator("img").count(), 0);
  });

  it("draws the chart in the reader's colour scheme", async () => {
    assert.equal(await firstBar(), "47,116,208,255");
    await page.emulateMedia({ colorScheme: "dark" });
    await eventually(async () => assert.equal(await firstBar(), "75,147,238,255"));
  });

  it("steps through 5,000 calls by keyboard, and says each to a screen reader", async () => {
    const chart = page.getByRole("slider", { name: "Input per call" });
    await chart.press("End");
    await chart.press("ArrowLeft");
    assert.match((await chart.getAttribute("aria-valuetext"))!, /^Call 4999, run 2500: .* It used 1 value/);
    assert.equal(await page.locator("#call h3").textContent(), "Call 4,999 of 5,000");
  });

  it("zooms on a drag, chooses a call on a click, and zooms out on a double click", async () => {
    await page.locator("#chart").scrollIntoViewIfNeeded();
    const { x, y, width } = (await page.locator("#chart .u-over").boundingBox())!;
    const callAt = async (share: number): Promise<number> => {
      await page.mouse.click(x + width * share, y + 50);
      return Number(await page.locator("#chart").getAttribute("aria-valuenow"));
    };
    await page.mouse.move(x + width * 0.4, y + 50);
    await page.mouse.down();
    await page.mouse.move(x + width * 0.5, y + 50, { steps: 3 });
    await page.mouse.up();
    assert.ok(Math.abs((await callAt(0.1)) - 2050) < 20);
    assert.ok(Math.abs((await callAt(0.9)) - 2450) < 20);
    await page.mouse.dblclick(x + width * 0.5, y + 50);
    assert.ok(Math.abs((await callAt(0.1)) - 500) < 20);
    await page.locator(".tip", { hasText: /^Call [45]\d\d run \d+, main[\d,]+ tokens before/ }).waitFor();
  });

  it("sorts the conversations and opens each", async () => {
    const names = page.locator("#conversations tbody th");
    assert.deepEqual(await names.allTextContents(), ["long.jsonl", "short.jsonl"]);
    await page.getByRole("button", { name: "Before", exact: true }).press("Enter");
    assert.deepEqual(await names.allTextContents(), ["short.jsonl", "long.jsonl"]);
    await page.getByRole("button", { name: "long.jsonl" }).press("ArrowUp");
    await page.keyboard.press("Enter");
    assert.equal(await page.locator("#chart").getAttribute("aria-valuemax"), "6");
  });

  it("shows long names whole on a phone, where they differ only in the middle", async () => {
    const tools = ["hosts", "links"].map((part) => `mcp__network_inventory_database__list_${part}_by_site_and_vendor`);
    const files = tools.map((tool, day) => [
      `rollout-2026-04-1${day}T09-30-00-019d7c1e-5b7a-7c30-a1f2.jsonl`,
      piSession(2, { tool }),
    ]);
    const phone = await opened(reportOn(Object.fromEntries(files) as Record<string, string>), PHONE);
    const names = phone.locator("#breakdown .name:has(code), #conversations tbody button");
    const hidden = await names.evaluateAll((all) => all.map((each) => each.scrollWidth - each.clientWidth));
    assert.deepEqual(hidden, [0, 0, 0, 0]);
    assert.equal(await phone.evaluate(() => document.documentElement.scrollWidth), 390);
  });

  it("has each row's figures beside its name on a phone", async () => {
    const phone = await opened(address, PHONE);
    const edges = await phone
      .locator("#conversations tbody :is(th, td)")
      .evaluateAll((all) => all.map((each) => each.getBoundingClientRect().right));
    assert.deepEqual([edges.length, edges.filter((edge) => edge > 390)], [18, []]);
  });

  it("zooms on a finger's drag, and chooses a call on a tap", async () => {
    const phone = await opened(address, PHONE);
    await phone.locator("#chart").scrollIntoViewIfNeeded();
    const { x, y, width } = (await phone.locator("#chart .u-over").boundingBox())!;
    const screen = await phone.context().newCDPSession(phone);
    const touch = (type: "touchStart" | "touchMove" | "touchEnd", ...shares: number[]): Promise<unknown> =>
      screen.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: shares.map((share) => ({ x: x + width * share, y: y + 50 })),
      });
    await touch("touchStart", 0.4);
    for (const share of [0.5, 0.6]) await touch("touchMove", share);
    await touch("touchEnd");
    await phone.touchscreen.tap(x + width * 0.1, y + 50);
    await eventually(async () =>
      assert.ok(Math.abs(Number(await phone.locator("#chart").getAttribute("aria-valuenow")) - 2100) < 50),
    );
  });

  it("has the verdict, the totals and the tables with scripts off", async () => {
    const [still, live] = [await opened(address, { javaScriptEnabled: false }), await opened(address, {})];
    assert.match(await still.locator(".headline").innerText(), /^Input falls/);
    for (const part of ["#verdict", "#conversations", "#breakdown"]) {
      assert.equal(await still.locator(part).textContent(), await live.locator(part).textContent());
    }
  });

  it("gives a conversation that is blocked from its first call its recorded size, as not sent", async () => {
    const files = {
      "a.jsonl": piSession(1),
      "b.jsonl": piSession(2),
      "policy.yaml": "max_input_tokens: 10\nenforce: true",
    };
    const blocked = await opened(reportOn(files, "--policy", "policy.yaml"), {});
    const cells = await blocked.locator("#conversations tr", { hasText: "a.jsonl" }).locator("td").allTextContents();
    assert.deepEqual(cells.slice(0, 3), ["2", "2,170", "not sent"]);
    assert.match((await blocked.locator("#call .facts").textContent())!, /Input afternot sent/);
    assert.doesNotMatch((await blocked.locator(".cards").textContent())!, /no change/);
  });

  it("loads nothing but itself, and breaks no rule of its security policy", () => {
    assert.equal(requests.length, 1);
    assert.deepEqual(complaints, []);
  });
});
