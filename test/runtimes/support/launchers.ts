import os from "node:os";
import path from "node:path";
import { RUNTIMES } from "../../../server/src/runtimes/runtimes";
import type { Settings } from "../../../shared/src/settingsTree";

/** Some runtimes, and the reader of opencode's database, need Node 22 or later. */
export const NODE_FOLDER = process.env.RUNTIME_NODE_PREFIX
  ? path.join(process.env.RUNTIME_NODE_PREFIX, "bin")
  : path.dirname(process.execPath);

export const CACHE = process.env.RUNTIME_CACHE ?? path.join(os.homedir(), ".cache/context-budget/runtimes");

export interface Start {
  /** The stand-in for the model. */
  url: string;
  project: string;
  model?: string;
  prompt: string;
}

export interface Launcher {
  /** Its npm package. */
  name: string;
  /** Under `node_modules`. */
  program: string;
  /** Headless, in a project that it trusts. `home` has the settings that it needs in the home folder. */
  start(start: Start): { args: string[]; env: Record<string, string>; home?: Record<string, Settings> };
}

const KEY = "dummy";
const flag = (name: string, value: string | undefined): string[] => (value ? [name, value] : []);

/** The release that the product says it was measured on, unless an argument such as `codex@1.2.3` names another. */
export function versionOf(id: string): string {
  const asked = process.argv.find((argument) => argument.startsWith(`${id}@`));
  return asked?.slice(id.length + 1) ?? RUNTIMES.find((runtime) => runtime.id === id)!.base!.measured.version;
}

export const LAUNCHERS: Record<string, Launcher> = {
  "claude-code": {
    name: "@anthropic-ai/claude-code",
    program: "@anthropic-ai/claude-code-linux-x64/claude",
    start: ({ url, model, prompt }) => ({
      args: ["--print", prompt, ...flag("--model", model)],
      env: { ANTHROPIC_API_KEY: KEY, ANTHROPIC_BASE_URL: url },
    }),
  },
  codex: {
    name: "@openai/codex",
    program: ".bin/codex",
    start: ({ url, project, model, prompt }) => ({
      args: ["exec", ...flag("--model", model), prompt],
      env: { LOCAL_KEY: KEY },
      home: {
        ".codex/config.toml": {
          model_provider: "local",
          model_providers: {
            local: { name: "local", base_url: `${url}/v1`, env_key: "LOCAL_KEY", wire_api: "responses" },
          },
          projects: { [project]: { trust_level: "trusted" } },
        },
      },
    }),
  },
  "gemini-cli": {
    name: "@google/gemini-cli",
    program: ".bin/gemini",
    // With no model named, it would first ask one which to use.
    start: ({ url, model = "gemini-3.1-pro-preview", prompt }) => ({
      args: ["--model", model, "--prompt", prompt],
      env: { GEMINI_API_KEY: KEY, GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_TRUST_WORKSPACE: "true" },
      home: { ".gemini/settings.json": { security: { auth: { selectedType: "gemini-api-key" } } } },
    }),
  },
  "copilot-cli": {
    name: "@github/copilot",
    program: "@github/copilot-linux-x64/copilot",
    start: ({ url, project, model = "gpt-5.5", prompt }) => ({
      args: ["--allow-all-tools", "--prompt", prompt],
      env: {
        COPILOT_PROVIDER_API_KEY: KEY,
        COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
        COPILOT_MODEL: model,
        COPILOT_OFFLINE: "true",
      },
      home: { ".copilot/config.json": { trustedFolders: [project] } },
    }),
  },
  opencode: {
    name: "opencode-ai",
    program: "opencode-linux-x64/bin/opencode",
    start: ({ url, model = "claude-sonnet-4-5", prompt }) => ({
      args: ["run", "--model", `anthropic/${model}`, prompt],
      env: { ANTHROPIC_API_KEY: KEY, OPENCODE_DISABLE_AUTOUPDATE: "1", OPENCODE_DISABLE_MODELS_FETCH: "1" },
      home: {
        ".config/opencode/opencode.json": {
          provider: { anthropic: { options: { baseURL: `${url}/v1` } } },
        },
      },
    }),
  },
  pi: {
    name: "@earendil-works/pi-coding-agent",
    program: ".bin/pi",
    start: ({ url, model = "claude-sonnet-4-5", prompt }) => ({
      args: ["--approve", "--provider", "anthropic", "--model", model, "--print", prompt],
      env: { ANTHROPIC_API_KEY: KEY, PI_OFFLINE: "1" },
      home: { ".pi/agent/models.json": { providers: { anthropic: { baseUrl: url } } } },
    }),
  },
};
