import assert from "node:assert/strict";
import { chosenIn, idOf } from "../../../client/webview/views/selection";
import { replay } from "../../../server/src/simulator/replay";
import { replayReport } from "../../../shared/src/replaySummary";
import { shownReport, type ShownReport } from "../../../shared/src/shownReport";
import { assistant, load, user } from "../../support/recordings";

/** A report on files with these numbers of calls. */
async function reportOn(files: Record<string, number>): Promise<ShownReport> {
  const reports = Object.entries(files).map(([path, calls]) =>
    replay({ ...load(Array.from({ length: calls }, () => [user("go"), assistant("ok")]).flat()), path }, {}),
  );
  return shownReport(replayReport(await Promise.all(reports)));
}

describe("the reader's selection", () => {
  const chosen = (...args: Parameters<typeof chosenIn>): unknown[] => {
    const { conversation, index, call } = chosenIn(...args);
    return [conversation.path, index, call.call];
  };

  it("stays on its conversation when a file that sorts first is added", async () => {
    const selection = { conversation: idOf((await reportOn({ b: 5, c: 3 })).conversations[1]!), call: 2 };
    assert.deepEqual(chosen(await reportOn({ a: 4, b: 5, c: 3 }), selection), ["c", 2, 2]);
  });

  it("falls back on the largest call of the largest conversation, once its own is gone", async () => {
    assert.deepEqual(chosen(await reportOn({ a: 4, b: 5 }), { conversation: "c#1", call: 2 }), ["b", 1, 5]);
  });
});
