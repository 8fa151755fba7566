import { isObject } from "../../../../shared/src/objects";
import { textIn } from "../../documents/card";
import type { Limit, LimitName, Runtime, Site, Values } from "../../runtimes/runtime";
import { RUNTIME_FOLDERS, RUNTIMES } from "../../runtimes/runtimes";
import { tokenizerFor, tokenizerOfModel, type Tokenizer } from "../../text/tokenizers";
import { childPath, dirname, isFileSystemRoot, isWithin } from "../../files/paths";
import { matchesIgnoreRules } from "../../project/ignored";
import { rootOf } from "../../project/search";
import { settingsIn } from "../../project/settings";
import { query, type Workspace } from "../../project/workspace";
import { pluginsDeclaredIn, type Plugin } from "./plugins";
import { runtimesIn } from "./runtimeUse";
import { valuesIn } from "./settingsFiles";

/** A runtime opened in one folder, or with one plugin installed. */
export interface Reader extends Site {
  /** For queries. */
  key: string;
  runtime: Runtime;
  installed?: Plugin;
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
    const names = workspace.entriesOf(folder).flatMap(({ name }) => (name.startsWith(".") ? name : []));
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

const readerAt = query((workspace, key): Reader => {
  const [id, folder = "", user, pluginIndex] = key.split("\0");
  const runtime = RUNTIMES.find((each) => each.id === id)!;
  const installed = pluginIndex ? pluginsDeclaredIn(workspace, folder)[Number(pluginIndex)] : undefined;
  const root = installed?.root ?? folder;
  const home = user || root === workspace.options.home ? workspace.options.home : undefined;
  const { files = [], userFiles = [] } = runtime.settings ?? {};
  const settingsFiles = installed
    ? [installed.manifest]
    : [...(home ? userFiles.map((file) => childPath(home, file)) : []), ...files.map((file) => childPath(root, file))];
  const settings = installed ? {} : settingsFiles.map((file) => valuesIn(workspace, file)).reduce(merged, {});
  const ours = settingsIn(workspace, root);
  const model = ours.model ?? textIn(runtime.settings?.model?.(settings)) ?? runtime.model;
  const ownLimits = runtime.settings?.limits?.(settings) ?? {};
  return {
    ...{ key, runtime, root, installed, home, settingsFiles, settings, model },
    plugin: installed?.name,
    window: ours.window,
    tokenizer: ours.chosenTokenizer ?? (model ? tokenizerOfModel(model) : tokenizerFor("o200k_base", true)),
    limit: (name) => limitOf(runtime, name, ours.runtimeLimits[runtime.id]?.[name], ownLimits[name]),
    valuesIn: (path) => valuesIn(workspace, path),
    textOf: (path) => (workspace.exists(path) ? workspace.read(path)?.text : undefined),
    entriesOf: (path) => workspace.entriesOf(path),
    isIgnoredByGit: (entry) => matchesIgnoreRules(workspace, entry),
  };
});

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

/** Mappings and lists join, and any other value is replaced. */
function merged(below: Values, above: Values): Values {
  const entries = Object.entries(above).map(([key, value]) => {
    const under = below[key];
    if (Array.isArray(under) && Array.isArray(value)) return [key, under.concat(value)] as const;
    return [key, isObject(under) && isObject(value) ? merged(under, value) : value] as const;
  });
  return { ...below, ...Object.fromEntries(entries) };
}

/** Whether it is a reader that has an account: a plugin's, or a runtime's at the project's root. */
export function hasAccount(workspace: Workspace, { installed, root }: Reader, path: string): boolean {
  return installed ? isWithin(root, path) : root === rootOf(workspace, path);
}
