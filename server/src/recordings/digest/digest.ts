// All that `usage` and `plan` need of a conversation: numbers and names, as plain JSON. It depends on no price, no
// project and no other session, so it can be kept from run to run.
import { createHash } from "node:crypto";
import { getOrMake } from "../../../../shared/src/collections";
import type { Call, Conversation, Listed } from "../conversation";
import { asText, valueAt } from "../json/values";
import { serverOfTool } from "../listings";
import { textOf } from "../message";
import { fileOpenedBy, invokedBy, invokedByUser, keyOfInvocation, type Invocation } from "./invocations";
import { estimatedOutput, Prompts, type PromptSplit } from "./prompt";
import type { TextCounts } from "./textCounts";

type Kept = "number" | "format" | "version" | "isFork" | "isSubagent" | "sideCalls" | "runningTotal" | "warnings";

export interface Digest extends Pick<Conversation, Kept> {
  /** The agent's name, by thread. The first is the root agent. */
  agents: string[];
  calls: DigestCall[];
  /** Each file that the root agent opened, with how many of its calls came before that. */
  opened: [path: string, calls: number][];
  /** The skills, commands, subagents and MCP servers that the record shows as loaded. Commands are listed as skills. */
  listed: { kind: Listed["kind"]; name: string; tokens: number }[];
  /** Each tool whose descriptor the record shows as sent. */
  tools: { name: string; tokens: number }[];
}

export interface DigestCall extends Pick<Call, "id" | "model" | "time" | "window" | "usage"> {
  thread: number;
  /** A fork's copy of its parent's call, without its usage. */
  isBlankCopy?: true;
  /** With usage. */
  prompt?: PromptSplit;
  /** Why its prompt does not continue the thread's last one. */
  restart?: "start" | "compaction" | "edit";
  /** The system prompt or the tools differ from the thread's last call. */
  hasNewPreamble?: true;
  /** From the response's text, where `usage.output` may be a placeholder. */
  estimatedOutput?: number;
  /** What the user invoked before it, and what its response invoked. */
  asked?: Invocation[];
  invoked?: Invocation[];
}

interface Thread {
  index: number;
  agent: string;
  prompts: Prompts;
  last?: Call;
  lastBilled?: Call;
}

export function digestOf(conversation: Conversation, counts: TextCounts): Digest {
  const { number, format, version, isFork, isSubagent, sideCalls, runningTotal, warnings, compactions } = conversation;
  const threads = new Map<string, Thread>();
  let fingerprint: string | undefined;
  const calls = conversation.calls.map((call): DigestCall => {
    const { agent, model, time, window, usage } = call;
    const thread = getOrMake(threads, call.thread, () => ({
      index: threads.size,
      agent,
      prompts: new Prompts(conversation.startsMidway && threads.size === 0),
    }));
    const id = call.id ?? `${(fingerprint ??= fingerprintOf(conversation))} ${call.number}`;
    const digest: DigestCall = { id, thread: thread.index, model, time, window, usage };
    // A retry sends the same words again.
    const asked = call.context === thread.last?.context ? [] : invokedByUser(call.context);
    if (asked.length > 0) digest.asked = asked;
    if (call.toolCalls.length > 0) digest.invoked = call.toolCalls.flatMap(invokedBy);
    thread.last = call;
    if (!usage) return call.copiedFrom ? { ...digest, isBlankCopy: true } : digest;
    const last = thread.lastBilled;
    if (!last) digest.restart = "start";
    else if (!thread.prompts.areContinuedBy(call))
      digest.restart = compactions.some((first) => first > last.number && first <= call.number) ? "compaction" : "edit";
    if (last && last.preamble !== call.preamble) digest.hasNewPreamble = true;
    if (usage.outputIsLowerBound) digest.estimatedOutput = estimatedOutput(call);
    digest.prompt = thread.prompts.split(call);
    thread.lastBilled = call;
    return digest;
  });
  const agents = Array.from(threads.values(), ({ agent }) => agent);
  const opened = openedIn(conversation.calls);
  const loaded = loadedIn(conversation, (text) => counts.of(text, firstModel(calls)));
  return {
    number,
    format,
    version,
    isFork,
    isSubagent,
    sideCalls,
    runningTotal,
    warnings,
    agents,
    calls,
    ...loaded,
    opened,
  };
}

/** The model in whose tokens a conversation's listings are counted. */
export function firstModel(calls: readonly DigestCall[]): string {
  return calls.find(({ usage }) => usage)?.model ?? "";
}

function openedIn(calls: readonly Call[]): Digest["opened"] {
  const opened = new Map<string, number>();
  calls
    .filter(({ thread }) => thread === calls[0]!.thread)
    .forEach(({ toolCalls }, index) => {
      for (const path of toolCalls.flatMap(fileOpenedBy)) if (!opened.has(path)) opened.set(path, index + 1);
    });
  return [...opened];
}

function loadedIn({ listed, calls }: Conversation, count: (text: string) => number): Pick<Digest, "listed" | "tools"> {
  const descriptors = new Map<string, string>();
  for (const { tools } of new Set(calls.map(({ preamble }) => preamble))) {
    for (const tool of tools) {
      const name = asText(valueAt(tool, "name") ?? valueAt(tool, "function", "name"));
      if (name && !descriptors.has(name)) descriptors.set(name, JSON.stringify(tool));
    }
  }
  const ofServers = [...descriptors].flatMap(([tool, text]): Listed[] => {
    const name = serverOfTool(tool);
    return name ? [{ kind: "server", name, text }] : [];
  });
  const entries = new Map<string, Digest["listed"][number]>();
  for (const { kind, name, text } of [...listed, ...ofServers]) {
    const key = keyOfInvocation({ kind, name });
    getOrMake(entries, key, () => ({ kind, name, tokens: 0 })).tokens += count(text);
  }
  return {
    listed: [...entries.values()],
    tools: [...descriptors].map(([name, text]) => ({ name, tokens: count(text) })),
  };
}

/** Two trials may open alike, so a call with no id is another's only in a copy of the whole conversation. */
function fingerprintOf({ number, contexts, calls }: Conversation): string {
  const hash = createHash("sha1").update(`${number}`);
  for (const { message } of contexts) hash.update(textOf(message));
  for (const { model, time, usage, toolCalls } of calls)
    hash.update(JSON.stringify([model, time, usage, toolCalls.map(({ id }) => id)]));
  return hash.digest("base64");
}
