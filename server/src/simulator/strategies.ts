import fs from "node:fs/promises";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { InputError, causeOf } from "../errors";
import type { Policy } from "./policy";

const STRATEGY_NAMES = ["count_tokens", "request_transform", "tool_selector", "observer"] as const;
export type StrategyName = (typeof STRATEGY_NAMES)[number];
export type StrategyModule = Partial<Record<StrategyName, (input: unknown) => unknown>>;

/** By the path that the policy gives. */
export type Strategies = ReadonlyMap<string, StrategyModule>;

const PATIENCE_SECONDS = 60;

/** Runs the user's modules, so call it only where their code is trusted. `folder` is the policy file's. */
export async function loadStrategies(policy: Policy, folder: string): Promise<Strategies> {
  const modules = new Map<string, StrategyModule>();
  const ownPolicies = [policy, ...Object.values(policy.agents ?? {})];
  for (const own of ownPolicies) {
    if (!own?.strategies || own.enabled === false || modules.has(own.strategies)) continue;
    try {
      modules.set(own.strategies, await patiently(loadModule(path.resolve(folder, own.strategies))));
    } catch (error) {
      throw new InputError(`Cannot load the strategies in ${own.strategies}: ${causeOf(error)}`);
    }
  }
  return modules;
}

/** Calls a strategy on a copy of `input`, so that it can change neither the recording nor the report. */
export function callStrategy(strategy: (input: unknown) => unknown, input: unknown): Promise<unknown> {
  return patiently(Promise.resolve(JSON.parse(JSON.stringify(input))).then(strategy));
}

async function loadModule(file: string): Promise<StrategyModule> {
  const stats = await fs.stat(file);
  if (!stats.isFile()) throw new Error("it is not a file");
  // The query makes a long-lived process load the file again once it is edited.
  const loaded = (await import(`${pathToFileURL(file).href}?saved=${stats.mtimeMs}`)) as Record<string, unknown>;
  const exported: Record<string, unknown> = { ...(loaded.default as object), ...loaded };
  const names = STRATEGY_NAMES.filter((name) => exported[name] != null);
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
