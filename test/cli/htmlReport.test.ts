import assert from "node:assert/strict";
import { PRIVATE_TEXT, piSession } from "../support/piSession";
import { runCli, scratchFolder } from "../support/scratch";

describe("simulate --format html", () => {
  it("holds no text of the recording: no message, no lost value, no torn line", () => {
    const folder = scratchFolder({
      "logs/run.jsonl": `${piSession(3)}confidential note\n{"type":"message","text":"confidential`,
      "logs/broken.json": '{"messages": [confidential]}',
      "policy.yaml": "keep_recent_turns: 1\ncounter: estimate",
    });
    const report = (format: string): string =>
      runCli(folder, "simulate", "logs", "--policy", "policy.yaml", "--format", format).stdout;
    assert.match(report("json"), PRIVATE_TEXT);
    const html = report("html");
    assert.match(html, /"calls_with_loss":2/);
    assert.equal(PRIVATE_TEXT.exec(html)?.[0], undefined);
  });
});
