import { settingAt } from "../../../../shared/src/settingsTree";
import { textIn, type Card } from "../../documents/card";
import { childPath } from "../../files/paths";
import { tokenizerOfModel } from "../../text/tokenizers";
import { FLAG, FRACTION, LIST, MAPPING, oneOf, TEXT, TEXTS, wholeFrom } from "../kit/demands";
import { stringsIn } from "../kit/instructions";
import { matchesName } from "../kit/mcp";
import { listSetting, setting } from "../kit/settings";
import type { HidingRules, SettingsRules, Site, Values, Variable } from "../runtime";

export const MODEL = "claude-opus-5-6";
export const SONNET = "claude-sonnet-5-6";
const ALIASES = new Map([
  ["default", MODEL],
  ["opus", MODEL],
  ["sonnet", SONNET],
  ["opusplan", SONNET],
  ["haiku", "claude-haiku-5-5"],
  ["fable", "claude-fable-5-2"],
]);
/** Of the description of an MCP tool that is sent on every call. */
const LOADED_DESCRIPTION_CHARS = 4096;

const isYes = (text: string): boolean => /^(?:1|true|yes|on)$/i.test(text);
const disables = (key: string): Variable => ({ path: [key], read: (text) => !isYes(text) });
const turnsOn = (key: string): Variable => ({ path: [key], read: (text) => isYes(text) || undefined });

export const settings: SettingsRules = {
  userFiles: [".claude/settings.json"],
  files: [".claude/settings.json", ".claude/settings.local.json"],
  personalFile: ".claude/settings.local.json",
  joins: /./,
  variables: {
    ANTHROPIC_MODEL: { path: ["model"], read: String },
    CLAUDE_CODE_AUTO_COMPACT_WINDOW: { path: ["autoCompactWindow"], read: (text) => Number(text) || undefined },
    CLAUDE_CODE_DISABLE_AUTO_MEMORY: disables("autoMemoryEnabled"),
    CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS: disables("includeGitInstructions"),
    CLAUDE_CODE_DISABLE_BUNDLED_SKILLS: turnsOn("disableBundledSkills"),
    CLAUDE_CODE_DISABLE_WORKFLOWS: turnsOn("disableWorkflows"),
  },
  env: [
    "ENABLE_TOOL_SEARCH",
    "SLASH_COMMAND_TOOL_CHAR_BUDGET",
    "CLAUDE_CODE_MAX_MCP_DESCRIPTION_LENGTH",
    "MAX_MCP_OUTPUT_TOKENS",
    "CLAUDE_CODE_FILE_READ_MAX_OUTPUT_TOKENS",
  ],
  model: ({ model }) =>
    textIn(model)
      ?.toLowerCase()
      .replace(/^[a-z]+(?=$|\[)/, (alias) => ALIASES.get(alias) ?? alias),
  window: (model) => (isOlder(model) && !model.endsWith("[1m]") ? 200_000 : model.includes("claude") && 1_000_000),
  limits: (values) => ({
    listing_window_percent: 100 * Number(values.skillListingBudgetFraction),
    listing_description_chars: values.skillListingMaxDescChars,
    mcp_description_chars: descriptionChars(values, allowsSearch(values) ? NaN : undefined),
  }),
  strict: {
    isPlainJson: true,
    demands: {
      model: TEXT,
      agent: TEXT,
      outputStyle: TEXT,
      claudeMdExcludes: TEXTS,
      autoMemoryEnabled: FLAG,
      includeGitInstructions: FLAG,
      disableWorkflows: FLAG,
      disableBundledSkills: FLAG,
      skillOverrides: MAPPING,
      "skillOverrides.*": oneOf("on", "name-only", "user-invocable-only", "off"),
      skillListingBudgetFraction: FRACTION,
      skillListingMaxDescChars: wholeFrom(1),
      env: MAPPING,
      enabledPlugins: MAPPING,
      "permissions.deny": LIST,
    },
    otherwise: "ignores the whole file",
  },
};

const DENY = ["permissions", "deny"];

export const hiding: HidingRules = {
  isHidden(kind, name, site) {
    if (kind === "tool") return !offers(site, name);
    if (kind === "subagent") return !offers(site, "Agent") || deniedBy(site).includes(`Agent(${name})`);
    return !offers(site, "Skill") || ["off", "user-invocable-only"].includes(overrideOf(site, name));
  },
  settingFor(kind, name, site) {
    if (kind === "tool")
      return name === "Workflow" ? { path: ["disableWorkflows"], value: true } : { path: DENY, entry: name };
    if (kind === "subagent") return { path: DENY, entry: `Agent(${name})` };
    if (kind !== "server")
      return site.plugin ? undefined : { path: ["skillOverrides", name], value: "user-invocable-only" };
    // Only a server of the project's own file can be switched off. Of any other, the tools can be denied.
    const isProjects =
      !site.plugin && settingAt(site.valuesIn(childPath(site.root, ".mcp.json")), ["mcpServers", name]);
    return isProjects ? { path: ["disabledMcpjsonServers"], entry: name } : { path: DENY, entry: prefixOf(name, site) };
  },
};

/** Before Claude 4.7. */
export function isOlder(model: string): boolean {
  return tokenizerOfModel(model).name === "claude-3";
}

/** It has no say over a plugin's skills. */
export function overrideOf(site: Site, skill: string): string {
  return (!site.plugin && textIn(settingAt(site.settings, ["skillOverrides", skill]))) || "on";
}

/** `Task` is the earlier name of `Agent`, and `Bash(*)` is all of `Bash`. */
function plainRule(rule: string): string {
  return rule.replace(/^Task\b/, "Agent").replace(/\(\*?\)$/, "");
}

function deniedBy(site: Site): string[] {
  return listSetting(site, "permissions.deny").map(plainRule);
}

/** The entries of a subagent's `tools` or `disallowedTools`. */
export function toolsIn(value: unknown): string[] {
  return stringsIn(value).flatMap((each) => each.match(/[^\s,(]+(?:\([^)]*\))?/g) ?? []);
}

/** The only tools that the main agent has, if it names any. */
function mainAgentsTools(site: Site): string[] | undefined {
  const named = toolsIn(mainAgentOf(site)?.fields.tools).map((rule) => plainRule(rule).replace(/\(.*/, ""));
  return named.length > 0 && !named.includes("*") ? named : undefined;
}

/** Whether the model may have a tool at all, be it deferred or not. `group` is an MCP tool's server. */
export function offers(site: Site, tool: string, group?: string): boolean {
  if (tool === "Workflow" && site.settings.disableWorkflows === true) return false;
  const covers = (rule: string): boolean =>
    rule === group || (/^[^(]*\*[^(]*$/.test(rule) ? matchesName(tool, rule) : rule === tool);
  const denied = [...deniedBy(site), ...toolsIn(mainAgentOf(site)?.fields.disallowedTools).map(plainRule)];
  return !denied.some(covers) && (mainAgentsTools(site)?.some(covers) ?? true);
}

/** The subagent whose body the `agent` setting makes the system prompt. */
export function mainAgentOf(site: Site): Card | undefined {
  return chosenIn(site, "agents", site.settings.agent);
}

export function outputStyleOf(site: Site): Card | undefined {
  return chosenIn(site, "output-styles", site.settings.outputStyle);
}

function chosenIn(site: Site, folder: string, name: unknown): Card | undefined {
  if (!name) return undefined;
  return [childPath(site.root, `.claude/${folder}`), site.inHome(`.claude/${folder}`)]
    .flatMap((each) => (each ? site.cardsIn(each) : []))
    .find(({ fields, stem }) => (textIn(fields.name) ?? stem) === name);
}

export function searchesTools(site: Site): boolean {
  return allowsSearch(site.settings) && offers(site, "ToolSearch");
}

function allowsSearch(settings: Values): boolean {
  return !/^(?:false|0|auto.*)$/i.test(textIn(setting({ settings }, "env.ENABLE_TOOL_SEARCH")) ?? "");
}

export function descriptionChars(settings: Values, byDefault = LOADED_DESCRIPTION_CHARS): number {
  return Number(setting({ settings }, "env.CLAUDE_CODE_MAX_MCP_DESCRIPTION_LENGTH")) || byDefault;
}

export function serverTitle(server: string, { plugin }: Site): string {
  return plugin ? `plugin:${plugin}:${server}` : server;
}

/** Of the names of a server's tools. */
export function prefixOf(server: string, site: Site): string {
  return `mcp__${serverTitle(server, site).replace(/[^\w-]/g, "_")}`;
}
