import { textIn } from "../../documents/card";
import type { Limit, LimitName, Runtime, Site } from "../../runtimes/runtime";
import { RUNTIME_FOLDERS, RUNTIMES } from "../../runtimes/runtimes";
import { tokenizerOfModel, type Tokenizer } from "../../text/tokenizers";
import { dirname, isFileSystemRoot, isWithin } from "../../files/paths";
import { matchesIgnoreRules } from "../../project/ignored";
import { rootOf } from "../../project/search";
import { modelWindow, settingsIn } from "../../project/settings";
import { query, type Workspace } from "../../project/workspace";
import { portablePath } from "../item";
import { cardsUnder } from "./cards";
import { homePath, joined, layersOf } from "./layers";
import { installedPlugin, pluginsDeclaredIn, type Plugin } from "./plugins";
import { runtimesIn } from "./runtimeUse";
import { valuesIn } from "./settingsFiles";

/** A runtime opened in one folder, or with one plugin installed. */
export interface Reader extends Site {
  /** For queries. */
  key: string;
  /** Those of its account. */
  id: string;
  title: string;
  runtime: Runtime;
  installed?: Plugin;
  /** For a plugin that a user has enabled: the runtime that loads it, whose settings it is under. */
  host?: Reader;
  /** The home folder, where the user's own files count too. */
  home?: string;
  tokenizer: Tokenizer;
  /** The runtime's settings files and the plugin's manifest, whether or not they exist. */
  settingsFiles: string[];
}

/** `withUser` adds the home folder's files. */
export function readerOf(workspace: Workspace, runtime: Runtime, root: string, withUser = false): Reader {
  return readerAt(workspace, [runtime.id, root, withUser ? "user" : "", ""].join("\0"));
}

/** The runtimes in use for a file, each opened at the root of the file's project. */
export function readersFor(workspace: Workspace, path: string): Reader[] {
  return runtimesIn(workspace, dirname(path)).map((runtime) => readerOf(workspace, runtime, rootOf(workspace, path)));
}

/** Each reader that may list a file in this folder: those of the project, of projects inside it, and of plugins. */
export const readersOver: (workspace: Workspace, folder: string) => Reader[] = query(
  (workspace, folder) => {
    const isRoot = rootOf(workspace, folder) === folder;
    // Above the root, only a project whose own runtime folder this is inside.
    const isInside = RUNTIME_FOLDERS.some((name) => `${folder}/`.includes(`/${name}/`));
    const above = isFileSystemRoot(folder) || (isRoot && !isInside) ? [] : readersOver(workspace, dirname(folder));
    const names = workspace.entriesOf(folder).flatMap(({ name }) => (/^\.|^plugin\.json$/.test(name) ? name : []));
    const isProject = isRoot || names.some((name) => RUNTIME_FOLDERS.includes(name));
    return [
      ...above,
      ...(isProject ? runtimesIn(workspace, folder).map((runtime) => readerOf(workspace, runtime, folder)) : []),
      ...(names.length > 0 ? pluginsDeclaredIn(workspace, folder) : []).map((plugin, index) =>
        readerAt(workspace, [plugin.runtimeId, folder, "", index].join("\0")),
      ),
    ];
  },
  (a, b) => a.length === b.length && a.every((reader, index) => reader === b[index]),
);

/** The plugins that a reader's settings enable and its user has installed. */
export function pluginReadersOf(workspace: Workspace, reader: Reader): Reader[] {
  const { runtime, root, installed } = reader;
  const enabled = installed ? [] : (runtime.plugins?.enabled(reader) ?? []);
  return enabled.flatMap((plugin) =>
    plugin.root && workspace.exists(plugin.root)
      ? readerAt(workspace, [runtime.id, root, "user", plugin.id].join("\0"))
      : [],
  );
}

/** As `query`, for a function of a reader and, if need be, a path. */
export function perReader<Value>(
  compute: (workspace: Workspace, reader: Reader, path: string) => Value,
  same?: (a: Value, b: Value) => boolean,
): (workspace: Workspace, reader: Reader, path?: string) => Value {
  const byKey = query((workspace, key) => {
    const end = key.lastIndexOf("\0");
    return compute(workspace, readerAt(workspace, key.slice(0, end)), key.slice(end + 1));
  }, same);
  return (workspace, { key }, path = "") => byKey(workspace, `${key}\0${path}`);
}

/** The key ends in nothing, in the number of a plugin that the folder declares, or in the id of one that the user has. */
const readerAt: (workspace: Workspace, key: string) => Reader = query((workspace, key): Reader => {
  const [id, folder = "", user, plugin] = key.split("\0");
  const runtime = RUNTIMES.find((each) => each.id === id)!;
  const host = user && plugin ? readerOf(workspace, runtime, folder, true) : undefined;
  const installed = host
    ? installedPlugin(workspace, runtime, host, plugin!)
    : plugin
      ? pluginsDeclaredIn(workspace, folder)[Number(plugin)]
      : undefined;
  const root = installed?.root ?? folder;
  const home = user || root === workspace.options.home ? workspace.options.home : undefined;
  const layers = installed && !host ? [] : layersOf(workspace, runtime, folder, home !== undefined);
  const settings = joined(runtime.settings, layers);
  const settingsFiles = installed
    ? [installed.manifest]
    : layers.flatMap(({ scope, name }) => (scope === "environment" ? [] : name));
  const ours = settingsIn(workspace, host?.root ?? root);
  const model = ours.model ?? textIn(runtime.settings?.model?.(settings)) ?? runtime.model;
  const ownWindow = model && runtime.settings?.window?.(model, settings);
  const ownLimits = runtime.settings?.limits?.(settings) ?? {};
  return {
    key,
    id: accountId(runtime, portablePath(workspace, root), installed),
    title: installed?.name ? `${installed.name} (${runtime.title} plugin)` : runtime.title,
    runtime,
    root,
    installed,
    host,
    home,
    settingsFiles,
    layers,
    settings,
    model,
    plugin: installed?.name,
    // Looking a model up may load the table of prices, which a runtime that is not in use must not cost.
    get window() {
      const its = typeof ownWindow === "number" && ownWindow > 0 ? ownWindow : undefined;
      return ours.chosenWindow ?? its ?? modelWindow(model) ?? ours.window;
    },
    tokenizer: ours.chosenTokenizer ?? tokenizerOfModel(model),
    inHome: (path) => home && homePath(workspace, runtime, path),
    exists: (path) => workspace.exists(path),
    cardsIn: (path) => cardsUnder(workspace, path),
    limit: (name) => limitOf(runtime, name, ours.runtimeLimits[runtime.id]?.[name], ownLimits[name]),
    valuesIn: (path) => valuesIn(workspace, path),
    textOf: (path) => (workspace.exists(path) ? workspace.read(path)?.text : undefined),
    entriesOf: (path) => workspace.entriesOf(path),
    isIgnoredByGit: (entry) => matchesIgnoreRules(workspace, entry),
  };
});

function accountId(runtime: Runtime, path: string, plugin?: Plugin): string {
  if (plugin) return `plugin:${runtime.id}:${path}#${plugin.name}`;
  return path === "." ? runtime.id : `${runtime.id}:${path}`;
}

/** A runtime's limit, as our configuration or else the runtime's own settings replace it. */
function limitOf(
  runtime: Runtime,
  name: LimitName,
  configured: number | null | undefined,
  own: unknown,
): Limit | undefined {
  const limit = runtime.limits[name];
  if (!limit || configured === null) return undefined;
  if (configured !== undefined) return { ...limit, value: configured, source: "your configuration", secondHand: false };
  return typeof own === "number" && own >= 0 ? { ...limit, value: own } : limit;
}

/** Those that may list a file and have an account: its plugin's, and the runtimes at its project's root. */
export function accountReadersOf(workspace: Workspace, path: string): Reader[] {
  return readersOver(workspace, dirname(path)).filter(({ installed, root }) =>
    installed ? isWithin(root, path) : root === rootOf(workspace, path),
  );
}
