import fs from "node:fs/promises";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { inspect } from "node:util";
import { InputError, causeOf } from "../errors";
import type { Call, Conversation } from "../recordings/conversation";
import { writeRequest, type Request } from "./request";

const STRATEGY_NAMES = ["count_tokens", "request_transform", "tool_selector", "observer"] as const;
export type StrategyName = (typeof STRATEGY_NAMES)[number];
export type StrategyModule = Partial<Record<StrategyName, (input: unknown) => unknown>>;

/** By the path that the policy gives. */
export type Strategies = ReadonlyMap<string, StrategyModule>;

const PATIENCE_SECONDS = 60;

/**
 * Runs the user's modules, so call it only where their code is trusted. `folder` is the policy file's.
 * A thread loads a module and its imports only once, so it takes a new thread to see an edit.
 */
export async function loadStrategies(paths: readonly string[], folder: string): Promise<Strategies> {
  const modules = new Map<string, StrategyModule>();
  for (const module of paths) {
    try {
      modules.set(module, await patiently(loadModule(path.resolve(folder, module))));
    } catch (error) {
      throw new InputError(`Cannot load the strategies in ${module}: ${describeThrown(error)}`);
    }
  }
  return modules;
}

/** One agent's strategies. */
export class AgentStrategies {
  constructor(
    private readonly conversation: Conversation,
    private readonly path?: string | null,
    readonly module: StrategyModule = {},
  ) {}

  has(name: StrategyName): boolean {
    return this.module[name] !== undefined;
  }

  /** `read` checks the answer. What it or the strategy throws is named with the call. */
  async ask<T>(name: StrategyName, request: Request, call: Call, read: (returned: unknown) => T): Promise<T> {
    const { conversation } = this;
    try {
      return read(await callStrategy(this.module[name]!, writeRequest(request, conversation, call)));
    } catch (error) {
      const place = `call ${call.number} of ${conversation.path}${conversation.number > 1 ? `, conversation ${conversation.number}` : ""}`;
      throw new InputError(`${name} in ${this.path} failed on ${place}: ${describeThrown(error)}`);
    }
  }
}

/** The user's code may throw anything, and its own message says more than a system error's code. */
export function describeThrown(thrown: unknown): string {
  if (thrown instanceof Error) return thrown.message || thrown.name;
  return typeof thrown === "string" ? thrown : inspect(thrown, { breakLength: Infinity });
}

/** Calls a strategy on a copy of `input`, so that it can change neither the recording nor the report. */
export function callStrategy(strategy: (input: unknown) => unknown, input: unknown): Promise<unknown> {
  return patiently(Promise.resolve(JSON.parse(JSON.stringify(input))).then(strategy));
}

async function loadModule(file: string): Promise<StrategyModule> {
  const stats = await fs.stat(file).catch((error: unknown) => Promise.reject(new Error(causeOf(error))));
  if (!stats.isFile()) throw new Error("it is not a file");
  const loaded = (await import(pathToFileURL(file).href)) as Record<string, unknown>;
  const exported: Record<string, unknown> = { ...(loaded.default as object), ...loaded };
  const names = STRATEGY_NAMES.filter((name) => exported[name] != null);
  for (const name of STRATEGY_NAMES.filter((each) => !names.includes(each))) {
    // In JavaScript's own style, it would be passed over in silence.
    const camelCase = name.replace(/_(.)/, (_, letter: string) => letter.toUpperCase());
    if (exported[camelCase] != null) throw new Error(`it exports ${camelCase}, which must be named ${name}`);
  }
  if (names.length === 0) throw new Error(`it exports none of ${STRATEGY_NAMES.join(", ")}`);
  const wrong = names.find((name) => typeof exported[name] !== "function");
  if (wrong) throw new Error(`its ${wrong} is not a function`);
  return Object.fromEntries(names.map((name) => [name, exported[name]]));
}

/** A promise that never settles would otherwise end the command in silence. */
async function patiently<T>(work: Promise<T>): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const impatience = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Error(`no answer in ${PATIENCE_SECONDS} seconds`)), PATIENCE_SECONDS * 1000);
  });
  try {
    return await Promise.race([work, impatience]);
  } finally {
    clearTimeout(timer);
  }
}
