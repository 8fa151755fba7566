import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { mock } from "node:test";
import { setTimeout } from "node:timers/promises";
import fc from "fast-check";
import { measureUsage } from "../../server/src/api/usage";
import type { Digest } from "../../server/src/recordings/digest/digest";
import { tokenizerFor } from "../../server/src/text/tokenizers";
import { DigestCache } from "../../server/src/usage/digestCache";
import { readSessions } from "../../server/src/usage/sessions";
import { claudeSession, type Step } from "../support/claudeSession";
import { jsonl } from "../support/samples";
import { scratchFolder } from "../support/scratch";
import { questionOn } from "../support/usageOf";

/** A file that has only just changed is not kept. */
const settled = (): Promise<void> => setTimeout(25);
const entriesIn = (cache: string): string[] => fs.readdirSync(cache).map((name) => path.join(cache, name));

describe("a recording's digest", () => {
  const listing = { type: "attachment", attachment: { type: "skill_listing", content: "- pack: A secret way." } };
  const steps: Step[] = [
    { write: 9000, hour: true, before: [listing], use: ["Skill", { skill: "pack", args: "secret" }] },
    { read: 9000, write: 2100, result: "secret ".repeat(1000) },
    { write: 9500, before: [{ type: "system", subtype: "compact_boundary" }], use: ["mcp__db__query", {}] },
  ];

  it("has what was loaded, used, returned and compacted, and no message's text", async () => {
    const question = questionOn(scratchFolder({ "s.jsonl": claudeSession(steps, { fields: { version: "2.1.9" } }) }));
    const digests: Digest[] = [];
    await readSessions(question, ({ digest }) => digests.push(digest));
    const [{ format, version, listed, calls }] = digests as [Digest];
    assert.deepEqual([format, version, listed.map(({ name }) => name)], ["claude-code", "2.1.9", ["pack"]]);
    assert.deepEqual(
      calls.map(({ restart }) => restart),
      ["start", undefined, "compaction"],
    );
    assert.deepEqual(
      calls.flatMap(({ invoked = [] }) => invoked.map(({ name }) => name)),
      ["Skill", "pack", "mcp__db__query", "db"],
    );
    const [{ tool, characters, tokens }] = calls[1]!.prompt!.results as [
      { tool: string; characters: number; tokens: number },
    ];
    assert.deepEqual([tool, characters, Math.round(tokens / 100)], ["Skill", 7000, 21]);
    assert.doesNotMatch(fs.readFileSync(entriesIn(question.cache)[0]!, "utf8"), /secret/);
  });
});

describe("the cache of digests", () => {
  it("never changes a figure", async () => {
    const session = (id: number, calls: number, write: number): string =>
      claudeSession(
        Array.from({ length: calls }, (_, minute) => ({ minute: 4 * minute, write, use: ["Read", {}] })),
        { id: `s${id}` },
      );
    const change = fc.record({
      kind: fc.constantFrom("write", "rewrite", "companion", "remove", "tear", "block", "nothing"),
      id: fc.nat(1),
      calls: fc.integer({ min: 1, max: 3 }),
      write: fc.integer({ min: 3000, max: 9999 }),
      waits: fc.boolean(),
    });
    const property = fc.asyncProperty(fc.array(change, { minLength: 3, maxLength: 6 }), async (changes) => {
      const folder = scratchFolder(Object.fromEntries([0, 1, 2].map((id) => [`${id}.jsonl`, session(id, 2, 1000)])));
      for (const id of [0, 1]) fs.utimesSync(`${folder}/${id}.jsonl`, 1000, 1000);
      const question = questionOn(folder);
      await settled();
      await measureUsage(question);
      for (const { kind, id, calls, write, waits } of changes) {
        const file = `${folder}/${id}.jsonl`;
        if (kind === "write" || kind === "rewrite")
          fs.writeFileSync(file, session(id, kind === "write" ? calls : 2, write));
        // The same size and the same date.
        if (kind === "rewrite") fs.utimesSync(file, 1000, 1000);
        if (kind === "remove") fs.rmSync(file, { force: true });
        if (kind === "tear") for (const entry of entriesIn(question.cache)) fs.truncateSync(entry, write % 500);
        if (kind === "companion") {
          const record = { uuid: `c${id}`, attachment: { source: "title", came: { usage: { input_tokens: write } } } };
          fs.mkdirSync(`${folder}/${id}/subagents/model-calls`, { recursive: true });
          fs.writeFileSync(`${folder}/${id}/subagents/model-calls/calls.jsonl.record`, jsonl([record]));
        }
        if (waits) await settled();
        const asked = kind === "block" ? { ...question, cache: `${folder}/2.jsonl/cache` } : question;
        const [fresh, ...together] = await Promise.all(
          [questionOn(folder), asked, asked].map((each) => measureUsage(each)),
        );
        assert.deepEqual(together, [fresh, fresh]);
      }
    });
    await fc.assert(property, { seed: 3, numRuns: 20 });
  });

  it("counts a project's text again only when that or the tokenizer has changed", async () => {
    const cache = scratchFolder();
    const count = mock.method(tokenizerFor("o200k_base"), "count");
    const run = (text: string, model: string): Promise<number> =>
      new DigestCache(cache).withCounts("/project", (counts) => Promise.resolve(counts.of(text, model)));
    const counted = [await run("One two", "gpt-5"), await run("One two", "gpt-5"), await run("One two three", "gpt-5")];
    assert.deepEqual([counted, count.mock.callCount()], [[2, 2, 3], 2]);
    count.mock.restore();
    assert.equal(await run("One two three", "claude-opus-5"), tokenizerFor("claude-4.7").count("One two three"));
    assert.doesNotMatch(fs.readFileSync(entriesIn(cache)[0]!, "utf8"), /One two/);
  });

  it("reads a file once, and drops the oldest entries past its size", async () => {
    const [folder, cache] = [scratchFolder({ a: "", b: "" }), scratchFolder()];
    const reads: string[] = [];
    for (const name of ["a", "a", "b", "b", "a"]) {
      await settled();
      const digests = new DigestCache(cache, 1500);
      await digests.digestsOf(`${folder}/${name}`, () => {
        reads.push(name);
        return Promise.resolve([{ format: "x".repeat(1000) } as Digest]);
      });
      digests.trim();
    }
    assert.deepEqual([reads, entriesIn(cache).length], [["a", "b", "a"], 1]);
  });
});
