import assert from "node:assert/strict";
import fc from "fast-check";
import { isHeldBack, plannedFixesAt, saveChange, type Change, type Editor } from "../../server/src/api/fixes";
import { InputError } from "../../server/src/errors";
import type { FileSystem } from "../../server/src/files/disk";
import { newWorkspace } from "../../server/src/api/project";
import type { Workspace } from "../../server/src/project/workspace";
import { filesOn, oversizedBody, SKILL, watched } from "../support/fixing";
import { memoryDisk, ROOT } from "../support/memoryWorkspace";
import { numberedLines, oversizedToolModule, skillFile } from "../support/samples";

const STEPS = /^(?:mkdir|readdir|exists|readFile|open|writeFile|fsync|chmod|rename|rm|rmdir)Sync$/;
const TOOL = oversizedToolModule("find", "Find it.");
const HELP = "tool_help/find.md";

/** The first file is the one to fix. */
const PROJECTS: Record<string, string>[] = [
  { [SKILL]: skillFile(oversizedBody()) },
  { "a.py": TOOL },
  { "a.py": TOOL, [HELP]: "My own detail 1\n" },
  { "a.py": TOOL, [HELP]: `# find\n\nFind it.\n\n${numberedLines(29, "Some detail")}Older detail 1\n` },
];

const writer = fc.record({
  /** `none` is the command line. */
  answer: fc.constantFrom("none", "apply", "refuse", "refuse", "apply in silence"),
  /** Its tab has a line that no other has. */
  hasTyped: fc.boolean(),
  answersAfter: fc.nat(3),
  /** A number past its last step never comes. */
  failsAt: fc.nat(120),
});
type Writer = typeof writer extends fc.Arbitrary<infer Value> ? Value : never;

/** Writers on one disk, each with its own view of it. */
class Race {
  readonly disk: FileSystem;
  readonly tabs: string[] = [];
  made = 0;
  /** What each tab held before its fix. */
  private readonly opened: string[] = [];

  constructor(private readonly project: Record<string, string>) {
    this.disk = memoryDisk(project);
  }

  /** Plans the writer's fix, and gives the function that makes it. `atStep` runs before each of its calls to the disk. */
  async prepare(plan: Writer, atStep: (step: number) => void = () => {}): Promise<() => Promise<void>> {
    let step: number | undefined;
    const disk = watched(this.disk, STEPS, (method) => {
      if (step === undefined) return;
      atStep(++step);
      if (/^(?:rename|rm|mkdir)Sync$/.test(method)) this.assertNothingLost();
      if (step === plan.failsAt && method !== "existsSync") throw Object.assign(new Error("full"), { code: "ENOSPC" });
    });
    const workspace = newWorkspace(disk, { roots: [ROOT] });
    const [name, saved] = Object.entries(this.project)[0]!;
    const path = `${ROOT}/${name}`;
    const editor = plan.answer === "none" ? undefined : this.editorOf(plan, workspace, path, saved);
    const change = await workspace.settle(() => {
      const source = workspace.read(path)!;
      const cursor = { source, selection: { start: 0, end: source.text.length }, isAsked: true, wantsWholeFile: true };
      return plannedFixesAt(workspace, cursor, ({ kind }) => kind === "usual")[0]?.change;
    });
    assert.ok(change && !isHeldBack(change));
    return () => {
      step = 0;
      return saveChange(workspace, change, [ROOT], editor).then(
        () => void this.made++,
        (error: unknown) => assert.ok(error instanceof InputError, error as Error),
      );
    };
  }

  /** On disk, and for each tab in that tab or in a file other than its own, since the tab may be saved. */
  assertNothingLost(): void {
    const files = Object.entries(filesOn(this.disk)).filter(([path]) => !path.includes(".context-budget-"));
    const [name, saved] = Object.entries(this.project)[0]!;
    const others = files.flatMap(([path, text]) => (path === name ? [] : text)).join("\n");
    const versions = [[saved, new Map(files).get(name)!], ...this.tabs.map((tab, index) => [this.opened[index]!, tab])];
    for (const [before, now] of versions) {
      const left = new Set(linesOf(`${now!}\n${others}`));
      assert.deepEqual(
        linesOf(`${before!}\n${this.project[HELP] ?? ""}`).filter((line) => !left.has(line)),
        [],
      );
    }
  }

  private editorOf(
    { answer, hasTyped, answersAfter }: Writer,
    workspace: Workspace,
    path: string,
    saved: string,
  ): Editor {
    const index = this.tabs.length;
    const text = hasTyped ? saved.replace(/^(.*(?:examples|detail)) 7$/m, `$&\n$1 10${index}`) : saved;
    this.tabs.push(text);
    this.opened.push(text);
    workspace.setBuffer(path, text);
    return {
      shows: ({ raw }) => raw === this.tabs[index],
      edit: async ({ source, edits }: Change) => {
        for (let turn = 0; turn < 4 * answersAfter; turn++) await Promise.resolve();
        if (answer !== "refuse") this.tabs[index] = source.withEdits(edits).raw;
        if (answer === "apply in silence") throw new Error("no answer");
        return { applied: answer === "apply" };
      },
    };
  }
}

function linesOf(text: string): string[] {
  return text.match(/(?:- examples|\w+ detail) \d+/g) ?? [];
}

describe("two writers at once", () => {
  it("lose no line, whichever is interrupted, refused or out of space", async () => {
    const made = [0, 0, 0];
    await fc.assert(
      fc.asyncProperty(
        fc.constantFrom(...PROJECTS),
        writer,
        writer,
        fc.nat(60),
        async (project, one, other, cutsInAt) => {
          const race = new Race(project);
          const second = await race.prepare(other);
          let running: Promise<void> | undefined;
          const first = await race.prepare(one, (step) => void (step === cutsInAt && (running = second())));
          await Promise.all([first(), (running ??= second())]);
          race.assertNothingLost();
          made[race.made]!++;
        },
      ),
      { seed: 10, numRuns: 300 },
    );
    assert.ok(Math.min(...made) > 3, `none, one and both made their fix in ${made.join(", ")} runs`);
  });
});
