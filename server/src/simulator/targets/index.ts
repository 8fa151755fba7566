import { InputError } from "../../errors";
import { aiSdk } from "./aiSdk";
import { anthropic } from "./anthropic";
import { harnest } from "./harnest";
import { langchainJs } from "./langchainJs";
import { langchainPython } from "./langchainPython";
import type { Target } from "./target";

export const TARGETS: readonly Target[] = [langchainJs, langchainPython, anthropic, aiSdk, harnest];

export const DEFAULT_TARGET = harnest;

export function targetNamed(name: string | undefined): Target {
  const target = name === undefined ? DEFAULT_TARGET : TARGETS.find((each) => each.name === name.toLowerCase());
  if (target) return target;
  throw new InputError(`There is no target "${name}". The targets are ${TARGETS.map((each) => each.name).join(", ")}.`);
}
