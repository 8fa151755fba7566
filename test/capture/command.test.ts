import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { packageFile } from "../../server/src/packageFiles";
import type { AccountSummary } from "../../shared/src/items";
import { projectWithPackages } from "../support/mcpServers";
import { runCli, scratchFolder } from "../support/scratch";
import { accountsOnDisk, assertEnded, captureScript, chatCall, HANGS, NODE, startCli, until } from "./support";

const PROMPT = "You answer questions about orders. Look an order up before you say anything about it.";

const LANGCHAIN_AGENT = `
import { ChatOpenAI } from "@langchain/openai";
import { createAgent, tool } from "langchain";
import { z } from "zod";

const isStreamed = process.argv.includes("streamed");
const send = globalThis.fetch;
globalThis.fetch = (url, init) =>
  String(url).startsWith(process.env.OPENAI_BASE_URL) && !!JSON.parse(init.body).stream === isStreamed ? send(url, init) : process.exit(6);

const lookupOrder = tool(({ id }) => id, {
  name: "lookup_order",
  description: "Find an order by its number.",
  schema: z.object({ id: z.string().describe("The order's number"), lines: z.boolean().optional() }),
});
const refund = tool(() => "done", {
  name: "refund",
  description: "Give money back for an order.",
  schema: z.object({ id: z.string(), cents: z.number(), reason: z.enum(["late", "broken"]) }),
});
const agent = createAgent({
  name: "support",
  model: new ChatOpenAI({ model: "gpt-4.1", useResponsesApi: process.argv.includes("responses") }),
  systemPrompt: "${PROMPT}",
  tools: [lookupOrder, refund],
});
const input = { messages: [{ role: "user", content: "Where is order 4711 of mine?" }] };
let answer = "";
if (!isStreamed) answer = (await agent.invoke(input)).messages.at(-1).text;
else for await (const [chunk] of await agent.stream(input, { streamMode: "messages" })) answer += chunk.text;
if (answer !== "Done.") process.exit(7);
`;

const figures = ({ items }: AccountSummary): string[] =>
  items.map(({ kind, name, tokens }) => `${kind === "tool" ? name : kind} ${tokens}`).sort();

describe("capture -- COMMAND", () => {
  for (const mode of ["chat", "chat streamed", "responses", "responses streamed"]) {
    it(`agrees with the source of a LangChain agent: ${mode}`, async () => {
      const folder = projectWithPackages({ "support.mjs": LANGCHAIN_AGENT });
      const { capture, saved, remarks } = await captureScript(folder, ["support.mjs", ...mode.split(" ")]);
      assert.equal(remarks, "", "the library took the answer");
      assert.deepEqual(
        capture.requests.map(({ model, system }) => [model, system]),
        [["gpt-4.1", PROMPT]],
      );
      assert.doesNotMatch(saved, /4711|stand-in/);
      const accounts = await accountsOnDisk(folder);
      const [real, read] = ["capture", "agent"].map((kind) => figures(accounts.find((each) => each.kind === kind)!));
      assert.equal(real!.length, 3);
      assert.deepEqual(read, real);
    });
  }

  it("takes Anthropic's Messages, streamed, and names the provider's own tools", async () => {
    const body = {
      model: "claude-opus-4-7",
      stream: true,
      system: [
        { type: "text", text: "First." },
        { type: "text", text: "Second." },
      ],
      messages: [{ role: "user", content: "hi" }],
      tools: [
        { name: "find", description: "Finds.", input_schema: { type: "object" } },
        { name: "rare", input_schema: { type: "object" }, defer_loading: true },
        { type: "web_search_20250305", name: "web_search" },
      ],
      mcp_servers: [{ url: "https://desk.example/mcp", authorization_token: "hosted-token" }],
    };
    const folder = scratchFolder({
      "a.mjs": `const answer = await fetch(process.env.ANTHROPIC_BASE_URL + "/v1/messages?beta=true", { method: "POST", body: ${JSON.stringify(JSON.stringify(body))} });
        (await import("node:fs")).writeFileSync("answer.txt", await answer.text());`,
    });
    const { capture, saved } = await captureScript(folder, ["a.mjs"]);
    assert.equal(capture.requests[0]!.system, "First.\nSecond.");
    assert.doesNotMatch(saved, /hosted-token|desk\.example/);
    assert.deepEqual(fs.readFileSync(path.join(folder, "answer.txt"), "utf8").match(/(?<=^event: ).+/gm), [
      ...["message_start", "content_block_start", "content_block_delta"],
      ...["content_block_stop", "message_delta", "message_stop"],
    ]);
    const [{ tokenizer, partial, items, notes }] = (await accountsOnDisk(folder)) as [AccountSummary];
    assert.deepEqual([tokenizer, partial], ["claude-4.7", true]);
    assert.deepEqual(items.map(({ name, load }) => `${name} ${load}`).sort(), [
      "a always",
      "find always",
      "rare deferred",
    ]);
    assert.match(notes.join(), /not counted: web_search_20250305, mcp/);
  });

  it("gives each different prompt an account, the largest first", async () => {
    const calls = ['"Write a title."', `"${PROMPT}"`, `"${PROMPT}"`].map((system) => chatCall(system));
    const { capture, costs } = await captureScript(scratchFolder({ "a.mjs": calls.join("") }), ["a.mjs"]);
    assert.deepEqual(
      capture.requests.map(({ system }) => system),
      [PROMPT, "Write a title."],
    );
    assert.deepEqual(
      costs.map((cost) => cost.split(":")[0]),
      ["a on gpt-5", "a (2) on gpt-5"],
    );
  });

  it("neither shows nor saves a secret or a user's message that the prompt repeats", async () => {
    const question = "What did my doctor prescribe?";
    const system = `["Use", process.env.DESK_TOKEN, "and", process.argv[4], "at", process.env.DESK_URL, "for ${question}"].join(" ")`;
    const folder = scratchFolder({
      ".env": "DESK_TOKEN=from-the-env-file\nDESK_URL=postgres://desk:open-sesame@db.example/desk\n",
      "a.mjs": chatCall(system, question),
    });
    const args = ["--env-file=.env", "a.mjs", "run", "--api-key", "from-an-argument"];
    const { capture, announcement, remarks } = await captureScript(folder, args);
    assert.equal(capture.requests[0]!.system, "Use <DESK_TOKEN> and <argument> at <DESK_URL> for <user message>");
    assert.deepEqual(Object.keys(capture.sources), ["a.mjs"]);
    assert.match(announcement, /a\.mjs \*\*\* --api-key \*\*\*$/m);
    assert.match(remarks, /<DESK_TOKEN>/);
  });

  it("ends a command that hangs, with its children, and keeps what it had sent", async () => {
    const folder = scratchFolder({ "a.mjs": HANGS + chatCall('"Wait."') });
    const { capture, announcement, remarks } = await captureScript(folder, ["a.mjs"], 3);
    assert.match(announcement, /ended after 3 seconds/);
    assert.equal(remarks, "The command was stopped after 3 seconds.");
    assert.equal(capture.requests[0]!.system, "Wait.");
    await assertEnded(folder);
  });

  for (const signal of ["SIGINT", "SIGQUIT"] as const) {
    it(`says what it starts, and on ${signal} ends all of it`, async function () {
      if (process.platform === "win32") this.skip();
      const folder = scratchFolder({ "a.mjs": HANGS });
      const cli = startCli(folder, "capture", "--", NODE, "a.mjs");
      await until(() => fs.existsSync(path.join(folder, "pids.json")), "it never started");
      cli.interrupt(signal);
      const [status, stderr] = await cli.ended;
      assert.equal(status, 2);
      assert.match(stderr, /^Runs: .* a\.mjs\n[^]*after 60 seconds[^]*OPENAI_BASE_URL[^]*The command was cancelled/);
      await assertEnded(folder);
    });
  }

  it("ends a child that has left the process group", async function () {
    if (process.platform !== "linux") this.skip();
    const daemon = HANGS.replace('"ignore" }', '"ignore", detached: true }');
    const folder = scratchFolder({ "a.mjs": `${daemon}${chatCall('"Go."')}process.exit();` });
    await captureScript(folder, ["a.mjs"]);
    await assertEnded(folder);
  });

  it("shows only the start of a flood, and saves the capture though nobody reads", async () => {
    const folder = scratchFolder({ "a.mjs": `console.log("noise ".repeat(5e6));${chatCall('"Go."')}` });
    const { stderr } = runCli(folder, "capture", "--name", "read", "--", NODE, "a.mjs");
    assert.ok(stderr.length < 2e6 && stderr.includes("The rest of its output is left out"), String(stderr.length));
    const child = spawn(NODE, [packageFile("dist/cli.js"), "capture", "--", NODE, "a.mjs"], { cwd: folder });
    for (const stream of [child.stdout, child.stderr]) stream.destroy();
    assert.deepEqual(await once(child, "exit"), [0, null]);
    assert.ok(fs.existsSync(path.join(folder, ".context-budget/a.json")));
  });

  it("leaves the earlier capture where nothing is heard, and says what the command asked for", async () => {
    const folder = scratchFolder({ "a.mjs": chatCall('"Before."') });
    const { saved } = await captureScript(folder, ["a.mjs"]);
    const embeds = 'await fetch(process.env.OPENAI_BASE_URL + "/embeddings", { method: "POST" }); process.exit(3);';
    fs.writeFileSync(path.join(folder, "a.mjs"), embeds);
    await assert.rejects(captureScript(folder, ["a.mjs"]), /no request reached[^]*status 3[^]*POST \/v1\/embeddings/);
    assert.equal(fs.readFileSync(path.join(folder, ".context-budget/a.json"), "utf8"), saved);
    const [account] = await accountsOnDisk(folder);
    assert.deepEqual(account!.notes, ["This capture is out of date: a.mjs has changed since. Capture it again."]);
  });

  it("replaces no file but a capture, and starts nothing then", async () => {
    const folder = scratchFolder({ ".context-budget/a.json": '{ "mine": true }', "a.mjs": HANGS });
    await assert.rejects(captureScript(folder, ["a.mjs"]), /a\.json is not replaced, since it has no version/);
    assert.equal(fs.existsSync(path.join(folder, "pids.json")), false);
  });

  it("names the cause of a wrong command line", () => {
    const folder = scratchFolder();
    for (const [args, cause] of [
      [[], /Give either a command/],
      [["--mcp", "desk", "--", "ls"], /Give either a command/],
      [["--", "no-such-program-here"], /Cannot start no-such-program-here: no such program/],
      [["python", "-m", "agent"], /Put -- before a command/],
      [["--timeout", "0", "--", "ls"], /whole number of seconds/],
    ] as const) {
      const { status, stderr } = runCli(folder, "capture", ...args);
      assert.equal(status, 2);
      assert.match(stderr, cause);
    }
  });

  it("supplies a replay with its prompt, as --agent", async () => {
    const messages = [
      { role: "user", content: "hi" },
      { role: "assistant", content: "Hello." },
    ];
    const folder = scratchFolder({ "a.mjs": chatCall(`"${PROMPT}"`), "run.json": JSON.stringify({ messages }) });
    await captureScript(folder, ["a.mjs"]);
    const { stdout, stderr } = runCli(
      folder,
      "simulate",
      "run.json",
      "--agent",
      ".context-budget/a.json",
      "--request",
      "1",
    );
    assert.ok(stdout.includes(PROMPT), stdout + stderr);
  });
});
