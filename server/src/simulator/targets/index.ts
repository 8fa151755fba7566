import { InputError } from "../../errors";
import { aiSdk } from "./aiSdk";
import { anthropic } from "./anthropic";
import { harnest } from "./harnest";
import { langchainJs } from "./langchainJs";
import { langchainPython } from "./langchainPython";
import { runtimeTargets } from "./runtimes";
import type { Target } from "./target";

export const TARGETS: readonly Target[] = [langchainJs, langchainPython, anthropic, aiSdk, harnest, ...runtimeTargets];

/** Without a name it is Harnest. */
export function targetNamed(name: string | undefined): Target {
  const target = name === undefined ? harnest : TARGETS.find((each) => each.name === name.toLowerCase());
  if (target) return target;
  throw new InputError(`There is no target "${name}". The targets are ${TARGETS.map((each) => each.name).join(", ")}.`);
}
