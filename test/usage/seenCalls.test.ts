import assert from "node:assert/strict";
import { SeenCalls } from "../../server/src/usage/seenCalls";

describe("the calls that usage has counted", () => {
  it("are told apart by id and size, however alike and however many", () => {
    const seen = new SeenCalls();
    const calls = Array.from({ length: 200_000 }, (_, index) => [`msg_${index >> 2}`, index % 4] as const);
    const countNew = (): number => calls.filter(([id, input]) => seen.add(id, input)).length;
    assert.deepEqual([countNew(), countNew()], [calls.length, 0]);
  });
});
