import { isObject } from "../../../../shared/src/objects";
import { settingAt, withSetting } from "../../../../shared/src/settingsTree";
import { textIn } from "../../documents/card";
import { canonicalPath, childPath, isWithin } from "../../files/paths";
import type { Workspace } from "../../project/workspace";
import type { Layer, Runtime, SettingsRules, SettingsScope, Site, Values } from "../../runtimes/runtime";
import { valuesIn } from "./settingsFiles";

/** Where a path from the home folder leads for a runtime, whose own folder a variable may have moved. */
export function homePath({ options }: Workspace, { home: own }: Runtime, path: string): string | undefined {
  const moved = own?.variable && options.env?.[own.variable];
  if (moved && isWithin(own.folder, path)) return canonicalPath(moved + path.slice(own.folder.length));
  // Claude Code's `.claude.json` moves into the folder.
  if (moved && path === `${own.folder}.json`) return childPath(canonicalPath(moved), path);
  return options.home && childPath(options.home, path);
}

/** A runtime's settings in a project, the weakest first. The environment is the user's, as the home folder is. */
export function layersOf(workspace: Workspace, runtime: Runtime, root: string, withUser: boolean): Layer[] {
  const rules = runtime.settings;
  if (!rules) return [];
  const layer = (scope: SettingsScope, name: string): Layer => ({ scope, name, values: valuesIn(workspace, name) });
  const users = withUser ? rules.userFiles.flatMap((file) => homePath(workspace, runtime, file) ?? []) : [];
  const files = [
    ...users.map((path) => layer("user", path)),
    ...rules.files
      .map((file) => layer(file === rules.personalFile ? "personal" : "team", childPath(root, file)))
      .filter(({ name }) => !users.includes(name)),
  ];
  const env = (withUser && workspace.options.env) || {};
  const fromVariable = (name: string, path: string[], value: unknown): Layer[] =>
    value === undefined || value === "" ? [] : [{ scope: "environment", name, values: withSetting({}, path, value) }];
  const inSettings = rules.env && joined(rules, files).env;
  return [
    ...(rules.env ?? []).flatMap((name) => fromVariable(name, ["env", name], env[name])),
    ...files,
    ...Object.entries(rules.variables ?? {}).flatMap(([name, variable]) => {
      const text = textIn(settingAt(inSettings, [name])) ?? env[name];
      return fromVariable(name, variable.path, text && variable.read(text));
    }),
  ];
}

/** Mappings join key by key, and so do the lists that the runtime adds up. Any other value replaces the one below. */
export function joined(rules: SettingsRules | undefined, layers: readonly Layer[]): Values {
  const over = (below: unknown, above: unknown, name: string): unknown => {
    if (Array.isArray(below) && Array.isArray(above) && rules?.joins?.test(name)) return below.concat(above);
    if (!isObject(below) || !isObject(above)) return above;
    const entries = Object.entries(above).map(
      ([key, value]) => [key, over(settingAt(below, [key]), value, name ? `${name}.${key}` : key)] as const,
    );
    return { ...below, ...Object.fromEntries(entries) };
  };
  return layers.reduce((below, { values }) => over(below, values, "") as Values, {});
}

/** The strongest layer that sets a key, and so gives it its value. Nothing where it has its default. */
export function originOf({ layers }: Site, path: readonly string[]): Layer | undefined {
  return layers.findLast(({ values }) => settingAt(values, path) !== undefined);
}

/** The file in which to set a key for a scope: the strongest that is there, else the first. Not every runtime has each. */
export function settingsFileOf(site: Site, scope: SettingsScope): string | undefined {
  const files = site.layers.filter((layer) => layer.scope === scope).map(({ name }) => name);
  return files.findLast((file) => site.exists(file)) ?? files[0];
}
