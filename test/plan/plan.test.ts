import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { planQuestion } from "../../server/src/api/plan";
import { newWorkspace } from "../../server/src/api/project";
import { canonicalPath } from "../../server/src/files/paths";
import { readerOf } from "../../server/src/inventory/readers/readers";
import { packageFile } from "../../server/src/packageFiles";
import { Draft } from "../../server/src/plan/draft";
import { Ledger } from "../../server/src/plan/ledger";
import { unused } from "../../server/src/plan/levers/unused";
import { Planner, type PlanQuestion } from "../../server/src/plan/planner";
import { readForPlan, type Sessions } from "../../server/src/plan/sessions";
import { undoSteps, type Undone } from "../../server/src/plan/undoing";
import type { Workspace, WorkspaceOptions } from "../../server/src/project/workspace";
import { opencode } from "../../server/src/runtimes/opencode";
import { assumptionsFor } from "../../server/src/simulator/runtime/assumptions";
import { sumOfSaves, type Plan, type Saves } from "../../shared/src/plan";
import { PI_HEADER, piEntry } from "../recordings/samples";
import { claudeSession, type Step } from "../support/claudeSession";
import { filesOn, watched } from "../support/fixing";
import { accountsIn, HOME, memoryWorkspace, ROOT, type Files } from "../support/memoryWorkspace";
import { opencodeSession, ran } from "../support/opencodeSession";
import { commit, git, write } from "../support/repository";
import { jsonl, numberedLines } from "../support/samples";
import { scratchFolder, type CliResult } from "../support/scratch";

const AGENTS = {
  type: "attachment",
  attachment: { type: "agent_listing_delta", addedTypes: ["worker"], addedLines: ["- worker: x"] },
};
const DAY = 86_400_000;
const LOCAL = ".claude/settings.local.json";
const skill = (name: string): string =>
  `---\nname: ${name}\ndescription: ${`Handles ${name} parcels. `.repeat(20)}\n---\nBody.\n`;
const SKILLS = { ".claude/skills/called/SKILL.md": skill("called"), ".claude/skills/idle/SKILL.md": skill("idle") };
const LISTING = {
  type: "attachment",
  attachment: { type: "skill_listing", names: ["called", "idle"], content: "- called: x\n- idle: y" },
};

function calls({ count = 3, first = 30_000, growth = 100, minutes = 0, use = undefined as Step["use"] } = {}): Step[] {
  return Array.from({ length: count }, (_, index) => ({
    ...{ model: "claude-opus-4-7", minute: minutes * index, before: index === 0 ? [LISTING] : [], use },
    ...(index === 0 || minutes > 5
      ? { write: first + growth * index }
      : { read: first + growth * (index - 1), write: growth }),
  }));
}

/** One a day, up to `days` from now. */
function recorded(
  count: number,
  steps: (index: number) => Step[],
  { days = -1, fields = {} } = {},
): Record<string, string> {
  const entries = Array.from({ length: count }, (_, index) => {
    const id = `s${days}-${index}`;
    return [
      `${id}.jsonl`,
      claudeSession(steps(index), { id, start: Date.now() + (days - index) * DAY, fields }),
    ] as const;
  });
  return Object.fromEntries(entries);
}

const USUAL = (index: number): Step[] => calls({ use: index === 0 ? ["Skill", { skill: "called" }] : undefined });

/** The project is in memory, and its sessions on disk. */
class Project {
  workspace: Workspace;
  private readonly question: PlanQuestion;

  constructor(files: Files, options: Partial<WorkspaceOptions> = {}, isShared = false) {
    this.workspace = memoryWorkspace({ "CLAUDE.md": "Be brief.\n", ...files }, { env: {}, ...options });
    this.question = {
      ...planQuestion(this.workspace, { folder: ROOT, isShared }),
      ledgers: `${HOME}/plans`,
      cache: scratchFolder(),
    };
  }

  async planner(sessions?: Record<string, string>): Promise<Planner> {
    const read: Sessions | undefined =
      sessions && (await readForPlan({ ...this.question, paths: [scratchFolder(sessions)] }));
    return new Planner(this.workspace, this.question, read);
  }

  async undo(...ids: string[]): Promise<string[]> {
    const left: string[] = [];
    for await (const undone of this.undoing(ids)) left.push(...undone.left);
    return left;
  }

  undoing(ids: string[]): AsyncGenerator<Undone> {
    return undoSteps(this.workspace, new Ledger(this.workspace, this.question.ledgers, ROOT), ids);
  }

  get files(): Record<string, string> {
    return filesOn(this.workspace.fileSystem);
  }

  write(file: string, text: string): void {
    this.workspace.fileSystem.writeFileSync(`${ROOT}/${file}`, text);
    this.workspace.changedOnDisk([`${ROOT}/${file}`]);
  }
}

const idsOf = ({ plan }: Planner): string[] => plan.steps.map(({ id }) => id);
const whole = async (workspace: Workspace): Promise<number> => {
  const { base, totals } = (await accountsIn(workspace, true))[0]!;
  return base! + totals.always;
};

describe("a plan", () => {
  it("hides what was never used, by just the tokens that it promised, and safe steps come first", async () => {
    const project = new Project(SKILLS);
    const [before, planner] = [await whole(project.workspace), await project.planner(recorded(10, USUAL))];
    assert.deepEqual(idsOf(planner).slice(0, 2), ["claude-code/skill/idle", "claude-code/own-tools"]);
    for (const id of planner.chosen([])) await planner.apply(id);
    assert.equal(
      before - (await whole(project.workspace)),
      planner.plan.steps.reduce((sum, { tokens }) => sum + tokens, 0),
    );
    assert.doesNotMatch(project.files[LOCAL]!, /called|"(?:Bash|Read|Skill|ToolSearch)"/);
  });

  it("turns off a plugin of which nothing was used, but only when it is named", async () => {
    const root = `${HOME}/.claude/plugins/cache/acme/shop/1`;
    const files = {
      [`${HOME}/.claude/settings.json`]: JSON.stringify({ enabledPlugins: { "shop@acme": true } }),
      [`${HOME}/.claude/plugins/installed_plugins.json`]: JSON.stringify({
        plugins: { "shop@acme": [{ installPath: root }] },
      }),
      [`${root}/skills/sell/SKILL.md`]: skill("sell"),
      [`${root}/commands/refund.md`]: "Refund the order.\n",
    };
    const listing = { type: "attachment", attachment: { type: "skill_listing", content: "- shop:sell: x" } };
    const using = (use?: Step["use"], count = 10): Record<string, string> =>
      recorded(count, () => calls({ use }).map((step) => ({ ...step, before: [listing] })));
    const id = "claude-code/plugin/shop";
    const uses: Step["use"][] = [
      ["Skill", { skill: "shop:sell" }],
      ["Skill", { skill: "refund" }],
      ["mcp__plugin_shop_desk__find", {}],
    ];
    for (const sessions of [using(undefined, 9), ...uses.map((use) => using(use))])
      assert.ok(!idsOf(await new Project(files).planner(sessions)).includes(id));

    const project = new Project(files);
    const [before, planner] = [await whole(project.workspace), await project.planner(using())];
    assert.ok(!planner.chosen([]).includes(id));
    await planner.apply(id);
    assert.deepEqual(JSON.parse(project.files[LOCAL]!), { enabledPlugins: { "shop@acme": false } });
    assert.equal(before - (await whole(project.workspace)), planner.plan.steps.find((step) => step.id === id)!.tokens);
  });

  it("hides nothing on nine sessions, on ten of one day, or that an older release may have lacked", async () => {
    const oneDay = Object.fromEntries(
      Array.from({ length: 10 }, (_, index) => [`${index}.jsonl`, claudeSession(calls(), { id: `${index}` })]),
    );
    assert.deepEqual(idsOf(await new Project(SKILLS).planner(recorded(9, USUAL))), []);
    assert.deepEqual(idsOf(await new Project(SKILLS).planner(oneDay)), []);
    assert.deepEqual(idsOf(await new Project(SKILLS).planner(recorded(10, USUAL, { fields: { version: "2.1.30" } }))), [
      "claude-code/skill/idle",
    ]);
  });

  it("keeps a tool that was used, and one without which the user's new subagent would go", async () => {
    const hidden = async (files: Files, use?: Step["use"]): Promise<string[]> =>
      (await new Project(files).planner(recorded(10, () => calls({ use })))).plan.steps.flatMap(({ items }) => items);
    assert.ok((await hidden({})).includes("Agent"));
    assert.ok(!(await hidden({}, ["Task", {}])).some((name) => name === "Agent" || name === "general-purpose"));
    assert.ok(!(await hidden({ ".claude/agents/new.md": skill("new") })).includes("Agent"));
  });

  it("hides no skill of the runtime's whose text would move into a tool", async () => {
    const { plan } = await new Project({}).planner(
      recorded(10, () => calls({ use: ["Skill", { skill: "loop" }] }).map((step) => ({ ...step, before: [] }))),
    );
    const mine = await new Project({ [LOCAL]: '{ "disableWorkflows": false }' }, {}, true).planner(
      recorded(10, () => calls().map((step) => ({ ...step, before: [] }))),
    );
    assert.ok(
      plan.steps.every(({ tokens }) => tokens > 0) && plan.steps.some(({ items }) => items.includes("dataviz")),
    );
    const items = mine.plan.steps.flatMap((step) => step.items);
    assert.deepEqual(
      ["Workflow", "workflow-authoring", "dataviz"].filter((name) => items.includes(name)),
      ["dataviz"],
    );
  });

  it("hides nothing that is newer than sessions which do not show their listing", async () => {
    const sessions = recorded(10, () => calls().map((step) => ({ ...step, before: [] })));
    assert.ok(!idsOf(await new Project(SKILLS).planner(sessions)).includes("claude-code/skill/idle"));
  });

  it("keeps a server whose tool was called, however the runtime names it", async () => {
    const mcp = { "parcel-db": { type: "local", command: ["db"] }, spare: { type: "local", command: ["spare"] } };
    const tokens = { input: 30_000, output: 10 };
    const sessions = Array.from({ length: 10 }, (_, day) => {
      const session = opencodeSession(
        [["assistant", [ran("parcel-db_track", "Here.")], { tokens }]],
        Date.now() + (day + 1) * DAY,
      );
      return [`${day}.json`, JSON.stringify(session)] as const;
    });
    const root = canonicalPath(scratchFolder({ "opencode.json": JSON.stringify({ mcp }) }));
    const workspace = newWorkspace(fs, { roots: [root], home: scratchFolder() });
    const paths = [scratchFolder(Object.fromEntries(sessions))];
    const { all } = await readForPlan({ ...planQuestion(workspace, { folder: root, paths }), cache: scratchFolder() });
    const draft = new Draft(workspace, [readerOf(workspace, opencode, root, true)], all, true);
    assert.deepEqual(
      [...unused(draft)].map(({ id }) => id),
      ["opencode/server/spare"],
    );
  });

  it("saves on a rule only until a session opens one of its paths, and on linked text only if it is not fetched", async () => {
    const rule = {
      "CLAUDE.md": `# Shop\n\n## Rules for \`db/\`\n\n${numberedLines(60, "- Name table")}`,
      "db/a.sql": "",
      a: "",
      b: "",
    };
    const savesOf = async (files: Files, opens?: string): Promise<Saves> => {
      const steps = calls({ count: 10, first: 0 }).map((step) => ({ ...step, read: 30_000 }));
      const sessions = recorded(1, () => steps.with(3, { ...steps[3]!, use: ["Read", { file_path: opens }] }));
      return (await new Project(files).planner(sessions)).plan.steps.find(({ kind }) => kind === "text")!.saves!;
    };
    const [never, early] = [await savesOf(rule, "/there/a"), await savesOf(rule, "/there/db/a.sql")];
    assert.equal((early.dollars / never.dollars).toFixed(2), "0.40");
    const { low, dollars, high } = await savesOf({
      "CLAUDE.md": `## Examples\n\n\`\`\`ts\n${numberedLines(90, "// call")}\`\`\`\n`,
    });
    assert.deepEqual([(low / high).toFixed(2), (dollars / high).toFixed(2)], ["0.50", "0.75"]);
  });

  it("names a settings file that it cannot change, as the cause of a missing step", async () => {
    const planner = await new Project({ [LOCAL]: '{ "model": "opus", }' }).planner(long);
    assert.throws(() => planner.chosen(["claude-code/autoCompactWindow"]), /Cannot change .*settings\.local\.json/);
  });

  it("keeps what was used without a call to it: a server's resources and prompts, and what a skill or subagent names", async () => {
    const files = {
      ...SKILLS,
      ".claude/skills/forks/SKILL.md": "---\ndescription: Forks.\ndisable-model-invocation: true\nagent: worker\n---\n",
      ".claude/agents/worker.md": skill("worker").replace("---\nBody", "skills: [idle]\n---\nBody"),
    };
    const sessions = recorded(10, (index) =>
      USUAL(index).map((step) => ({ ...step, before: [{ ...LISTING }, AGENTS] })),
    );
    assert.deepEqual(
      idsOf(await new Project(files).planner(sessions)).filter((id) => !id.includes("own-")),
      [],
    );
    const steps = [
      { prompt: "<command-name>/mcp__a__review</command-name>", use: ["ReadMcpResourceTool", { server: "b" }] },
      { use: ["Bash", { command: "cd skills/c && cat SKILL.md" }] },
      { use: ["Agent", { subagent_type: "Code Reviewer" }] },
    ] as Step[];
    const question = { ...planQuestion(new Project({}).workspace, { folder: ROOT }), cache: scratchFolder() };
    const { all } = await readForPlan({ ...question, paths: [scratchFolder(recorded(1, () => steps))] });
    assert.deepEqual(
      [...all[0]!.used].filter((key) => !key.startsWith("tool ")),
      ["server a", "server b", "skill c", "subagent Code Reviewer"],
    );
  });

  it("sets pi's reserve for the window of the model in use, and for what pi keeps", async () => {
    const entries = Array.from({ length: 90 }, (_, index) => {
      const usage = { input: 2000, cacheRead: 2000 * index, output: 10 };
      return piEntry({ role: "assistant", content: "ok", model: "claude-opus-4-5", usage });
    });
    const { plan } = await new Project({}).planner({ "pi.jsonl": jsonl([PI_HEADER, ...entries]) });
    const { size, value } = plan.steps[0]!.curve!.find(({ isChosen }) => isChosen)!;
    assert.deepEqual([value, assumptionsFor("pi", []).expected.keeps.tokens], [200_000 - size, 24_000]);
  });

  it("chooses no window that could raise the bill", async () => {
    const { plan } = await new Project({}).planner(
      recorded(2, () => calls({ count: 150, first: 60_000, growth: 1000 })),
    );
    const { curve, saves } = plan.steps[0]!;
    assert.ok(
      saves!.low > 0 && curve!.some((each) => each.saves.dollars > saves!.dollars / 0.95 && each.saves.low < 0),
    );
  });

  const long = recorded(2, () => calls({ count: 100, growth: 4000 }));

  it("proposes no setting that the environment or a stronger file overrides, or that is set already", async () => {
    const window = "claude-code/autoCompactWindow";
    const project = new Project({});
    const planner = await project.planner(long);
    assert.deepEqual([idsOf(planner), planner.chosen([])], [[window], []]);
    assert.deepEqual(
      idsOf(await new Project({}, { env: { CLAUDE_CODE_AUTO_COMPACT_WINDOW: "900000" } }).planner(long)),
      [],
    );
    assert.deepEqual(
      idsOf(await new Project({ [LOCAL]: '{ "autoCompactWindow": 900000 }' }, {}, true).planner(long)),
      [],
    );
    await planner.apply(window);
    assert.deepEqual(idsOf(await project.planner(long)), []);
  });

  it("chooses the one-hour cache for breaks, and prices a fresh start apart", async () => {
    const { plan } = await new Project({}).planner(recorded(2, () => calls({ count: 6, first: 90_000, minutes: 20 })));
    assert.deepEqual([plan.steps[0]!.id, plan.steps[0]!.safe], ["claude-code/promptCacheTtl", true]);
    assert.ok(plan.habits.some(({ title }) => title.includes("claude-sonnet")));
    assert.deepEqual(plan.saves, sumOfSaves(plan.steps.map(({ saves }) => saves)));
  });

  it("says whether a step held, once enough sessions tell", async () => {
    const [project, earlier] = [new Project(SKILLS), recorded(10, USUAL)];
    const planner = await project.planner(earlier);
    const { id, tokens } = planner.plan.steps[0]!;
    await planner.apply(id);
    const verdict = async (count: number, first: number): Promise<boolean | null> =>
      (await project.planner({ ...earlier, ...recorded(count, () => calls({ first }), { days: 9 }) })).plan.applied[0]!
        .holds;
    assert.deepEqual(
      [await verdict(4, 30_000 - tokens), await verdict(5, 30_000 - tokens), await verdict(5, 30_000)],
      [null, true, false],
    );
  });

  it("says that a window did not hold where a later prompt passed it", async () => {
    const project = new Project({});
    await (await project.planner(long)).apply("claude-code/autoCompactWindow");
    const { plan } = await project.planner({ ...long, ...recorded(1, () => calls({ first: 600_000 }), { days: 1 }) });
    assert.equal(plan.applied[0]!.holds, false);
  });
});

describe("applying a plan", () => {
  const MINE = '\uFEFF{\r\n\t"permissions": { "deny": [] },\r\n\t"skillOverrides": { "idle": "on" }\r\n}\r\n';
  const sessions = recorded(10, USUAL);

  it("is taken back to the byte, and a file that it made goes", async () => {
    const mixed = '{\r\n  "a": 1,\n  "permissions": { "deny": ["x"] },\n  "b": 2,\r\n  "c": 3\n}\n';
    for (const files of [SKILLS, { ...SKILLS, [LOCAL]: MINE }, { ...SKILLS, [LOCAL]: mixed }]) {
      const project = new Project(files);
      const [before, planner] = [project.files, await project.planner(sessions)];
      for (const id of planner.chosen([])) await planner.apply(id);
      assert.notDeepEqual(project.files, before);
      assert.deepEqual([await project.undo(), project.files], [[], before]);
    }
  });

  it("leaves no file of its own where the oldest step is taken back first", async () => {
    const project = new Project(SKILLS);
    const [before, planner] = [project.files, await project.planner(sessions)];
    const ids = ["claude-code/skill/idle", "claude-code/own-tools"];
    for (const id of ids) await planner.apply(id);
    for (const id of ids) await project.undo(id);
    assert.deepEqual(project.files, before);
  });

  it("leaves a value that the user has changed since", async () => {
    const project = new Project(SKILLS);
    await (await project.planner(sessions)).apply("claude-code/skill/idle");
    project.write(LOCAL, project.files[LOCAL]!.replace("user-invocable-only", "off"));
    assert.deepEqual(await project.undo(), ["skillOverrides.idle is left, since it has been changed since."]);
    assert.match(project.files[LOCAL]!, /"idle": "off"/);
  });

  it("loses nothing where the runtime rewrites the file meanwhile", async () => {
    const project = new Project({ ...SKILLS, [LOCAL]: "{}" });
    const planner = await project.planner(sessions);
    project.workspace.fileSystem.writeFileSync(`${ROOT}/${LOCAL}`, '{ "model": "opus" }');
    await assert.rejects(planner.apply("claude-code/skill/idle"), /has changed since it was read/);
    assert.deepEqual([project.files[LOCAL], (await project.planner()).plan.applied], ['{ "model": "opus" }', []]);
    assert.ok((await project.undoing([]).next()).done);
  });

  it("keeps the record of a step that another run is about to make", async () => {
    const project = new Project(SKILLS);
    const [before, planner] = [project.files, await project.planner(sessions)];
    await planner.apply("claude-code/skill/idle");
    project.write(LOCAL, "{}\n");
    await planner.apply("claude-code/own-tools");
    project.write(LOCAL, project.files[LOCAL]!.replace("{", '{ "skillOverrides": { "idle": "user-invocable-only" },'));
    assert.deepEqual([await project.undo(), project.files], [[], before]);
  });

  it("keeps the first record of another run, made since this one looked", async () => {
    const project = new Project(SKILLS);
    const [before, slow] = [project.files, await project.planner(sessions)];
    const { fileSystem, options } = project.workspace;
    project.workspace = newWorkspace(fileSystem, options);
    await (await project.planner(sessions)).apply("claude-code/skill/idle");
    await assert.rejects(slow.apply("claude-code/own-tools"));
    project.workspace = newWorkspace(fileSystem, options);
    assert.deepEqual([await project.undo(), project.files], [[], before]);
  });

  it("leaves moved text whose pointer was reworded, and takes back the other steps", async () => {
    const project = new Project({
      ...SKILLS,
      "CLAUDE.md": `## Examples\n\n\`\`\`ts\n${numberedLines(90, "// call")}\`\`\`\n`,
    });
    await (await project.planner(sessions)).apply("claude-code/skill/idle");
    await (await project.planner()).apply("text/CLAUDE.md/reference");
    project.write("CLAUDE.md", "See [these](agent-docs/examples.md).\n");
    assert.match((await project.undo()).join(), /^CLAUDE\.md is left/);
    assert.deepEqual([LOCAL in project.files, "agent-docs/examples.md" in project.files], [false, true]);
  });

  it("can be taken back wherever it is killed", async () => {
    const sound = new Project({ ...SKILLS, [LOCAL]: MINE });
    const before = sound.files;
    const read = await readForPlan({
      ...planQuestion(sound.workspace, { folder: ROOT }),
      cache: scratchFolder(),
      paths: [scratchFolder(sessions)],
    });
    for (let [dying, isDone] = [0, false]; !isDone; dying++) {
      const project = new Project({ ...SKILLS, [LOCAL]: MINE });
      const { fileSystem, options } = project.workspace;
      let steps = 0;
      const mortal = watched(fileSystem, /^(?:mkdir|open|writeFile|rename|rm|rmdir)Sync$/, () =>
        assert.ok(steps++ < dying),
      );
      const workspace = newWorkspace(mortal, options);
      const question = { ...planQuestion(workspace, { folder: ROOT }), ledgers: `${HOME}/plans` };
      isDone = await new Planner(workspace, question, read).apply("claude-code/skill/idle").then(
        () => true,
        () => false,
      );
      project.workspace = newWorkspace(fileSystem, options);
      await project.undo();
      assert.equal(project.files[LOCAL], before[LOCAL]);
    }
  });

  it("makes a change to text without sessions, and takes it back with the file that it made", async () => {
    const table = `## API reference\n\n| A | B |\n| - | - |\n${numberedLines(60, "| GET /things/").replace(/\d+/g, "$& | one |")}`;
    const project = new Project({ "CLAUDE.md": `# Shop\r\n\r\n${table.replaceAll("\n", "\r\n")}` });
    const [before, planner] = [project.files, await project.planner()];
    assert.deepEqual([planner.plan.steps[0]!.saves, planner.plan.dollars], [null, null]);
    await planner.apply("text/CLAUDE.md/reference");
    assert.ok("agent-docs/api-reference.md" in project.files);
    assert.deepEqual([await project.undo(), project.files], [[], before]);
  });

  it("makes a change that report advises, though an earlier step of the plan would take its text", async () => {
    const examples = `### Examples\n\n\`\`\`sql\n${numberedLines(90, "-- query")}\`\`\`\n`;
    const project = new Project({
      "CLAUDE.md": `# Shop\n\n## Queries (\`db/\`)\n\nThey are plain SQL.\n\n${examples}`,
      "db/a.sql": "",
      a: "",
      b: "",
    });
    const [planner, id] = [await project.planner(), "text/CLAUDE.md/reference"];
    assert.deepEqual([idsOf(planner).includes(id), planner.chosen([id])], [false, [id]]);
    await planner.apply(id);
    assert.doesNotMatch(project.files["CLAUDE.md"]!, /-- query/);
  });

  it("leaves a file that it made, and that the user has added to", async () => {
    const project = new Project({ "CLAUDE.md": `## Examples\n\n\`\`\`ts\n${numberedLines(90, "// call")}\`\`\`\n` });
    await (await project.planner()).apply("text/CLAUDE.md/reference");
    project.write("agent-docs/examples.md", `${project.files["agent-docs/examples.md"]}Mine.\n`);
    await project.undo();
    assert.match(project.files["agent-docs/examples.md"]!, /Mine\./);
  });

  it("keeps a person's settings from git, refuses where git tracks them, and shows a diff first", () => {
    const [root, folder] = [commit(scratchFolder(SKILLS)), scratchFolder(sessions)];
    const env = { PATH: process.env.PATH, HOME: scratchFolder() };
    const plan = (...args: string[]): CliResult =>
      spawnSync(process.execPath, [packageFile("dist/cli.js"), "plan", folder, ...args], {
        cwd: root,
        env,
        encoding: "utf8",
      });
    assert.match(plan().stdout, /^These steps would take [\d.]+% off[^]*\nNext: context-budget plan \S+ --apply\n/);
    assert.match(plan("--diff").stdout, /^\+ +"idle": "user-invocable-only"/m);
    write(root, LOCAL, '{ "env": { "TOKEN": "hunter2" } }');
    assert.doesNotMatch(plan("--diff").stdout, /hunter2/);
    fs.rmSync(`${root}/${LOCAL}`);
    assert.ok(!fs.existsSync(`${root}/${LOCAL}`));
    assert.deepEqual([plan("--apply").status, git(root, "status", "--porcelain")], [0, ""]);
    assert.ok((JSON.parse(plan("--format", "json").stdout) as Plan).applied.length > 1);
    plan("--undo");
    write(root, ".gitignore", "!.claude/*.json\n");
    assert.match(plan("--apply").stderr, /\.gitignore:1:!\.claude\/\*\.json shows .* to git/);
    write(root, LOCAL, "{}");
    git(root, "add", "--force", LOCAL);
    assert.match(plan("--apply").stderr, /Git tracks .*use --shared/);
    assert.match(plan("--apply", "claude-code/skill/idel").stderr, /Did you mean claude-code\/skill\/idle\?/);
  });
});
