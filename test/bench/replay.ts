import { createRequire } from "node:module";
import path from "node:path";
import v8 from "node:v8";
import vm from "node:vm";
import { buildSync } from "esbuild";
import { packageFile } from "../../server/src/packageFiles";
import type { loadConversations } from "../../server/src/recordings/load";
import type { replay } from "../../server/src/simulator/replay";
import type { TARGETS } from "../../server/src/simulator/targets";
import type { tune } from "../../server/src/simulator/tuner/tune";
import type { Conversation } from "../../server/src/recordings/conversation";
import type { Policy } from "../../server/src/simulator/policy";
import type { tokenizerFor, TokenizerName } from "../../server/src/text/tokenizers";
import { WORDS_REMEMBERED } from "../../server/src/text/tokenizers/recentWords";
import { formatNumber } from "../../shared/src/format";
import type { ConversationReport } from "../../shared/src/replay";
import { jsonl } from "../support/samples";
import { scratchFolder } from "../support/scratch";
import { compared, type Benchmark } from "./measure";

const USUAL_CALLS = 500;
const ROUNDS = 7;
const TUNE_ROUNDS = 3;

/** Every reduction that needs no strategy, with budgets and the guard. */
const POLICY: Policy = {
  tier: "large",
  keep_recent_turns: 20,
  max_tool_result_chars: 2000,
  max_input_tokens: 100_000,
  guard: {},
};
const OTHER_POLICY: Policy = { ...POLICY, keep_recent_turns: 10, max_tool_result_chars: 3000 };

/** The three stages that remember or search, all at work. */
const CLEARING: Policy = {
  summarize: { trigger_tokens: 150_000 },
  clear_tool_results: { trigger_tokens: 60_000, keep: 20, inputs: true },
  trim: { max_tokens: 50_000 },
};

/** `recording` is a real file to measure the ratios to tokenising and to one replay on, in place of a generated one. */
export async function replayBenchmarks(recording?: string): Promise<Benchmark[]> {
  const folder = scratchFolder({
    "usual.jsonl": generateRecording(USUAL_CALLS),
    "long.jsonl": generateRecording(10 * USUAL_CALLS),
  });
  const product = bundled(folder);
  const [usualFile, longFile] = [path.join(folder, "usual.jsonl"), path.join(folder, "long.jsonl")];
  const [usual, long, ...real] = await fastestTimes(product, [usualFile, longFile, ...(recording ? [recording] : [])]);
  const { reading, replaying, tokenising, replayingAgain } = real[0] ?? long!;
  const [usualBytes, longBytes] = [await heldBy(product, usualFile), await heldBy(product, longFile)];
  const total = ({ reading, replaying }: Times): number => reading + replaying;
  const tenfold = `${formatNumber(10 * USUAL_CALLS)} calls against ${USUAL_CALLS}`;
  return [
    compared("A replay against tokenising its messages once", [replaying, tokenising], "ms", 2),
    compared("The same, with reading the file", [reading + replaying, tokenising], "ms"),
    compared("Another policy against the first replay", [replayingAgain, replaying], "ms"),
    compared(`Reading and replaying ${tenfold}`, [total(long!), total(usual!)], "ms", 12),
    compared(`Summarising, clearing and trimming ${tenfold}`, [long!.clearing, usual!.clearing], "ms", 15),
    ...(await tuneBenchmarks(product, recording ?? usualFile)),
    compared(`Heap that a replay holds, ${tenfold}`, [longBytes / 1e6, usualBytes / 1e6], "MB", 12),
  ];
}

const WORDS = `the a to of and in is for with not return const function error value request file path line test result
  config import export string number failed passed update check router interface packet timeout buffer index handler
  cache options default async await class module version === => { } ( ) ; // 200 404 1024`.split(/\s+/);

/** A coding agent's pi session with usage and no compaction, as JSONL. One seed always gives the same text. */
export function generateRecording(calls: number, seed = 1): string {
  let state = seed;
  const below = (limit: number): number => (state = (state * 48_271) % 2_147_483_647) % limit;
  const pick = (): string => WORDS[below(WORDS.length)]!;
  // Code has compound names and numbers, which take a tokenizer longer than common words do.
  const word = (): string => [() => `${pick()}${pick()}`, () => String(below(10_000)), pick][Math.min(2, below(10))]!();
  const text = (lines: number): string =>
    Array.from({ length: lines }, () => Array.from({ length: 4 + below(10) }, word).join(" ")).join("\n");
  const records: unknown[] = [{ type: "session", id: "generated", cwd: "/project" }];
  let promptTokens = 1500;
  const add = (message: { role: string; content: unknown[]; [key: string]: unknown }): void => {
    records.push({ type: "message", message });
    promptTokens += Math.round(JSON.stringify(message.content).length / 4);
  };
  const files = ["src/index.ts"];
  for (let call = 0; call < calls; call++) {
    if (call % 5 === 0) add({ role: "user", content: [{ type: "text", text: text(2) }] });
    const usage = { input: promptTokens, output: 80, cacheRead: 0, cacheWrite: 0 };
    const response = { role: "assistant", model: "generated", usage };
    if (call % 5 === 4) {
      add({ ...response, stopReason: "stop", content: [{ type: "text", text: text(6) }] });
      continue;
    }
    const [id, name] = [`call_${call}`, below(2) ? "read" : "bash"];
    const toolCall = {
      type: "toolCall",
      id,
      name,
      arguments: { path: files.at(-1 - below(Math.min(files.length, 120))) },
    };
    add({ ...response, stopReason: "toolUse", content: [{ type: "text", text: text(1) }, toolCall] });
    files.push(`src/part${call}/module.ts`);
    const result = `${text(below(5) ? 5 + below(20) : 100 + below(150))}\n${files.at(-1)}`;
    add({ role: "toolResult", toolCallId: id, toolName: name, content: [{ type: "text", text: result }] });
  }
  return jsonl(records);
}

interface Product {
  loadConversations: typeof loadConversations;
  replay: typeof replay;
  tune: typeof tune;
  TARGETS: typeof TARGETS;
  tokenizerFor: typeof tokenizerFor;
}

/** The simulator as it ships. The loader that runs this file adds work to every import and closure. */
function bundled(folder: string): Product {
  const contents = `export { loadConversations } from "./recordings/load";
    export { replay } from "./simulator/replay";
    export { TARGETS } from "./simulator/targets";
    export { tune } from "./simulator/tuner/tune";
    export { tokenizerFor } from "./text/tokenizers";`;
  const outfile = path.join(folder, "simulator.cjs");
  buildSync({
    stdin: { contents, resolveDir: packageFile("server/src") },
    bundle: true,
    platform: "node",
    mainFields: ["module", "main"],
    outfile,
    define: { __dirname: JSON.stringify(packageFile("dist")) },
  });
  return createRequire(outfile)(outfile) as Product;
}

type Times = Record<"reading" | "replaying" | "replayingAgain" | "clearing" | "tokenising", number>;

/** The least milliseconds of each work on each file. They take turns, so that a busy machine slows them alike. */
async function fastestTimes(product: Product, files: readonly string[]): Promise<Times[]> {
  const fastest = files.map(() => ({
    reading: Infinity,
    replaying: Infinity,
    replayingAgain: Infinity,
    clearing: Infinity,
    tokenising: Infinity,
  }));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, file] of files.entries()) {
      const timed = async <T>(name: keyof Times, work: () => T): Promise<Awaited<T>> => {
        crowdOutRecentWords(product);
        const start = performance.now();
        const result = await work();
        fastest[index]![name] = Math.min(fastest[index]![name], performance.now() - start);
        return result;
      };
      const conversations = await timed("reading", () => product.loadConversations(file));
      const [report] = await timed("replaying", () => replayAll(product, conversations, POLICY));
      await timed("replayingAgain", () => replayAll(product, conversations, OTHER_POLICY));
      await timed("clearing", () => replayAll(product, conversations, CLEARING));
      const parts = conversations.flatMap(({ contexts }) => contexts.flatMap(({ message }) => message.parts));
      const tokenizer = product.tokenizerFor((report!.fit?.tokenizer ?? report!.counter) as TokenizerName);
      await timed("tokenising", () => parts.map(({ text }) => tokenizer.count(text)));
    }
  }
  return fastest;
}

/** Each starts from a recording that was just read, so both count its messages. */
async function tuneBenchmarks(product: Product, file: string): Promise<Benchmark[]> {
  const fastest = async (work: (conversations: Conversation[]) => Promise<unknown>): Promise<number> => {
    let least = Infinity;
    for (let round = 0; round < TUNE_ROUNDS; round++) {
      const conversations = await product.loadConversations(file);
      crowdOutRecentWords(product);
      const start = performance.now();
      await work(conversations);
      least = Math.min(least, performance.now() - start);
    }
    return least;
  };
  const oneReplay = await fastest((conversations) => replayAll(product, conversations, POLICY));
  const benchmarks: Benchmark[] = [];
  for (const target of product.TARGETS) {
    const tuning = await fastest((conversations) => product.tune(conversations, { fit: 100_000, target }));
    benchmarks.push(compared(`\`tune --for ${target.name}\` against one replay`, [tuning, oneReplay], "ms", 30));
  }
  return benchmarks;
}

/** Words land in rows by chance, so four to a row leave under 2% of the rows as they were. */
const NONSENSE = Array.from({ length: 4 * WORDS_REMEMBERED }, (_, word) =>
  word.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[Number(digit)]!),
).join(" ");

/** A tokenizer remembers recent words, and a user's recording is new to it. */
function crowdOutRecentWords(product: Product): void {
  for (const name of ["o200k_base", "claude-3", "claude-4.7"] as const) product.tokenizerFor(name).count(NONSENSE);
}

async function replayAll(
  product: Product,
  conversations: Conversation[],
  policy: Policy,
): Promise<ConversationReport[]> {
  const reports = [];
  for (const conversation of conversations) reports.push(await product.replay(conversation, policy));
  return reports;
}

/** The heap that the conversation, its cached counts and its report keep alive. */
async function heldBy(product: Product, file: string): Promise<number> {
  const held: unknown[] = [];
  const fill = async (): Promise<void> => {
    const conversations = await product.loadConversations(file);
    held.push(conversations, await replayAll(product, conversations, POLICY));
  };
  await fill();
  const filled = heapInUse();
  held.length = 0;
  return filled - heapInUse();
}

function heapInUse(): number {
  v8.setFlagsFromString("--expose-gc");
  (vm.runInNewContext("gc") as () => void)();
  return process.memoryUsage().heapUsed;
}
