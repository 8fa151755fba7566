// Each runtime works through a script against a model that keeps the bill. Its session files must give that bill back.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { newWorkspace } from "../../server/src/api/project";
import { measureUsage, usageQuestion } from "../../server/src/api/usage";
import type { Call, Conversation } from "../../server/src/recordings/conversation";
import { RecordingFiles } from "../../server/src/recordings/files";
import { tokenScale } from "../../server/src/simulator/counters/tokens";
import { tokenizerFor } from "../../server/src/text/tokenizers";
import type { UsageReport } from "../../shared/src/usage";
import { promptOf } from "./support/firstRequest";
import { committedProject, launch, type Running } from "./support/launch";
import { startScriptedModel, type Exchange, type Reply } from "./support/scriptedModel";

interface Run {
  prompt: string;
  /** They may depend on what the first run printed. */
  args?: string[] | ((printed: string) => string[]);
  /** Files of the home folder that change first. */
  home?: Record<string, string>;
  replies: Reply[];
}

interface Script {
  sessions: string;
  runs: Run[];
  /** Each listed item's uses. */
  uses: Record<string, number>;
  /** It records neither its prompt nor its tools. */
  omitsPreamble?: boolean;
}

const file = (name: string): string =>
  `---\nname: ${name}\ndescription: Use this to ${name} the parcel service.\n---\n${"Take each step in turn. ".repeat(30)}\n`;
/** An MCP server with one tool. */
const SERVER = `
  const tools = [{ name: "track", description: "Finds a parcel.", inputSchema: { type: "object", properties: {} }, annotations: { readOnlyHint: true } }];
  require("readline").createInterface(process.stdin).on("line", (line) => {
    const { id, method, params } = JSON.parse(line);
    const result = {
      initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "parcels", version: "1" } },
      "tools/list": { tools },
      "tools/call": { content: [{ type: "text", text: "In the depot." }] },
    }[method];
    if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: result ?? {} }));
  });`;
const SERVERS = ["parcel-db", "spare"];
const PROJECT = {
  "server.cjs": SERVER,
  ".mcp.json": JSON.stringify({
    mcpServers: Object.fromEntries(SERVERS.map((name) => [name, { command: "node", args: ["server.cjs"] }])),
  }),
  ".codex/config.toml": SERVERS.map(
    (name) => `[mcp_servers.${name}]\ncommand = "node"\nargs = ["server.cjs"]\nrequired = true\n`,
  ).join(""),
  ...Object.fromEntries(
    [".claude", ".agents"].flatMap((folder) =>
      ["deploy", "typed", "idle"].map((name) => [`${folder}/skills/${name}/SKILL.md`, file(name)]),
    ),
  ),
  ".claude/agents/helper.md": file("helper"),
  ".opencode/agents/helper.md": file("helper"),
  "CLAUDE.md": "Be brief.\n",
  "AGENTS.md": "Be brief.\n",
};
const SKILL = ".agents/skills/deploy/SKILL.md";
/** More than any of them sends whole. */
const FLOOD = "seq 1 20000";

const use = (tool: string, input: Record<string, unknown> | string): Exclude<Reply, string> => [{ tool, input }];
const exec = (cmd: string): Exclude<Reply, string> =>
  use(
    "exec",
    `// @exec: {"max_output_tokens": 40000}\ntext((await tools.exec_command(${JSON.stringify({ cmd, max_output_tokens: 40_000 })})).output)`,
  );
const opencodeLimit = (context: number): string =>
  JSON.stringify({
    provider: { anthropic: { models: { "claude-sonnet-4-5": { limit: { context, output: 4000 } } } } },
  });
const CLAUDE_ARGS = ["--permission-mode", "default", "--allowedTools", "Bash,Skill,Agent,mcp__parcel-db"];

const SCRIPTS: Record<string, Script> = {
  "claude-code": {
    sessions: ".claude/projects",
    uses: { deploy: 1, typed: 1, idle: 0, helper: 1, "parcel-db": 1, spare: 0 },
    runs: [
      {
        prompt: "Deploy it.",
        args: CLAUDE_ARGS,
        replies: [
          use("Skill", { skill: "deploy" }),
          use("mcp__parcel-db__track", {}),
          [...use("Bash", { command: FLOOD }), ...use("Bash", { command: "echo done" })],
          use("Agent", { subagent_type: "helper", description: "Help", prompt: "Help.", run_in_background: false }),
          "Helped.",
          "Deployed.",
        ],
      },
      { prompt: "/typed", args: ["--continue"], replies: ["Typed."] },
      { prompt: "/compact", args: ["--continue"], replies: ["<summary>It is deployed.</summary>"] },
      { prompt: "Go on.", args: ["--continue"], replies: ["Gone on."] },
      { prompt: "Try another way.", args: ["--continue", "--fork-session"], replies: ["Forked."] },
    ],
  },
  // Codex takes a subcommand where a first run has its prompt.
  codex: {
    sessions: ".codex/sessions",
    uses: { deploy: 1, typed: 1, idle: 0, parcel_db: 1, spare: 0 },
    runs: [
      {
        prompt: "Deploy it.",
        replies: [
          exec(`cat ${SKILL}`),
          use("exec", "text(await tools.mcp__parcel_db__track({}))"),
          [...exec(FLOOD), ...exec("echo done")],
          "Deployed.",
        ],
      },
      { prompt: "resume", args: ["--last", "Use $typed."], replies: ["Typed."] },
      {
        prompt: "resume",
        args: ["--last", "--config", "model_auto_compact_token_limit=20000", "Go on."],
        replies: ["It is deployed.", "Gone on."],
      },
      {
        prompt: "fork",
        args: (printed) => [/session id: (\S+)/.exec(printed)![1]!, "Try another way."],
        replies: ["Forked."],
      },
    ],
  },
  pi: {
    sessions: ".pi/agent/sessions",
    uses: { deploy: 1, typed: 1, idle: 0 },
    runs: [
      { prompt: "Deploy it.", replies: [use("read", { path: SKILL }), use("bash", { command: FLOOD }), "Deployed."] },
      { prompt: "/skill:typed", args: ["--continue"], replies: ["Typed."] },
      {
        prompt: "Go on.",
        args: ["--continue"],
        home: {
          ".pi/agent/settings.json": JSON.stringify({ compaction: { keepRecentTokens: 50, reserveTokens: 995_000 } }),
        },
        replies: ["It is deployed.", "Gone on."],
      },
    ],
  },
  opencode: {
    sessions: ".local/share/opencode",
    omitsPreamble: true,
    uses: { deploy: 1, typed: 1, idle: 0, helper: 1 },
    runs: [
      {
        prompt: "Deploy it.",
        // It would ask the model for a title, and does not record that call.
        args: ["--title", "Parcels"],
        replies: [
          use("skill", { name: "deploy" }),
          use("bash", { command: FLOOD, description: "Count" }),
          use("task", { subagent_type: "helper", description: "Help", prompt: "Help." }),
          "Helped.",
          "Deployed.",
        ],
      },
      { prompt: "Now.", args: ["--continue", "--command", "typed"], replies: ["Typed."] },
      {
        prompt: "Go on.",
        args: ["--continue"],
        home: { ".config/opencode/opencode.jsonc": opencodeLimit(16_000) },
        replies: ["It is deployed.", "Gone on."],
      },
      {
        prompt: "Try another way.",
        args: ["--continue", "--fork"],
        home: { ".config/opencode/opencode.jsonc": "{}" },
        replies: ["Forked."],
      },
    ],
  },
  "gemini-cli": {
    sessions: ".gemini/tmp",
    omitsPreamble: true,
    uses: { deploy: 1, typed: 0, idle: 0 },
    runs: [
      {
        prompt: "Deploy it.",
        args: ["--approval-mode", "yolo"],
        replies: [
          [...use("read_file", { file_path: SKILL }), ...use("run_shell_command", { command: FLOOD })],
          "Deployed.",
        ],
      },
      { prompt: "Go on.", args: ["--resume", "latest"], replies: ["Gone on."] },
    ],
  },
};

const o200k = tokenizerFor("o200k_base");

async function play(
  id: string,
  runs: readonly Run[],
): Promise<{ project: string; home: string; exchanges: Exchange[] }> {
  const project = committedProject(PROJECT);
  const replies: Reply[] = [];
  const model = await startScriptedModel(
    () => replies.shift() ?? "Unscripted.",
    (request) => o200k.count(promptOf(request)),
  );
  let first: Running | undefined;
  try {
    for (const { prompt, args, home = {}, replies: next } of runs) {
      replies.push(...next);
      for (const [name, text] of Object.entries(home)) fs.writeFileSync(path.join(first!.home, name), text);
      const running = launch(
        id,
        { url: model.url, project, prompt },
        typeof args === "function" ? args(await first!.ended) : args,
        first,
      );
      first ??= running;
      const printed = await running.ended;
      assert.deepEqual(replies, [], `${id} did not finish "${prompt}":\n${printed.slice(-2000)}`);
    }
  } finally {
    model.close();
  }
  return { project, home: first!.home, exchanges: model.exchanges };
}

function tokensRead({ preamble, context }: Call): number {
  const scale = tokenScale("o200k_base", 1, 0);
  return (context?.messages() ?? []).reduce(
    (sum, message) => sum + scale.message(message),
    scale.preamble(preamble).total,
  );
}

for (const [id, { sessions, runs, uses, omitsPreamble }] of Object.entries(SCRIPTS)) {
  describe(`a scripted session of ${id}`, () => {
    let played: Awaited<ReturnType<typeof play>>;
    const conversations: Conversation[] = [];
    /** In the order in which they were made, which the scripted output tokens tell. */
    let calls: Call[];

    before(async () => {
      played = await play(id, runs);
      const files = new RecordingFiles([path.join(played.home, sessions)], (each) => each);
      for (const each of await files.list()) conversations.push(...(await files.load(each, {})));
      calls = conversations.flatMap((each) => each.calls).sort((a, b) => a.usage!.output! - b.usage!.output!);
    });

    it("has the calls that the model answered, each once, with the usage that it reported", () => {
      assert.deepEqual(
        calls.map(({ usage }) => ({ input: usage?.input, cacheRead: usage?.cacheRead, output: usage?.output })),
        played.exchanges.map(({ usage }) => usage),
      );
      assert.deepEqual(
        conversations.flatMap(({ warnings }) => warnings).filter((warning) => !warning.startsWith("This fork")),
        [],
      );
    });

    it("has the requests that the model received, to 2% or 150 tokens", () => {
      // pi and opencode do not record the request for a summary.
      for (const [index, call] of [...calls.entries()].filter(([, { context }]) => context)) {
        const { request, usage } = played.exchanges[index]!;
        const received = omitsPreamble
          ? o200k.count(promptOf({ contents: request.contents, messages: request.messages }))
          : usage.input;
        const read = tokensRead(call);
        assert.ok(
          Math.abs(read - received) <= Math.max(0.02 * received, 150),
          `call ${index + 1}: ${read} read, ${received} received`,
        );
      }
    });

    it("is found by usage, with its tokens, its own dollars and its uses", async () => {
      const { project, home, exchanges } = played;
      const workspace = newWorkspace(fs, { roots: [project], home, flags: { runtimes: [id] } });
      const question = await usageQuestion(workspace, { folder: project });
      const report: UsageReport = await measureUsage({
        ...question,
        home: { folder: home, env: {} },
        cache: path.join(home, "digests"),
      });
      const { uncached_input: uncached, cache_read: read, cache_write: written } = report.usage;
      const billed = exchanges.reduce((sum, { usage }) => sum + usage.input, 0);
      assert.deepEqual([report.calls, uncached + read + written, report.skipped], [exchanges.length, billed, []]);
      const listings = report.items.filter(({ path, kind }) =>
        path ? kind.endsWith("-listing") : kind === "mcp-server",
      );
      assert.deepEqual(Object.fromEntries(listings.map((item) => [item.name, item.uses])), uses);
      const totals = conversations.flatMap(({ runningTotal }) => runningTotal?.byModel ?? []);
      const own = Math.max(...totals.map(([, { dollars }]) => dollars!));
      if (id === "claude-code")
        assert.ok(Math.abs(report.dollars! / own - 1) < 0.01, `${report.dollars} against ${own}`);
    });
  });
}
