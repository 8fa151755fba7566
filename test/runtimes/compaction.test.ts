import assert from "node:assert/strict";
import fs from "node:fs";
import { newWorkspace } from "../../server/src/api/project";
import { findingsOn } from "../../server/src/rules/findings";
import { skillFile } from "../support/samples";
import { promptOf } from "./support/firstRequest";
import { committedProject, launch } from "./support/launch";
import { startScriptedModel, type Reply } from "./support/scriptedModel";

const LINE_CHARS = 100;
const BODY = Array.from({ length: 300 }, (_, index) => `${`STEP_${index} `.padEnd(LINE_CHARS - 1, "x")}\n`).join("");

describe("a compaction in Claude Code", () => {
  for (const path of [".claude/skills/long/SKILL.md", ".claude/commands/long.md"]) {
    it(`cuts ${path} where we say, to 300 characters`, async () => {
      const project = committedProject({ [path]: skillFile(BODY, "", "Long. ".repeat(150)) });
      const echo: Reply = [{ tool: "Bash", input: { command: "echo done" } }];
      const replies: Reply[] = [[{ tool: "Skill", input: { skill: "long" } }], echo, echo];
      // The last tool call reports a full window, which starts the compaction.
      const model = await startScriptedModel(
        () => replies.shift() ?? "<summary>It is done.</summary>",
        () => (replies.length === 1 ? 985_000 : 1000),
      );
      const args = ["--permission-mode", "default", "--allowedTools", "Bash,Skill"];
      await launch("claude-code", { url: model.url, project, prompt: "Go." }, args).ended.finally(() => model.close());
      const sent = model.exchanges.map(
        ({ request }) => (promptOf(request).match(/STEP_\d+/g)?.length ?? 0) * LINE_CHARS,
      );

      const workspace = newWorkspace(fs, { roots: [project] });
      const findings = await workspace.settle(() => findingsOn(workspace, `${project}/${path}`));
      const { source, span } = findings.find(({ rule }) => rule === "truncated-content")!;
      const kept = span.start - source.text.indexOf(BODY);
      assert.equal(sent[1], BODY.length);
      assert.ok(Math.abs(sent.at(-1)! - kept) <= 300, `${kept} characters predicted, and ${sent.at(-1)} sent`);
    });
  }
});
