// One long task, run before and after a plan, against a model that bills by size and by a cache of prefixes.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { packageFile } from "../../server/src/packageFiles";
import { Prices } from "../../server/src/prices/prices";
import { dollarsOf } from "../../server/src/prices/tariff";
import { EXPECTED } from "../../server/src/simulator/runtime/assumptions";
import { formatDollars } from "../../shared/src/format";
import type { Plan } from "../../shared/src/plan";
import { numberedLines } from "../support/samples";
import { promptOf } from "./support/firstRequest";
import { committedProject, launch } from "./support/launch";
import { startScriptedModel, type Exchange, type Reply } from "./support/scriptedModel";

const STEPS = 240;
const CHARS_A_TOKEN = 4;
/** What is read again comes in results that are too short for any cap. */
const PARTS = 7;
const PART = Math.round(EXPECTED.readAgain / EXPECTED.catchUpCalls / PARTS);
const prose = (tokens: number, word: string): string =>
  numberedLines(tokens, `${word} note`).slice(0, tokens * CHARS_A_TOKEN);

interface Agent {
  args: string[];
  /** What its request for a summary says. */
  asksForSummary: RegExp;
  write(project: string, name: string, text: string): Reply;
  /** Reads the file, in a call of its own. */
  read(): Exclude<Reply, string>[number];
  paysForWrites: boolean;
}

const AGENTS: Record<string, Agent> = {
  "claude-code": {
    args: ["--permission-mode", "acceptEdits", "--allowedTools", "Bash"],
    asksForSummary: /<summary>/,
    write: (project, name, content) => [{ tool: "Write", input: { file_path: `${project}/${name}`, content } }],
    read: () => ({ tool: "Bash", input: { command: "cat part.txt" } }),
    paysForWrites: true,
  },
  codex: {
    args: [],
    asksForSummary: /compaction/i,
    write: (_project, name, text) => [{ tool: "exec", input: `/* ${text} */ text(${JSON.stringify(name)})` }],
    read: () => ({ tool: "exec", input: `text("Note.\\n".repeat(${Math.round((PART * CHARS_A_TOKEN) / 6)}))` }),
    paysForWrites: false,
  },
};

/** The scripted agent catches up after a compaction as a plan expects one to. So this tests the runtime and the sums. */
async function runTask(
  id: string,
  project: string,
  home?: string,
): Promise<{ dollars: number; summaries: number; home: string }> {
  const agent = AGENTS[id]!;
  let [done, toRead, summaries, lastPrompt] = [0, 0, 0, ""];
  const script = (request: Record<string, unknown>): Reply => {
    const last = JSON.stringify(((request.messages ?? request.input) as unknown[]).slice(-2));
    if (done > 0 && toRead < EXPECTED.catchUpCalls && agent.asksForSummary.test(last)) {
      [toRead, summaries] = [EXPECTED.catchUpCalls, summaries + 1];
      return `<summary>${prose(EXPECTED.summary, `summary${summaries}`)}</summary>`;
    }
    if (toRead > 0) return (toRead--, Array.from({ length: PARTS }, () => agent.read()));
    return done++ < STEPS ? agent.write(project, "out.txt", prose(1500, `step${done}`)) : "Done.";
  };
  const bill = (request: Record<string, unknown>, reply: Reply): Exchange["usage"] => {
    const prompt = promptOf(request);
    let shared = 0;
    while (shared < prompt.length && prompt[shared] === lastPrompt[shared]) shared++;
    lastPrompt = prompt;
    const [input, cacheRead, output] = [prompt.length + 20, shared, JSON.stringify(reply).length].map((chars) =>
      Math.floor(chars / CHARS_A_TOKEN),
    );
    return { input: input!, cacheRead: cacheRead!, output: output! };
  };
  const model = await startScriptedModel(script, () => 0, bill);
  const running = launch(id, { url: model.url, project, prompt: "Write it all." }, agent.args, { home });
  const printed = await running.ended.finally(() => model.close());
  assert.ok(done > STEPS, printed.slice(-500));
  const dollars = model.exchanges.reduce((sum, { request, usage }) => {
    const rates = new Prices().ratesOf({ model: String(request.model) }, usage.input)!;
    const cacheWrite = agent.paysForWrites ? usage.input - usage.cacheRead : 0;
    return sum + dollarsOf({ ...usage, cacheWrite }, rates);
  }, 0);
  return { dollars, summaries, home: running.home };
}

describe("a plan, held against the real runtime", function () {
  this.timeout(300_000);
  for (const [id, title] of [
    ["claude-code", "Claude Code"],
    ["codex", "Codex"],
  ] as const) {
    it(`saves within a tenth of its promise in ${title}`, async () => {
      const project = committedProject({
        "CLAUDE.md": "Be brief.\n",
        "AGENTS.md": "Be brief.\n",
        "part.txt": prose(PART, "again"),
      });
      const before = await runTask(id, project);
      const plan = (...args: string[]): string =>
        spawnSync(process.execPath, [packageFile("dist/cli.js"), "plan", ...args], {
          cwd: project,
          env: { PATH: process.env.PATH, HOME: before.home },
          encoding: "utf8",
        }).stdout;
      const { steps, saves } = JSON.parse(plan("--format", "json")) as Plan;
      assert.match(plan("--apply", ...steps.map((step) => step.id)), /^applied/);
      const after = await runTask(id, project, before.home);

      const saved = before.dollars - after.dollars;
      const figures = `${steps.map((step) => step.title).join("; ")}: promised ${formatDollars(saves!.dollars)} of ${formatDollars(before.dollars)}, saved ${formatDollars(saved)}, with ${after.summaries} compactions for ${before.summaries}`;
      console.log(`      ${figures}`);
      assert.ok(Math.abs(saved - saves!.dollars) <= saves!.dollars / 10, figures);
      assert.deepEqual(
        (JSON.parse(plan("--format", "json")) as Plan).applied.map(({ holds }) => holds),
        [true],
      );
    });
  }
});
