import assert from "node:assert/strict";
import { topRows, type Figures } from "../../client/src/budgetRows";
import { shortened, type Row } from "../../client/src/row";
import { isPlainSkill, standingTotal } from "../../shared/src/standing";
import { accountsIn, ROOT, type Files } from "../support/memoryWorkspace";
import { numberedLines, skillFile } from "../support/samples";

async function rowsFor(files: Files, more: Partial<Figures> = {}): Promise<Row[]> {
  const accounts = await accountsIn(files);
  return topRows({
    headings: accounts.map((each) => ({ ...each, always: standingTotal(each), isPlainSkill: isPlainSkill(each) })),
    plans: [],
    usage: null,
    notices: [],
    account: (id) => Promise.resolve(accounts.find((each) => each.id === id) ?? null),
    shown: (path) => path.replace(`${ROOT}/`, ""),
    ...more,
  });
}

const namesOf = (rows: Row[]): string[] => rows.map(({ label }) => label.replace(/^(?:up to )?[≥≈−]?[\d,]+ {2}/, "# "));

describe("the budget view's rows", () => {
  const subagents = Object.fromEntries(
    ["a", "b", "c", "d"].map((name) => [`.claude/agents/${name}.md`, skillFile().replace("review", name)]),
  );

  it("open the runtime's own prompt and tools into their parts, each with the setting that hides it", async () => {
    const [account] = await rowsFor({ ".claude/settings.json": "{}" });
    const [base] = await account!.children!();
    const parts = await base!.children!();
    assert.deepEqual(namesOf(parts.slice(0, 2)), ["# Workflow tool", "# Agent tool"]);
    assert.match(parts[0]!.tooltip!, /Hidden by disableWorkflows: true$/);
    assert.doesNotMatch(parts.find(({ label }) => label.endsWith("Bash tool"))!.tooltip!, /Hidden/);
  });

  it("start with the plan, open the dearest reader, and gather a crowd of agents", async () => {
    const [planning, ...rows] = await rowsFor({ "CLAUDE.md": numberedLines(150), ...subagents }, { plans: null });
    assert.deepEqual(namesOf([planning!, ...rows]), ["Planning…", "# Claude Code", "4 agents"]);
    assert.deepEqual(
      rows.map(({ isExpanded }) => isExpanded),
      [true, undefined],
    );
    assert.deepEqual(namesOf(await rows[0]!.children!()), [
      "# CLAUDE.md",
      "# Headings around instructions",
      "# subagent descriptions (4)",
      "# Its own prompt and tools, on top",
    ]);
  });

  it("say whether an applied step held, once the sessions are read", async () => {
    const applied = [true, false, null].map((holds) => ({
      id: "codex/x",
      title: "Have Codex rest",
      sessions: 6,
      holds,
    }));
    const plan = { version: 1, sessions: 9, dollars: 1, priced_dollars: 1, saves: null } as const;
    const verdicts = async (hasReadSessions: boolean): Promise<string[]> => {
      const project = { root: ROOT, helped: { "codex/x": ["Codex"] }, hasReadSessions };
      const [top] = await rowsFor(
        {},
        { plans: [{ ...project, plan: { ...plan, applied, steps: [], habits: [], notes: [] } }] },
      );
      return (await top!.children!()).flatMap(({ step, label, description }) =>
        step ? `${label}, ${description!}` : [],
      );
    };
    assert.deepEqual(await verdicts(true), [
      "Held: Rest, held over 6 sessions",
      "Did not hold: Rest, did not hold over 6 sessions",
      "Applied: Rest, too soon to tell after 6 sessions",
    ]);
    assert.equal((await verdicts(false))[2], "Applied: Rest, price the plan to see whether it held");
  });

  it("tell two skills of one name apart by their paths", async () => {
    const rows = await rowsFor({ "a/SKILL.md": skillFile(), "b/SKILL.md": skillFile() });
    assert.deepEqual(
      rows.map(({ description }) => description),
      ["a/SKILL.md", "b/SKILL.md"],
    );
  });

  it("keep the end of a long path, which is what tells it from the others", () => {
    assert.deepEqual(["agent examples/pydantic_ai_examples/bank.py", "a/b.md", `a/${"b".repeat(30)}`].map(shortened), [
      "agent …/bank.py",
      "a/b.md",
      `…/${"b".repeat(30)}`,
    ]);
  });

  it("mark an estimate, and show an unknown base as unknown", async () => {
    const [cursor] = await rowsFor({ ".cursorrules": "Be brief.\n" });
    assert.match(cursor!.label, /^≈\d+ {2}Cursor/);
    assert.ok(namesOf(await cursor!.children!()).includes("Its own prompt and tools: unknown"));
  });

  it("keep their ids through an edit", async () => {
    const idsFor = async (text: string): Promise<string[]> =>
      (await (await rowsFor({ "CLAUDE.md": text }))[0]!.children!()).map(({ id }) => id).sort();
    assert.deepEqual(await idsFor("Short.\n"), await idsFor(numberedLines(150)));
  });

  it("put a broken configuration first, and open it at its line", async () => {
    const notices = [{ message: "Unknown key", place: { uri: "file:///c.yaml", line: 4 } }];
    const [first] = await rowsFor({ "CLAUDE.md": "Ours.\n" }, { notices });
    assert.deepEqual([first!.label, first!.opens], ["Unknown key", { uri: "file:///c.yaml", line: 5 }]);
  });
});
