import { isObject } from "../../../../shared/src/objects";
import { settingAt } from "../../../../shared/src/settingsTree";
import { textIn } from "../../documents/card";
import { canonicalPath } from "../../files/paths";
import { checkoutsOf, valuesInHome } from "../kit/places";
import { entriesIn } from "../kit/settings";
import type { PluginRules, Site } from "../runtime";

export const plugins: PluginRules = {
  manifest: ".claude-plugin/plugin.json",
  marketplace: ".claude-plugin/marketplace.json",
  keys: { skill: "skills", command: "commands", subagent: "agents" },
  enabled: (site) =>
    entriesIn(site.settings.enabledPlugins).flatMap(([id, isOn]) => (isOn ? { id, root: rootOf(id, site) } : [])),
  turnOff: (id) => ({ path: ["enabledPlugins", id], value: false }),
};

/** An installation is for every project, or for one. */
function rootOf(id: string, site: Site): string | undefined {
  const installed = valuesInHome(site, ".claude/plugins/installed_plugins.json");
  const installations = [settingAt(installed, ["plugins", id])].flat().filter(isObject);
  const pathIn = (value: unknown): string | undefined => textIn(value) && canonicalPath(textIn(value)!);
  const here = [site.root, checkoutsOf(site).main];
  const found =
    installations.find(({ projectPath }) => here.includes(pathIn(projectPath) ?? "")) ??
    installations.find(({ projectPath }) => !projectPath);
  return pathIn(found?.installPath);
}
