import { isDeepStrictEqual } from "node:util";
import { dirname, relative } from "pathe";
import picomatch from "picomatch";
import type { RuleId, Severity } from "../../../shared/src/rules";
import { TIER_WINDOWS } from "../../../shared/src/tiers";
import { describeProblems, parseSettings } from "../text/readSettings";
import { tokenizerFor, type Tokenizer } from "../text/tokenizers";
import {
  CONFIGURATION_NAMES,
  configurationSchema,
  DEFAULT_BUDGETS,
  type BudgetName,
  type Budgets,
  type Configuration,
} from "./configuration";
import type { Entry } from "./disk";
import { childPath, isFileSystemRoot, isWithin } from "./paths";
import { query, type Workspace } from "./workspace";

/** What holds for one file: flags, over the nearest configuration file, over the editor's settings, over defaults. */
export interface Settings {
  window: number;
  tokenizer: Tokenizer;
  runtimes?: string[];
  runtimeLimits: NonNullable<Configuration["runtime_limits"]>;
  budgets: Budgets;
  rules: Partial<Record<RuleId, Severity | "off">>;
  keepSections: string[];
  prices: NonNullable<Configuration["prices"]>;
}

export interface ConfigurationFile {
  path: string;
  /** Empty where the file is refused. */
  configuration: Configuration;
  /** Why it is refused, with its name and line. */
  error?: string;
  /** The file's own settings, then each override that matches. */
  layersFor(path: string): Configuration[];
  excludes(entry: Pick<Entry, "path" | "kind">): boolean;
}

export const settingsFor = query((workspace, path): Settings => {
  const { flags = {}, fallbacks = {}, roots } = workspace.options;
  const root = roots.filter((each) => isWithin(each, path)).sort((a, b) => b.length - a.length)[0];
  const fileLayers = configurationIn(workspace, dirname(path))?.layersFor(path) ?? [];
  return [fallbacks[root ?? ""] ?? {}, ...fileLayers, flags].reduce(withLayer, DEFAULT_SETTINGS);
}, isDeepStrictEqual);

/** The configuration file that governs a folder. */
export const configurationIn = query((workspace, folder): ConfigurationFile | undefined => {
  const candidates = CONFIGURATION_NAMES.map((name) => childPath(folder, name));
  const path = workspace.options.configurationFile ?? candidates.find((each) => workspace.exists(each));
  if (path) return configurationAt(workspace, path);
  return isFileSystemRoot(folder) ? undefined : configurationIn(workspace, dirname(folder));
});

const configurationAt = query((workspace, path): ConfigurationFile => {
  const { configuration, error } = readConfiguration(workspace, path);
  const overrides = (configuration.overrides ?? []).map((each) => ({ ...each, matches: matcher(path, each.files) }));
  const excluded = matcher(path, configuration.exclude ?? []);
  const hasExceptions = configuration.exclude?.some(isException);
  return {
    path,
    configuration,
    error,
    layersFor: (file) => [configuration, ...overrides.filter(({ matches }) => matches(file))],
    // An exception may lie inside an excluded folder, so the search has to enter it.
    excludes: (entry) => !(hasExceptions && entry.kind === "folder") && excluded(entry.path),
  };
});

function readConfiguration(workspace: Workspace, path: string): { configuration: Configuration; error?: string } {
  const source = workspace.read(path);
  if (!source) return { configuration: {}, error: `Cannot read ${path}: ${workspace.problemReading(path)}` };
  const { value, problems } = parseSettings(source, configurationSchema);
  return { configuration: value ?? {}, error: problems && describeProblems(source, problems, path) };
}

const isException = (glob: string): boolean => /^![^(]/.test(glob);

/** A glob that starts with `!` takes files out of what the others match, or out of everything if it has no others. */
function matcher(configurationPath: string, globs: readonly string[]): (path: string) => boolean {
  if (globs.length === 0) return () => false;
  const wanted = globs.filter((glob) => !isException(glob));
  const ignore = globs.filter(isException).flatMap((glob) => patternsOf(glob.slice(1)));
  const matches = picomatch(wanted.length > 0 ? wanted.flatMap(patternsOf) : "**", {
    dot: true,
    windows: false,
    ignore,
  });
  return (path) => matches(relative(dirname(configurationPath), path));
}

/** A glob that names a folder covers all that is in it. One with no `/` may be written with Windows separators. */
function patternsOf(glob: string): string[] {
  const slashed = glob.includes("/") ? glob : glob.replace(/\\(?![!()?[\]{|}])/g, "/");
  const trimmed = slashed.replace(/^\.?\/(?=.)|(?<=.)\/$/g, "");
  return [trimmed, `${trimmed}/**`];
}

const DEFAULT_SETTINGS: Settings = {
  window: TIER_WINDOWS.large,
  tokenizer: tokenizerFor("o200k_base"),
  runtimeLimits: {},
  budgets: DEFAULT_BUDGETS,
  rules: {},
  keepSections: [],
  prices: {},
};

function withLayer(below: Settings, layer: Configuration): Settings {
  return {
    window: layer.context_window ?? (layer.tier ? TIER_WINDOWS[layer.tier] : below.window),
    tokenizer: layer.tokenizer ? tokenizerFor(layer.tokenizer) : below.tokenizer,
    runtimes: layer.runtimes ?? below.runtimes,
    runtimeLimits: layer.runtime_limits ?? below.runtimeLimits,
    budgets: layer.budgets ? withBudgets(below.budgets, layer.budgets) : below.budgets,
    rules: { ...below.rules, ...layer.rules },
    keepSections: layer.keep_sections ?? below.keepSections,
    prices: { ...below.prices, ...layer.prices },
  };
}

function withBudgets(below: Budgets, layer: NonNullable<Configuration["budgets"]>): Budgets {
  const budgets: Record<BudgetName, Record<string, number>> = structuredClone(below);
  for (const [name, limits] of Object.entries(budgets)) {
    const given = layer[name as BudgetName];
    for (const unit of Object.keys(limits)) {
      const limit = given === null ? null : given?.[unit];
      if (limit !== undefined) limits[unit] = limit ?? Infinity;
    }
  }
  return budgets as Budgets;
}
