import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { InputError } from "../../server/src/errors";
import { loadConversations } from "../../server/src/recordings/load";
import { looksLikeRecording } from "../../server/src/recordings/find";
import { replay } from "../../server/src/simulator/replay";
import type { Conversation } from "../../server/src/recordings/conversation";
import { withValues, type JsonObject, type JsonPath } from "../../server/src/recordings/json/values";
import { conversationsIn } from "../../server/src/recordings/load";
import { requestsOf } from "../support/recordings";
import { jsonl } from "../support/samples";
import { scratchFolder } from "../support/scratch";
import { SAMPLES } from "./samples";

const saved = (content: string | Uint8Array): string => path.join(scratchFolder({ "t.json": content }), "t.json");
const read = async (content: string | Uint8Array): Promise<Conversation> =>
  (await loadConversations(saved(content), { name: "t.json" }))[0]!;

describe("recording files", () => {
  for (const [format, records] of Object.entries(SAMPLES)) {
    it(`${format} reads the same however it is saved`, async () => {
      const clean = jsonl(records);
      const forms = [
        `\uFEFF${clean.replaceAll("\n", "\r\n")}`,
        `\n\n${clean.replaceAll("\n", "\n \n")}`,
        clean.replaceAll("\n", ""),
        `\uFEFF${records.map((record) => JSON.stringify(record, null, "\t")).join("\r\n")}`,
        JSON.stringify(records, null, 2),
        JSON.stringify(clean),
      ];
      const expected = await read(clean);
      for (const form of forms) {
        const conversation = await read(form);
        assert.deepEqual(
          [requestsOf(conversation), conversation.format, conversation.warnings],
          [requestsOf(expected), format, []],
        );
      }
      assert.ok(await looksLikeRecording(saved(clean)));
    });
  }

  it("warns of a torn line, wherever it is", async () => {
    const lines = jsonl(SAMPLES.pi).trimEnd().split("\n");
    for (const at of [0, 2, lines.length]) {
      const { calls, warnings } = await read(lines.toSpliced(at, 0, '{"type":"mess').join("\n"));
      assert.deepEqual([calls.length, warnings], [2, [`Skipped 1 torn or unreadable line, from line ${at + 1}.`]]);
    }
  });

  it("reads JSONL whose first lines look like the start of one JSON value", async () => {
    for (const start of ['{"type":"message",', '{"content":[', '{"type":"mess\n{"type":"mess', "[INFO] a\n[INFO] b"]) {
      const { calls, warnings } = await read(`${start}\n${jsonl(SAMPLES.pi)}`);
      assert.equal(calls.length, 2);
      assert.match(warnings.join(), /torn or unreadable lines?, from line 1/);
    }
    assert.equal((await read(`""\n${jsonl(SAMPLES.pi)}`)).calls.length, 2);
  });

  it("counts an unknown record that stands before the first known one", async () => {
    const { warnings } = await read(jsonl([{ type: "novel" }, ...SAMPLES["claude-code"]]));
    assert.deepEqual(warnings, ["Skipped 1 record of unknown type: novel (1)."]);
  });

  it("reads Python's NaN and Infinity as null, but not inside a string", async () => {
    const text =
      '[{"role": "tool", "content": {"NaN": [NaN, -Infinity, Infinity]}}, {"role": "assistant", "content": "A"}]';
    assert.deepEqual(requestsOf(await read(text)), ['{"NaN":[null,null,null]}']);
  });

  it("refuses a bad file by its name and the cause", async () => {
    const cases: [string | Uint8Array, RegExp][] = [
      [" \n", /is empty/],
      ['{"hello": 1}', /not a recording in a known format/],
      ['[{"role": "user", "content": "go"}]', /no model response/],
      ['{\n "messages": [\n {"role": "user" "content": 1}\n ]\n}', /not JSON.*line 3/],
      ['[\n{"role": "user"}\n{"role": "assistant"}\n]', /not JSON.*line 3/],
      ["plain words", /not JSON/],
      [Buffer.from(jsonl(SAMPLES.pi), "utf16le"), /not UTF-8/],
      ["[".repeat(100_000), /line 1: .*limit of 200 levels/],
      [`[${"0,".repeat(10_000_001)}0]`, /limit of 10,000,000 JSON values/],
    ];
    for (const [content, cause] of cases) {
      await assert.rejects(
        read(content),
        (error: Error) =>
          error instanceof InputError && error.message.startsWith("t.json: ") && cause.test(error.message),
      );
    }
    await assert.rejects(loadConversations(scratchFolder()), /is a folder/);
    assert.equal(await looksLikeRecording(saved('{"name": "a package"}')), false);
  });

  it("refuses a file past the size limit without reading it", async () => {
    const file = saved("");
    fs.truncateSync(file, 5 * 2 ** 30);
    await assert.rejects(loadConversations(file), /limit of 4 GiB/);
  });

  it("stops when it is cancelled", async () => {
    const signal = AbortSignal.abort(new Error("enough"));
    await assert.rejects(loadConversations(saved(jsonl(SAMPLES.pi)), { signal }), /^Error: enough/);
  });

  it("refuses or replays any damaged recording, and never fails otherwise", async () => {
    const pathsIn = (value: unknown, at: JsonPath = []): JsonPath[] =>
      typeof value === "object" && value
        ? Object.entries(value).flatMap(([key, child]) => [[...at, key], ...pathsIn(child, [...at, key])])
        : [];
    const junk = fc.oneof(
      fc.jsonValue({ maxDepth: 2 }),
      fc.constantFrom("user", "assistant", "tool", "1", "t", "__proto__", "toString", [], [null], { toString: 1 }),
    );
    const damage = fc.array(fc.tuple(fc.nat(), junk), { minLength: 1, maxLength: 4 });
    let replays = 0;
    const property = fc.asyncProperty(
      fc.constantFrom(...Object.values(SAMPLES)),
      damage,
      fc.constantFrom("auto", "estimate"),
      async (sample, changes, counter) => {
        let records = sample as unknown as JsonObject;
        for (const [pick, value] of changes) {
          const paths = pathsIn(records);
          records = withValues(records, [[paths[pick % paths.length]!, value]]);
        }
        let conversations: Conversation[];
        try {
          conversations = conversationsIn(JSON.parse(JSON.stringify(records)) as unknown[], "f");
        } catch (error) {
          return assert.ok(error instanceof InputError, error as Error);
        }
        const policy = {
          counter,
          tier: "small",
          keep_recent_turns: 1,
          max_tool_result_chars: 9,
          tool_limits: { "*": { max_rows: 1, max_chars: 30 } },
          guard: {},
        } as const;
        const { calls, totals, composition } = await replay(conversations[0]!, policy);
        assert.ok(calls.every((call) => call.input_before.tokens > 0 && call.input_after.tokens > 0));
        assert.ok(
          [...Object.values<number | null>({ ...totals }), ...composition.map(({ after }) => after)].every((figure) =>
            Number.isFinite(figure ?? 0),
          ),
        );
        replays++;
      },
    );
    await fc.assert(property, { seed: 11, numRuns: 1500 });
    assert.ok(replays > 1000);
  });
});
