import { isDeepStrictEqual } from "node:util";
import { isObject } from "../../../../shared/src/objects";
import { textIn } from "../../documents/card";
import { stringsIn } from "../../runtimes/kit/instructions";
import type { PluginRules, ShelfKind, Values } from "../../runtimes/runtime";
import { RUNTIMES } from "../../runtimes/runtimes";
import { childPath, dirname, nameOf, resolve } from "../../files/paths";
import { query, type Workspace } from "../../project/workspace";
import { valuesIn } from "./settingsFiles";

export interface Plugin {
  runtimeId: string;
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
  (workspace, folder): Plugin[] =>
    RUNTIMES.flatMap(({ id, plugins: rules }) =>
      rules && workspace.exists(childPath(folder, dirname(rules.manifest)))
        ? declaredBy(workspace, rules, folder).map((plugin) => ({ ...plugin, runtimeId: id }))
        : [],
    ),
  isDeepStrictEqual,
);

function declaredBy(workspace: Workspace, rules: PluginRules, folder: string): Omit<Plugin, "runtimeId">[] {
  const hasManifest = (root: string): boolean => workspace.exists(childPath(root, rules.manifest));
  const pluginOf = (manifest: string, root: string, values: Values, sharesRoot = false): Omit<Plugin, "runtimeId"> => {
    const places = Object.entries(rules.keys).map(([kind, key]) => {
      const named = stringsIn(values[key]).map((path) => resolve(root, path));
      // Named skills add to the usual folder, unless several plugins draw on it. The other kinds replace theirs.
      const keepsUsual = named.length === 0 || (kind === "skill" && !sharesRoot);
      return [kind, [...new Set([...(keepsUsual ? [childPath(root, key)] : []), ...named])]] as const;
    });
    const name = textIn(values.name) ?? nameOf(root);
    return { name, root, manifest, places: Object.fromEntries(places), servers: values.mcpServers };
  };

  const marketplace = rules.marketplace && childPath(folder, rules.marketplace);
  const listed = marketplace ? [valuesIn(workspace, marketplace).plugins].flat().filter(isObject) : [];
  const described = listed.flatMap((entry) => {
    const root = typeof entry.source === "string" && resolve(folder, entry.source);
    return root && workspace.exists(root) && !hasManifest(root)
      ? pluginOf(marketplace!, root, entry, root === folder)
      : [];
  });
  const manifest = childPath(folder, rules.manifest);
  return hasManifest(folder) ? [pluginOf(manifest, folder, valuesIn(workspace, manifest)), ...described] : described;
}
