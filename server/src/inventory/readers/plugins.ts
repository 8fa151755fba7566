import { isDeepStrictEqual } from "node:util";
import { isObject } from "../../../../shared/src/objects";
import { textIn } from "../../documents/card";
import { stringsIn } from "../../runtimes/kit/instructions";
import type { PluginRules, Runtime, ShelfKind, Site, Values } from "../../runtimes/runtime";
import { RUNTIMES } from "../../runtimes/runtimes";
import { childPath, nameOf, resolve } from "../../files/paths";
import { isAgentPlugin } from "../../project/places";
import { query, type Workspace } from "../../project/workspace";
import { valuesIn } from "./settingsFiles";

export interface Plugin {
  runtimeId: string;
  /** In the settings of a user who has enabled it. */
  id?: string;
  name: string;
  root: string;
  /** The file that declares it. */
  manifest: string;
  /** Folders, or single files. */
  places: Partial<Record<ShelfKind, string[]>>;
  /** The manifest's `mcpServers`: entries by name, the path of a file of them, or a list of either. */
  servers?: unknown;
}

/** The plugin whose manifest is in a folder, and those that only its marketplace describes. */
export const pluginsDeclaredIn = query(
  (workspace, folder): Plugin[] => RUNTIMES.flatMap((runtime) => declaredBy(workspace, runtime, folder)),
  isDeepStrictEqual,
);

/** One that a user has enabled. It needs no manifest. */
export function installedPlugin(workspace: Workspace, runtime: Runtime, host: Site, id: string): Plugin | undefined {
  const rules = runtime.plugins!;
  const root = rules.enabled(host).find((each) => each.id === id)?.root;
  if (!root) return undefined;
  const manifest = manifestIn(workspace, rules, root) ?? childPath(root, rules.manifest);
  const values = { name: id.replace(/@[^@]*$/, ""), ...valuesIn(workspace, manifest) };
  return { ...pluginOf(runtime, manifest, root, values), id };
}

function manifestIn(workspace: Workspace, rules: PluginRules, root: string): string | undefined {
  const [own, shared] = [childPath(root, rules.manifest), childPath(root, "plugin.json")];
  if (workspace.exists(own)) return own;
  return rules.takesAgentPlugins && isAgentPlugin(workspace, root) ? shared : undefined;
}

function declaredBy(workspace: Workspace, runtime: Runtime, folder: string): Plugin[] {
  const rules = runtime.plugins;
  if (!rules) return [];
  const marketplace = rules.marketplace && childPath(folder, rules.marketplace);
  const listed = marketplace ? [valuesIn(workspace, marketplace).plugins].flat().filter(isObject) : [];
  const described = listed.flatMap((entry) => {
    const root = typeof entry.source === "string" && resolve(folder, entry.source);
    return root && workspace.exists(root) && !manifestIn(workspace, rules, root)
      ? pluginOf(runtime, marketplace!, root, entry, root === folder)
      : [];
  });
  const manifest = manifestIn(workspace, rules, folder);
  return manifest ? [pluginOf(runtime, manifest, folder, valuesIn(workspace, manifest)), ...described] : described;
}

function pluginOf(runtime: Runtime, manifest: string, root: string, values: Values, sharesRoot = false): Plugin {
  const places = Object.entries(runtime.plugins!.keys).map(([kind, key]) => {
    const named = stringsIn(values[key]).map((path) => resolve(root, path));
    // Named skills add to the usual folder, unless several plugins draw on it. The other kinds replace theirs.
    const keepsUsual = named.length === 0 || (kind === "skill" && !sharesRoot);
    return [kind, [...new Set([...(keepsUsual ? [childPath(root, key)] : []), ...named])]] as const;
  });
  const name = textIn(values.name) ?? nameOf(root);
  return {
    runtimeId: runtime.id,
    name,
    root,
    manifest,
    places: Object.fromEntries(places),
    servers: values.mcpServers,
  };
}
