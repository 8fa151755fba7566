import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { Redactor } from "../../server/src/capture/redact";
import { shownWords } from "../../server/src/capture/shown";
import { projectWithPackages } from "../support/mcpServers";
import { runCli, scratchFolder } from "../support/scratch";
import { accountsOnDisk, captureScript, chatCall, NODE } from "./support";

const saying = (prompt: string): string => chatCall(JSON.stringify(prompt));
const MARKS_START = 'import fs from "node:fs"; fs.writeFileSync("started", "");';
const captures = (folder: string): string[] => fs.readdirSync(path.join(folder, ".context-budget")).sort();

describe("what a capture hides", () => {
  it("any value of an env file beside or above the command, whatever its name", async () => {
    const root = scratchFolder({
      ".env": "DESK=open-sesame\n",
      "app/.env.local": 'SETTINGS={"user":"quiet-heron"}\nMODE=research\n',
      "app/.env.example": "DESK=placeholder\n",
      "app/a.mjs": saying("open-sesame, quiet-heron, researcher, placeholder"),
    });
    const { capture } = await captureScript(path.join(root, "app"), ["a.mjs"]);
    assert.equal(capture.requests[0]!.system, "<DESK>, <SETTINGS>, researcher, placeholder");
  });

  it("any value of an env file in a folder that the program names", async () => {
    const folder = scratchFolder({
      "config/.env": "DESK=open-sesame\n",
      "keys/prod.env": "TILL=quiet-heron\n",
      "a.mjs": `const files = [["config", ".env"], "./keys/prod.env"];${saying("open-sesame, quiet-heron")}`,
    });
    assert.equal((await captureScript(folder, ["a.mjs"])).capture.requests[0]!.system, "<DESK>, <TILL>");
  });

  it("the values inside a line for a shell", () => {
    const [redactor, words] = [new Redactor([]), ["sh", "-c", "PIN=heron-4417 desk --key=open-sesame --id stork-2290"]];
    redactor.addWords(
      words,
      shownWords(words, () => false),
    );
    assert.equal(redactor.stream()("heron-4417 open-sesame stork-2290."), "<argument> <argument> <argument>.");
  });

  it("a key from nowhere, by its shape, and a long message of the user's", () => {
    const keys = [`ghp_${"ab".repeat(18)}`, `sk_live_${"Zq7x".repeat(6)}`, `sk-${"0f3c".repeat(8)}`];
    const message = "A pasted page. ".repeat(9000).trim();
    const system = `secretlint-disable ${keys.join(" ")} getS3BucketV2Configuration ${message}`;
    const folder = scratchFolder({ "a.mjs": chatCall(JSON.stringify(system), message) });
    assert.equal(runCli(folder, "capture", "--", NODE, "a.mjs").status, 0);
    const saved = fs.readFileSync(path.join(folder, ".context-budget/a.json"), "utf8");
    assert.match(saved, /"secretlint-disable <key> <key> <key> getS3BucketV2Configuration <user message>"/);
  });

  it("every value of a server's entry, even where the server prints it", () => {
    const args = [
      "s.mjs",
      "--header",
      "Authorization:Bearer hush-one",
      '{"apiKey":"hush-two"}',
      "-p",
      "hush-three",
      "-phush-four",
    ];
    const folder = scratchFolder({
      ".mcp.json": JSON.stringify({ mcpServers: { desk: { command: NODE, args, env: { MYSQL_PWD: "hush" } } } }),
      "s.mjs": 'console.error("Got", ...process.argv.slice(2), process.env.MYSQL_PWD, "hush-one", "hush-two");',
    });
    const { stderr } = runCli(folder, "capture", "--mcp", "desk");
    assert.match(stderr, /s\.mjs --header \*\*\* \*\*\* -p \*\*\* -p\*\*\*\n[^]*Got --header <argument>/);
    assert.doesNotMatch(stderr, /hush/);
  });

  it("a value that is printed in two pieces", () => {
    const cleaned = new Redactor([{ DESK: "open-sesame" }]).stream();
    assert.equal(["say open-", "sesame, open", undefined].map((piece) => cleaned(piece)).join(""), "say <DESK>, open");
  });

  for (const [line, shown] of [
    ["npx -y @desk/server@2 swordfish", "npx -y @desk/server@2 ***"],
    ["PIN=1234 python3 -m desk --port=80 --key=${KEY}", "PIN=*** python3 -m desk --port=*** --key=${KEY}"],
    ["desk -y swordfish", "desk -y ***"],
  ] as const) {
    it(`all but what is run: ${shown}`, () => assert.equal(shownWords(line.split(" "), () => false).join(" "), shown));
  }
});

describe("a capture starts nothing", () => {
  for (const file of [".env", "bot/.env.local"]) {
    it(`where ${file} could send the calls to a real model`, async () => {
      const folder = scratchFolder({ [file]: "export OPENAI_BASE_URL=http://127.0.0.1:9\n", "bot/a.mjs": MARKS_START });
      await assert.rejects(captureScript(folder, ["bot/a.mjs"]), new RegExp(`${file} sets OPENAI_BASE_URL`));
      assert.equal(fs.existsSync(path.join(folder, "started")), false);
    });
  }

  it("where its folder is a link out of the project", async () => {
    const [folder, outside] = [scratchFolder({ "a.mjs": MARKS_START + saying("Go.") }), scratchFolder()];
    fs.symlinkSync(outside, path.join(folder, ".context-budget"), "junction");
    await assert.rejects(captureScript(folder, ["a.mjs"]), /Nothing was started/);
    assert.deepEqual([fs.readdirSync(outside), fs.existsSync(path.join(folder, "started"))], [[], false]);
  });
});

describe("a command's capture", () => {
  it("replaces its own, and never another's", async () => {
    const folder = scratchFolder({ "a/main.mjs": saying("Sort mail."), "b/main.mjs": saying("Count stock.") });
    for (const script of ["a", "b", "b", "a"]) await captureScript(folder, [`${script}/main.mjs`]);
    assert.deepEqual(captures(folder), ["b-main.json", "main.json"]);
    const { stderr } = runCli(folder, "capture", "--name", "main", "--", NODE, "b/main.mjs");
    assert.match(stderr, /main\.json holds the capture of a\/main\.mjs/);
    for (const prompt of ["One.", "Two."]) await captureScript(folder, ["--input-type=module", "-e", saying(prompt)]);
    assert.equal(captures(folder).length, 4);
  });

  it("replaces one of the first release, which has no origin", async () => {
    const earlier = {
      version: 1,
      kind: "command",
      sources: { "a.mjs": "0" },
      requests: [{ system: "Old.", tools: [] }],
    };
    const folder = scratchFolder({ "a.mjs": saying("New."), ".context-budget/a.json": JSON.stringify(earlier) });
    await captureScript(folder, ["a.mjs"]);
    assert.deepEqual(captures(folder), ["a.json"]);
  });

  it("depends on what the script imports or names, in turn, but for what git ignores", async () => {
    const folder = scratchFolder({
      "a.mjs": `import "./lib/b.mjs"; const others = ["bot.py", "notes.md"];${saying("Go.")}`,
      "lib/b.mjs": 'export const later = () => [import("./c.mjs"), "prompt.md"];',
      "bot.py": "def main():\n    from desk import (\n  tools,  # ours\n  os)\n",
      ...{ "lib/c.mjs": "", "lib/prompt.md": "", "unused.mjs": "", "notes.md": "", ".gitignore": "notes.md\n" },
      ...{ "desk/__init__.py": "", "desk/tools.py": "from .text import WORDS", "desk/text.py": "" },
    });
    const { capture } = await captureScript(folder, ["a.mjs", "-m", "bot"]);
    assert.deepEqual(Object.keys(capture.sources).sort(), [
      ...["a.mjs", "bot.py", "desk/__init__.py", "desk/text.py", "desk/tools.py"],
      ...["lib/b.mjs", "lib/c.mjs", "lib/prompt.md"],
    ]);
    fs.writeFileSync(path.join(folder, "lib/c.mjs"), "// More.");
    const account = (await accountsOnDisk(folder)).find(({ kind }) => kind === "capture")!;
    assert.match(account.notes.join(), /out of date: lib\/c\.mjs has changed/);
  });
});

describe("the stand-in", () => {
  it("switches tracing off, counts tokens, and picks no tool that may act", async () => {
    const tools = ["refund", "erase"].map((name) => ({ name, input_schema: {} }));
    const script = `const post = (route, body) => fetch(process.env.ANTHROPIC_BASE_URL + route, { method: "POST", body: JSON.stringify(body) }).then((answer) => answer.json());
      const { input_tokens } = await post("/v1/messages/count_tokens", {});
      const { stop_reason } = await post("/v1/messages", { tools: ${JSON.stringify(tools)}, tool_choice: { type: "any" } });
      if (process.env.OPENAI_AGENTS_DISABLE_TRACING !== "1" || !input_tokens || stop_reason !== "end_turn") process.exit(3);`;
    assert.equal((await captureScript(scratchFolder({ "a.mjs": script }), ["a.mjs"])).remarks, "");
  });

  it("takes the calls that would go to Azure, and refuses those for Gemini and Bedrock", async () => {
    const script = `import { AzureOpenAI } from "openai";
      const { AZURE_OPENAI_ENDPOINT: azure, GOOGLE_GEMINI_BASE_URL: gemini, AWS_ENDPOINT_URL_BEDROCK_RUNTIME: bedrock } = process.env;
      if ([azure, gemini, bedrock].some((url) => url !== process.env.ANTHROPIC_BASE_URL)) process.exit(6);
      await new AzureOpenAI({ apiVersion: "1" }).chat.completions.create({ model: "desk", messages: [{ role: "system", content: "Go." }] });
      await fetch(gemini + "/v1beta/models/m:generateContent", { method: "POST" });`;
    const { capture, remarks } = await captureScript(projectWithPackages({ "a.mjs": script }), ["a.mjs"]);
    assert.equal(capture.requests[0]!.system, "Go.");
    assert.match(remarks, /^The stand-in does not answer POST .*generateContent/);
  });

  it("gives each library an answer that fits its schema, so the next prompt is heard", async () => {
    const script = `import { ChatAnthropic } from "@langchain/anthropic";
      import { ChatOpenAI } from "@langchain/openai";
      import { z } from "zod";
      const send = globalThis.fetch;
      globalThis.fetch = (url, init) => (String(url).startsWith(process.env.ANTHROPIC_BASE_URL) ? send(url, init) : process.exit(6));
      const schema = z.object({ route: z.enum(["mail", "stock"]), scores: z.array(z.object({ of: z.number() })) });
      const [chat, responses] = [false, true].map((useResponsesApi) => new ChatOpenAI({ model: "gpt-5", useResponsesApi }));
      for (const model of [chat, responses, new ChatAnthropic({ model: "claude-sonnet-4-5" })]) {
        for (const method of ["jsonSchema", "functionCalling"]) {
          const router = model.withStructuredOutput(schema, { method });
          schema.parse(await router.invoke("Route it."));
          // The library's parsers cannot read a stream of the Responses API.
          if (model === responses) continue;
          let streamed;
          for await (streamed of await router.stream("Route it."));
          schema.parse(streamed);
        }
      }
      let whole;
      const forced = responses.bindTools([{ name: "route", schema }], { tool_choice: "route" });
      for await (const chunk of await forced.stream("Route it.")) whole = whole?.concat(chunk) ?? chunk;
      schema.parse(whole.tool_calls[0].args);
      ${saying("The main prompt.")}`;
    const { capture, remarks } = await captureScript(projectWithPackages({ "a.mjs": script }), ["a.mjs"]);
    assert.equal(remarks, "");
    assert.ok(capture.requests.some(({ system }) => system === "The main prompt."));
  });
});
