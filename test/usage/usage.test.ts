import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { workspaceAround } from "../../server/src/api/project";
import { measureUsage, usageQuestion } from "../../server/src/api/usage";
import type { UsageReport } from "../../shared/src/usage";
import { caveatsOf, unusedIn } from "../../shared/src/usageWords";
import { functionOutput, item, PI_HEADER, piEntry, said, tokenCount } from "../recordings/samples";
import { claudeFolder, claudeSession, type Step } from "../support/claudeSession";
import { assistant, user, words } from "../support/recordings";
import { jsonl } from "../support/samples";
import { scratchFolder } from "../support/scratch";

type Files = Record<string, string>;

// claude-haiku-4-5, in dollars for a million tokens.
const [READ, WRITE, HOUR, OUTPUT] = [0.1, 1.25, 2, 5];

/** `home` gets the project's folder, which sessions name. */
async function usageOf(
  home: (root: string) => Files,
  project: Files = {},
  days?: number,
  prepare?: (home: string) => void,
): Promise<UsageReport> {
  const root = scratchFolder({ ".git/HEAD": "", ...project });
  const folder = scratchFolder(home(root));
  prepare?.(folder);
  const workspace = workspaceAround(root);
  workspace.options = { ...workspace.options, home: folder, env: {} };
  const question = await usageQuestion(workspace, { folder: root, days });
  return measureUsage({ ...question, cache: scratchFolder() });
}

const session =
  (steps: Step[], more = "") =>
  (cwd: string): Files => ({ [`${claudeFolder(cwd)}/s.jsonl`]: claudeSession(steps, { cwd }) + more });
const micro = (dollars: number | null | undefined): unknown => dollars && Math.round(dollars * 1e6);
const skill = (name: string): string => `---\nname: ${name}\ndescription: Use this for ${name}.\n---\n${words(200)}\n`;

describe("usage: dollars", () => {
  it("are the bill, and the parts add up to it in dollars and in tokens, whatever the prompts do", async () => {
    const tokens = fc.nat(30_000);
    const step = fc.record({
      read: tokens,
      write: tokens,
      output: tokens,
      hour: fc.boolean(),
      length: fc.nat(3000),
      uses: fc.boolean(),
    });
    const property = fc.asyncProperty(fc.array(step, { minLength: 1, maxLength: 8 }), async (steps) => {
      const report = await usageOf(
        session(
          steps.map(({ length, uses, ...rest }) => ({
            ...rest,
            result: words(length),
            use: uses ? ["Read", {}] : undefined,
          })),
        ),
      );
      const sum = (of: (each: (typeof steps)[0]) => number): number =>
        steps.reduce((total, each) => total + of(each), 0);
      const bill = sum(
        ({ read, write, hour, output }) => read * READ + write * (hour ? HOUR : WRITE) + output * OUTPUT,
      );
      assert.ok(Math.abs(report.priced_dollars * 1e6 - bill) < 5, `${report.dollars} against ${bill}`);
      const counted = report.parts.reduce((total, part) => total + part.tokens, 0);
      assert.ok(Math.abs(counted - sum(({ read, write, output }) => read + write + output)) < 5);
    });
    await fc.assert(property, { seed: 2, numRuns: 30 });
  });

  it("charge a result for its write and for each later read", async () => {
    const { parts } = await usageOf(
      session([
        { write: 10_000, use: ["Read", {}] },
        { read: 10_000, write: 20_000, result: "x".repeat(68_000) },
        { read: 30_000 },
      ]),
    );
    const [result, standing] = parts;
    assert.deepEqual([result!.name, standing!.kind], ["Read", "standing"]);
    assert.ok(Math.abs(result!.dollars! / (20_000e-6 * (WRITE + READ)) - 1) < 0.01);
    assert.ok(Math.abs(standing!.dollars! / (10_000e-6 * (WRITE + 2 * READ)) - 1) < 0.01);
  });

  it("are null while a model has no price, and what is priced is still given", async () => {
    const steps = [{ write: 1000 }, { write: 1000, model: "house" }];
    const report = await usageOf(session(steps));
    assert.deepEqual([report.dollars, micro(report.priced_dollars), report.unpriced], [null, 1250, ["house"]]);
    const priced = await usageOf(session(steps), {
      "context-budget.yaml": "prices: { house: { input: 2, output: 1 } }",
    });
    assert.equal(micro(priced.dollars), 3250);
  });

  it("are unknown, not zero, where no call records its usage", async () => {
    const { dollars, calls_without_usage: unknown } = await usageOf(session([{}]));
    assert.deepEqual([dollars, unknown], [null, 1]);
  });

  it("are a session's own for a model with no price, and include what only its running total shows", async () => {
    const total = (write: number, costUSD: number): object => ({
      type: "cost-state",
      modelUsage: { "house[1m]": { inputTokens: 0, cacheCreationInputTokens: write, costUSD } },
    });
    const report = await usageOf(session([{ write: 3000, model: "house" }], jsonl([total(1000, 1), total(4000, 8)])));
    assert.deepEqual([report.dollars, report.unpriced, report.priced_by_sessions], [8, [], ["house"]]);
    assert.equal(report.parts.find(({ kind }) => kind === "side_call")?.dollars, 2);
    const pi = (cwd: string): Files => ({
      [`.pi/agent/sessions/-${cwd.replaceAll("/", "-")}--/s.jsonl`]: jsonl([
        { ...PI_HEADER, cwd },
        piEntry(user("go")),
        piEntry({ ...assistant("A", { input: 9, cost: { total: 0.25 } }), model: "house" }),
      ]),
    });
    assert.equal(micro((await usageOf(pi)).dollars), 250_000);
  });
});

describe("usage: sessions", () => {
  it("counts a call that several files hold once, and a subagent's file with its session", async () => {
    const steps = [{ write: 1000 }, { write: 2000 }];
    const report = await usageOf((cwd) => ({
      [`${claudeFolder(cwd)}/a.jsonl`]: claudeSession(steps.slice(0, 1), { cwd }),
      [`${claudeFolder(cwd)}/b.jsonl`]: claudeSession(steps, { cwd }),
      [`${claudeFolder(cwd)}/b/subagents/agent-1.jsonl`]: claudeSession([{ write: 4000 }], {
        cwd,
        id: "x",
        fields: { isSidechain: true },
      }),
      [`${claudeFolder(cwd)}-other/c.jsonl`]: claudeSession(steps, { cwd: `${cwd}-other`, id: "o" }),
    }));
    assert.deepEqual([report.sessions, report.calls, report.usage.cache_write], [2, 3, 7000]);
  });

  it("names an unreadable file and counts the rest", async () => {
    const report = await usageOf((cwd) => ({
      ...session([{ write: 1000 }])(cwd),
      [`${claudeFolder(cwd)}/bad.jsonl`]: "\0",
    }));
    assert.deepEqual(
      [report.calls, report.skipped.map(({ path: file, reason }) => [path.basename(file), reason])],
      [1, [["bad.jsonl", "it is not UTF-8 text"]]],
    );
  });

  it("keeps only the calls of the last days", async () => {
    const start = Date.now() - 10 * 86_400_000;
    const home = (cwd: string): Files => ({
      [`${claudeFolder(cwd)}/s.jsonl`]: claudeSession([{ write: 1000 }, { minute: 9 * 1440, write: 2000 }], {
        cwd,
        start,
      }),
    });
    assert.equal((await usageOf(home, {}, 2)).usage.cache_write, 2000);
  });
});

describe("usage: cache misses", () => {
  const missesAfter = async (first: Step, second: Step): Promise<unknown[]> =>
    (
      await usageOf(
        session([
          { write: 50_000, ...first },
          { write: 51_000, ...second },
        ]),
      )
    ).cache_misses.map(({ call, tokens, dollars, cause }) => [call, tokens, micro(dollars), cause]);
  const miss = (cause: string): unknown[] => [[2, 50_000, 57_500, cause]];

  it("are priced above a read, and explained", async () => {
    assert.deepEqual(await missesAfter({}, { minute: 6 }), miss("idle"));
    assert.deepEqual(await missesAfter({ hour: true }, { minute: 6 }), miss("unknown"));
    assert.deepEqual(await missesAfter({ model: "claude-opus-4-5" }, { minute: 6 }), miss("model_changed"));
    assert.deepEqual(
      await missesAfter({}, { before: [{ type: "system", subtype: "compact_boundary" }] }),
      miss("compaction"),
    );
    assert.deepEqual(await missesAfter({}, { before: [{ type: "system", parentUuid: null }] }), miss("prefix_changed"));
  });

  it("are listed from 2,000 tokens", async () => {
    assert.equal((await missesAfter({}, { read: 48_000 })).length, 1);
    assert.equal((await missesAfter({}, { read: 48_001 })).length, 0);
  });
});

describe("usage: items", () => {
  const names = ["called", "typed", "read", "edited", "idle"];
  const project = {
    ...Object.fromEntries(names.map((name) => [`.claude/skills/${name}/SKILL.md`, skill(name)])),
    ".claude/agents/helper.md": skill("helper"),
  };
  const usesIn = ({ items }: UsageReport): unknown =>
    Object.fromEntries(items.filter(({ kind }) => /listing|server/.test(kind)).map(({ name, uses }) => [name, uses]));

  it("counts what the model or the user invokes and what the model reads, but not what it edits", async () => {
    const uses: Step["use"][] = [
      ["Skill", { skill: "called" }],
      ["Agent", { subagent_type: "helper" }],
      ["Bash", { command: "cd x && cat .claude/skills/read/SKILL.md | head" }],
      ["Edit", { file_path: ".claude/skills/edited/SKILL.md" }],
      ["Bash", { command: "cat > .claude/skills/edited/SKILL.md" }],
      ["mcp__tracker__find", {}],
      undefined,
    ];
    const report = await usageOf(
      session([
        ...uses.map((use) => ({ read: 1000, use })),
        { read: 1000, prompt: "<command-name>/typed</command-name>" },
      ]),
      project,
    );
    assert.deepEqual(usesIn(report), { called: 1, typed: 1, read: 1, edited: 0, idle: 0, helper: 1, tracker: 1 });
    assert.match(unusedIn(report)[0]!.verdict, /^2 skills were never used in 1 session, and cost \$0\.0+\d+\.$/);
  });

  it("charges a listing on every call, and a body from its use to the next compaction", async () => {
    const steps: Step[] = [
      { write: 10_000, use: ["Skill", { skill: "called" }] },
      { read: 10_000, write: 300 },
      { read: 10_300, write: 50 },
      { read: 10_000, write: 50, before: [{ type: "system", subtype: "compact_boundary" }] },
    ];
    const { items } = await usageOf(session(steps), project);
    const rateOf = (kind: string): string => {
      const { dollars, tokens } = items.find((each) => each.kind === kind && each.name === "called")!;
      return ((dollars! * 1e6) / tokens!).toFixed(2);
    };
    assert.deepEqual(
      [rateOf("skill-listing"), rateOf("skill-body")],
      [(WRITE + 3 * READ).toFixed(2), (WRITE + READ).toFixed(2)],
    );
  });

  it("does not charge an item to a session that is older, unless that session used it", async () => {
    const age = (home: string): void => {
      for (const file of fs.readdirSync(home, { recursive: true }))
        fs.utimesSync(path.join(home, String(file)), 1000, 1000);
    };
    const steps: Step[] = [{ write: 1000, use: ["Skill", { skill: "called" }] }];
    const [old, recent] = [
      await usageOf(session(steps), project, undefined, age),
      await usageOf(session(steps), project),
    ];
    assert.deepEqual(usesIn(old), { called: 1 });
    assert.deepEqual([old.items_not_loaded, recent.items_not_loaded], [recent.items.length - old.items.length, 0]);
    assert.match(caveatsOf(old).join(), /no verdict on \d+ items/);
  });

  it("advises hiding only what enough sessions never used", async () => {
    const remedyAfter = async (count: number): Promise<string> => {
      const sessions = (cwd: string): Files =>
        Object.fromEntries(
          Array.from({ length: count }, (_, id) => [
            `${claudeFolder(cwd)}/${id}.jsonl`,
            claudeSession([{ write: 1000 }], { cwd, id: `s${id}` }),
          ]),
        );
      return unusedIn(await usageOf(sessions, { ".claude/skills/idle/SKILL.md": skill("idle") }))[0]!.remedy;
    };
    assert.match(await remedyAfter(9), /too few sessions/);
    assert.match(await remedyAfter(10), /To hide what can be hidden, run context-budget plan\.$/);
  });

  it("believes a session that records its listing, and shows what came from elsewhere", async () => {
    const before = [
      { type: "attachment", attachment: { type: "skill_listing", content: "- idle: Idle.\n- shop:pack: Packs." } },
      {
        type: "attachment",
        attachment: { type: "deferred_tools_delta", addedNames: ["Monitor", "mcp__my-db__query"] },
      },
    ];
    const report = await usageOf(session([{ write: 1000, before }]), project);
    assert.deepEqual(usesIn(report), { idle: 0, "shop:pack": 0, helper: 0, "my-db": 0 });
    assert.deepEqual(
      unusedIn(report)
        .flatMap(({ items }) => items.map(({ name }) => name))
        .sort(),
      ["helper", "idle", "my-db"],
    );
  });

  it("finds Codex's ways to use a skill, and the servers that it lists", async () => {
    const exec = {
      type: "custom_tool_call",
      call_id: "a",
      name: "exec",
      input: `tools.exec_command({cmd:"sed -n '1,99p' r1/read/SKILL.md"})`,
    };
    const home = (cwd: string): Files => ({
      ".codex/sessions/2026/01/05/rollout-a.jsonl": jsonl([
        { type: "session_meta", payload: { id: "a", cwd } },
        item(said("developer", "<tools>\nDeferred tool namespaces:\n- goals: Goals.\n- mcp__spare\n</tools>")),
        item(said("user", "<skill>\n<name>typed</name>")),
        ...[item(exec), tokenCount(900, 1), item(functionOutput("a", "ok"))],
      ]),
    });
    const shared = Object.fromEntries(
      ["typed", "read", "idle"].map((name) => [`.agents/skills/${name}/SKILL.md`, skill(name)]),
    );
    assert.deepEqual(usesIn(await usageOf(home, { ...shared, "context-budget.yaml": "runtimes: [codex]" })), {
      typed: 1,
      read: 1,
      idle: 0,
      spare: 0,
    });
  });
});
