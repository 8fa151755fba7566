import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { packageFile } from "../../server/src/packageFiles";
import type { Scenario } from "../../shared/src/simulatorMessages";
import { TestClient } from "../support/languageClient";
import { skillFile } from "../support/samples";
import { scratchFolder } from "../support/scratch";
import { generatedBody, generatedWorkspace, skillPath } from "./generatedSkills";
import { compared, median, type Benchmark } from "./measure";
import { generateRecording } from "./replay";

const SKILL = skillPath(0);
const BODY = generatedBody(499, 1);
const HEAP_PROBE = "data:text/javascript,process.on('message',()=>{gc();process.send(process.memoryUsage().heapUsed)})";

/** The real server, over its standard streams, with someone typing in a 500-line skill. */
export async function editingBenchmarks(): Promise<Benchmark[]> {
  const [alone, crowded] = [await Typist.start(1), await Typist.start(5000)];
  try {
    await alone.edits(100);
    const heapAtFirst = await alone.heapMegabytes();
    await crowded.edits(100);
    const [inOne, inMany]: [number[], number[]] = [[], []];
    for (let round = 0; round < 10; round++) {
      inOne.push(...(await alone.edits(20)));
      inMany.push(...(await crowded.edits(20)));
    }
    const duringReplay = await crowded.editsDuringReplay();
    await alone.edits(10_000 - 300);
    const heapAtLast = await alone.heapMegabytes();
    return [
      compared("Edit to diagnostics, 5,000 skills against 1", [median(inMany), median(inOne)], "ms", 2),
      compared("The same while a replay runs, against 1 skill at rest", [median(duringReplay), median(inOne)], "ms", 2),
      compared("Server heap after 10,000 edits against 100", [heapAtLast, heapAtFirst], "MB", 1.5),
    ];
  } finally {
    for (const typist of [alone, crowded]) typist.server.kill();
  }
}

class Typist {
  private typed = 0;

  private constructor(
    readonly server: ChildProcess,
    private readonly client: TestClient,
  ) {}

  static async start(skills: number): Promise<Typist> {
    const args = ["--expose-gc", "--import", HEAP_PROBE, packageFile("dist/cli.js"), "lsp", "--stdio"];
    const server = spawn(process.execPath, args, { stdio: ["pipe", "pipe", "inherit", "ipc"] });
    const roots = [generatedWorkspace(skills)];
    return new Typist(server, await TestClient.connect(server.stdout!, server.stdin!, { roots }));
  }

  /** The time from each edit to its diagnostics. Each types a new word and a new link, which caches could hoard. */
  async edits(count: number): Promise<number[]> {
    const times: number[] = [];
    while (times.length < count) {
      const word = (++this.typed).toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[Number(digit)]!);
      const text = skillFile(`Mind the unprecedented${word}ness of [this](references/${word}.md).\n${BODY}`);
      const start = performance.now();
      await this.client.type(SKILL, text);
      if ((await this.client.diagnostics(SKILL)).length === 0) throw new Error("The oversized skill has no finding");
      times.push(performance.now() - start);
    }
    return times;
  }

  async editsDuringReplay(): Promise<number[]> {
    const folder = scratchFolder({ "long.jsonl": generateRecording(10_000) });
    const scenario: Scenario = {
      recordings: [folder],
      openedAt: 0,
      policy: { keep_recent_turns: 6 },
      policyFolder: folder,
    };
    let running = true;
    const replay = this.client.connection.sendRequest("contextBudget/simulator/replay", scenario);
    const finished = replay.finally(() => (running = false));
    const times: number[] = [];
    while (running) times.push(...(await this.edits(1)));
    await finished;
    return times;
  }

  async heapMegabytes(): Promise<number> {
    this.server.send("heap");
    const [bytes] = (await once(this.server, "message")) as [number];
    return bytes / 1e6;
  }
}
