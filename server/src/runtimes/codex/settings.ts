import { isObject } from "../../../../shared/src/objects";
import { textIn } from "../../documents/card";
import { dirname } from "../../files/paths";
import { FLAG, TEXT, TEXTS, wholeFrom } from "../kit/demands";
import { settingPath } from "../kit/places";
import { setting } from "../kit/settings";
import type { HidingRules, SettingChange, SettingsRules, Site, Values } from "../runtime";

export const MODEL = "gpt-6.3-astra";
export const WINDOW = 272_000;

export const settings: SettingsRules = {
  userFiles: [".codex/config.toml"],
  files: [".codex/config.toml"],
  model: ({ model }) => model,
  window: (_, { model_context_window = WINDOW }) => model_context_window,
  limits: ({ project_doc_max_bytes }) => ({ instructions_chain_bytes: project_doc_max_bytes }),
  strict: {
    demands: {
      model: TEXT,
      developer_instructions: TEXT,
      project_doc_max_bytes: wholeFrom(0),
      project_doc_fallback_filenames: TEXTS,
      include_permissions_instructions: FLAG,
      include_environment_context: FLAG,
      "agents.enabled": FLAG,
      "features.omit_skill_descriptions": FLAG,
      "skills.include_instructions": FLAG,
    },
    otherwise: "does not start",
  },
};

/** The switch that each of these tools has. */
const SWITCHES = new Map([
  ["collaboration", "agents.enabled"],
  ["view_image", "features.view_image"],
]);

export const switchedOff = (name: string): SettingChange => ({ path: name.split("."), value: false });

export const hiding: HidingRules = {
  isHidden(kind, name, site) {
    if (kind === "skill") {
      return setting(site, "skills.include_instructions") === false || isOff(site, (rule) => rule.name === name);
    }
    if (kind === "tool" && name === "web_search") return site.settings.web_search === "disabled";
    const key = SWITCHES.get(kind === "subagent" ? "collaboration" : name);
    return key !== undefined && setting(site, key) === false;
  },
  settingFor(kind, name, { plugin }, file) {
    if (kind === "skill") {
      // A plugin's folder changes with its version.
      const onlyFile = plugin ? undefined : file;
      const entry = { ...(onlyFile ? { path: onlyFile } : { name }), enabled: false };
      return { path: ["skills", "config"], entry, isUsersOnly: true, onlyFile };
    }
    if (kind === "server") return plugin ? undefined : { path: ["mcp_servers", name, "enabled"], value: false };
    if (kind !== "tool") return undefined;
    if (name === "web_search") return { path: [name], value: "disabled" };
    return SWITCHES.has(name) ? switchedOff(SWITCHES.get(name)!) : undefined;
  },
};

export function isOffByPath(path: string, site: Site): boolean {
  return isOff(site, (rule) => typeof rule.path === "string" && settingPath(site, site.root, rule.path) === path);
}

/** Only the user's own file has a say over single skills. */
function isOff({ layers }: Site, isAbout: (rule: Values) => boolean): boolean {
  const rules = layers.flatMap(({ scope, values }) =>
    scope === "user" ? setting({ settings: values }, "skills.config") : [],
  );
  return rules.filter(isObject).findLast(isAbout)?.enabled === false;
}

export function listsDescriptions(site: Site): boolean {
  return setting(site, "features.omit_skill_descriptions") === false;
}

/** The file that replaces its system prompt. */
export function promptFileOf(site: Site): string | undefined {
  const layer = site.layers.findLast(({ values }) => textIn(values.model_instructions_file));
  return layer && settingPath(site, dirname(layer.name), textIn(layer.values.model_instructions_file)!);
}
