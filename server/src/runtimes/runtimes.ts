import type { AgentRuntime } from "./agentRuntime";
import { claudeCode } from "./claudeCode";
import { codex } from "./codex";
import { copilot } from "./copilot";
import { copilotCli } from "./copilotCli";
import { cursor } from "./cursor";
import { geminiCli } from "./geminiCli";
import { harnest } from "./harnest";
import { olav } from "./olav";
import { opencode } from "./opencode";
import { pi } from "./pi";
import type { ContextRules, Runtime } from "./runtime";

export const RUNTIMES: readonly Runtime[] = [claudeCode, codex, geminiCli, copilotCli, opencode, pi, copilot, cursor];

/** By a runtime's id, which is also the name of its sessions' format. */
export function contextRulesOf(id: string): ContextRules | undefined {
  return RUNTIMES.find((runtime) => runtime.id === id)?.context;
}

export const AGENT_RUNTIMES: readonly AgentRuntime[] = [olav, harnest];

/** The one that runs a skill as an agent, if its place tells. */
export function runnerOf(path: string): AgentRuntime | undefined {
  return AGENT_RUNTIMES.find((runtime) => runtime.runs?.(path));
}

/** Every folder, from a project's root or the home folder, that some runtime takes skills from. */
export const SKILL_FOLDERS = [
  ...new Set(
    RUNTIMES.flatMap(({ listings }) => listings.flatMap(({ shelves }) => shelves))
      .filter(({ kind }) => kind === "skill")
      .flatMap(({ folders, borrowed = [], userFolders = [] }) => [...folders, ...borrowed, ...userFolders]),
  ),
];

/** The hidden folders that hold runtimes' files: `.claude`, `.github` and so on. */
export const RUNTIME_FOLDERS = [
  ...new Set(SKILL_FOLDERS.map((folder) => folder.split("/")[0]!).filter((name) => name !== ".config")),
];
