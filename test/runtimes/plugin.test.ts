import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { packageFile } from "../../server/src/packageFiles";
import { tokenizerFor } from "../../server/src/text/tokenizers";
import { numberedLines } from "../support/samples";
import { scratchFolder } from "../support/scratch";
import { promptOf } from "./support/firstRequest";
import { committedProject, launch } from "./support/launch";
import { startScriptedModel, type Reply } from "./support/scriptedModel";

describe("our plugin, from the installed package, in Claude Code", () => {
  const installed = scratchFolder({ "package.json": "{}" });
  const plugin = ["--plugin-dir", `${installed}/node_modules/context-budget/integrations/claude-code`];
  before(() => {
    const npm = (cwd: string, ...args: string[]): string =>
      execFileSync("npm", [...args, "--offline", "--ignore-scripts"], { cwd, encoding: "utf8", stdio: "pipe" });
    npm(packageFile("."), "pack", "--pack-destination", installed);
    npm(
      installed,
      "install",
      fs.readdirSync(installed).find((name) => name.endsWith(".tgz"))!,
    );
  });

  const project = committedProject({ "CLAUDE.md": "Be brief.\n" });
  async function prompts(prompt: string, args: string[], replies: Reply[] = []): Promise<string[]> {
    const model = await startScriptedModel(
      () => replies.shift() ?? "Done.",
      () => 1000,
    );
    await launch("claude-code", { url: model.url, project, prompt }, args).ended.finally(() => model.close());
    return model.exchanges.map(({ request }) => promptOf(request));
  }

  it("adds under 50 tokens to a call", async () => {
    const [without, added] = [await prompts("Hi.", []), await prompts("Hi.", plugin)].map(([first]) =>
      tokenizerFor("claude-4.7").count(first!),
    );
    assert.ok(Math.abs(added! - without!) < 50, `${without} tokens without it, and ${added} with it`);
  });

  it("has a skill for the plan", async () => {
    assert.match((await prompts("/context-budget:plan", plugin))[0]!, /Ask which steps to make/);
  });

  it("tells the agent that its edit broke a budget", async () => {
    const file_path = `${project}/CLAUDE.md`;
    const replies = [
      [{ tool: "Read", input: { file_path } }],
      [{ tool: "Edit", input: { file_path, old_string: "Be brief.\n", new_string: numberedLines(250) } }],
      [{ tool: "Edit", input: { file_path, old_string: "line 250\n", new_string: "" } }],
    ];
    const sent = await prompts("Go.", [...plugin, "--permission-mode", "acceptEdits"], replies);
    assert.deepEqual(
      sent.map((prompt) => prompt.split("that edit went over a budget").length - 1),
      [0, 0, 1, 1],
    );
    assert.match(sent[2]!, /CLAUDE\.md:201: This file loads 250 lines/);
  });
});
