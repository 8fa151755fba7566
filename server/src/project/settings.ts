import { isDeepStrictEqual } from "node:util";
import { closest, distance } from "fastest-levenshtein";
import type { Document } from "yaml";
import { getOrMake } from "../../../shared/src/collections";
import type { Severity } from "../../../shared/src/rules";
import { TIER_WINDOWS } from "../../../shared/src/tiers";
import type { Entry } from "../files/disk";
import { childPath, dirname, isFileSystemRoot, isWithin, relative } from "../files/paths";
import { listedModels, listedWindow } from "../prices/table";
import { runnerOf } from "../runtimes/runtimes";
import { globMatcher } from "../text/globs";
import { describeProblems, parseSettings, soundSettings } from "../text/readSettings";
import { tokenizerFor, tokenizerOfModel, type Tokenizer } from "../text/tokenizers";
import { nodesAt, parseYaml, spanOfNode, type Problem } from "../text/yaml";
import {
  AGENT_SKILLS_LINES,
  CONFIGURATION_NAMES,
  DEFAULT_BUDGETS,
  type BudgetName,
  type Budgets,
  type Configuration,
} from "./configuration";
import { claimantOf, isInRuntimeFolder } from "./places";
import { query, type Workspace } from "./workspace";

/** What holds for one file: flags, over the nearest configuration file, over the editor's settings, over defaults. */
export interface Settings {
  tier: NonNullable<Configuration["tier"]>;
  window: number;
  /** The one that the user gave, as a number or a tier. It holds for every reader. */
  chosenWindow?: number;
  model?: string;
  /** For the file's own figures. */
  tokenizer: Tokenizer;
  /** The one that the user named, or their model's. It holds for every reader. */
  chosenTokenizer?: Tokenizer;
  runtimes?: string[];
  runtimeLimits: NonNullable<Configuration["runtime_limits"]>;
  budgets: Budgets;
  rules: Partial<Record<string, Severity | "off">>;
  keepSections: string[];
  prices: NonNullable<Configuration["prices"]>;
}

export interface ConfigurationFile {
  path: string;
  /** Where the file is refused, the settings in it that are sound. The editor goes on with those. */
  configuration: Configuration;
  /** Why it is refused, with its name and line. */
  error?: string;
  problems: Problem[];
  warnings: Problem[];
  /** The file's own settings, then each override that matches. */
  layersFor(path: string): Configuration[];
  excludes(entry: Pick<Entry, "path" | "kind">): boolean;
}

export const settingsFor = query((workspace, path): Settings => {
  const { flags = {}, fallbacks = {}, roots } = workspace.options;
  const root = roots.filter((each) => isWithin(each, path)).sort((a, b) => b.length - a.length)[0];
  const fileLayers = configurationIn(workspace, dirname(path))?.layersFor(path) ?? [];
  const followsAgentSkills = /\/skill\.md$/i.test(path) && !runnerOf(path) && isInRuntimeFolder(workspace, path);
  const byPlace = followsAgentSkills ? [{ budgets: { skill_body: { lines: AGENT_SKILLS_LINES } } }] : [];
  const layers: Configuration[] = [...byPlace, fallbacks[root ?? ""] ?? {}, ...fileLayers, flags];
  const settings = layers.reduce(withLayer, DEFAULT_SETTINGS);
  const model = settings.chosenTokenizer ? undefined : claimantOf(workspace, path)?.model;
  return { ...settings, tokenizer: settings.chosenTokenizer ?? (model ? tokenizerOfModel(model) : settings.tokenizer) };
}, isDeepStrictEqual);

/** What holds for a folder as a whole, such as a project's root. */
export function settingsIn(workspace: Workspace, folder: string): Settings {
  return settingsFor(workspace, childPath(folder, "AGENTS.md"));
}

/** The configuration file that governs a folder. */
export const configurationIn = query((workspace, folder): ConfigurationFile | undefined => {
  const name = CONFIGURATION_NAMES.find((each) => workspace.holds(folder, each));
  const path = workspace.options.configurationFile ?? (name && childPath(folder, name));
  if (path) return configurationAt(workspace, path);
  return isFileSystemRoot(folder) ? undefined : configurationIn(workspace, dirname(folder));
});

export const configurationAt = query((workspace, path): ConfigurationFile => {
  const read = readConfiguration(workspace, path);
  const { configuration } = read;
  const overrides = (configuration.overrides ?? []).map((each) => ({ ...each, matches: matcher(path, each.files) }));
  const excluded = matcher(path, configuration.exclude ?? []);
  const hasExceptions = configuration.exclude?.some(isException);
  return {
    path,
    ...read,
    layersFor: (file) => [configuration, ...overrides.filter(({ matches }) => matches(file))],
    // An exception may lie inside an excluded folder, so the search has to enter it.
    excludes: (entry) => !(hasExceptions && entry.kind === "folder") && excluded(entry.path),
  };
});

const LINKED_PROBLEM =
  "This links to a file that is not a valid configuration. To see why, give that file's own path to --config";

function readConfiguration(
  workspace: Workspace,
  path: string,
): Pick<ConfigurationFile, "configuration" | "error" | "problems" | "warnings"> {
  const source = workspace.read(path);
  if (!source) {
    const message = `Cannot read ${path}: ${workspace.problemReading(path)}`;
    return { configuration: {}, error: message, problems: [{ message, span: { start: 0, end: 0 } }], warnings: [] };
  }
  const schema = workspace.options.configurationSchema();
  const { value, problems: found = [] } = parseSettings(source, schema);
  const yaml = parseYaml(source.text);
  const configuration = value ?? soundSettings(yaml.problem ? {} : yaml.value, schema).value;
  // A link in a cloned repository may lead to any file of the user's, and an error may end up in a public log.
  const isLink = workspace.entriesOf(dirname(path)).some((entry) => entry.path === path && entry.isLink);
  const problems = isLink ? found.slice(0, 1).map(({ span }) => ({ span, message: LINKED_PROBLEM })) : found;
  const error = value ? undefined : describeProblems(source, problems, path);
  const message = doubtAboutModel(configuration);
  const onModel = message ? [{ message, span: spanOfNode(nodesAt(yaml.document, ["model"]).value) }] : [];
  return { configuration, error, problems, warnings: [...onModel, ...emptyBudgets(yaml.document, configuration)] };
}

const MOST_SLIPS = 2;

/** Any model may be named, so only one that is nearly a known name, and that nothing else describes, is doubted. */
export function doubtAboutModel({ model, prices, context_window }: Configuration): string | undefined {
  if (!model || context_window || prices?.[model] || modelWindow(model)) return undefined;
  const nearest = closest(model.toLowerCase(), listedModels());
  const slips = distance(model.toLowerCase(), nearest);
  if (slips === 0 || slips > MOST_SLIPS) return undefined;
  return `Unknown model "${model}". Did you mean "${nearest}"? If not, give its window or its prices`;
}

/** A key with nothing after it lifts the limit as null does, which its author may not have meant. */
function emptyBudgets(document: Document, { budgets, overrides }: Configuration): Problem[] {
  const blocks = [
    { at: [], budgets },
    ...(overrides ?? []).map((each, index) => ({ at: ["overrides", index], budgets: each.budgets })),
  ];
  const lifted = blocks.flatMap(({ at, budgets }) =>
    Object.entries(budgets ?? {}).flatMap(([name, limits]) =>
      limits === null
        ? [[...at, "budgets", name]]
        : Object.keys(limits).flatMap((unit) => (limits[unit] === null ? [[...at, "budgets", name, unit]] : [])),
    ),
  );
  return lifted.flatMap((path) => {
    const { key, value } = nodesAt(document, path);
    const { start, end } = spanOfNode(value);
    const message = `${path.join(".")} is empty, which lifts the limit. Write null if you mean that, or remove the key for the default`;
    return start === end ? [{ message, span: spanOfNode(key) }] : [];
  });
}

const isException = (glob: string): boolean => /^![^(]/.test(glob);

/** A glob that starts with `!` takes files out of what the others match, or out of everything if it has no others. */
function matcher(configurationPath: string, globs: readonly string[]): (path: string) => boolean {
  if (globs.length === 0) return () => false;
  const wanted = globs.filter((glob) => !isException(glob));
  const ignore = globs.filter(isException).flatMap((glob) => patternsOf(glob.slice(1)));
  const matches = globMatcher(wanted.length > 0 ? wanted.flatMap(patternsOf) : "**", {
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
  tier: "large",
  window: TIER_WINDOWS.large,
  tokenizer: tokenizerFor("o200k_base"),
  runtimeLimits: {},
  budgets: DEFAULT_BUDGETS,
  rules: {},
  keepSections: [],
  prices: {},
};

function withLayer(below: Settings, layer: Configuration): Settings {
  const model = layer.model ?? below.model;
  // A layer that names a model means that model's tokens, whatever tokenizer is named below it.
  const tokenizer = layer.tokenizer ?? (layer.model && "auto");
  const given = layer.context_window ?? (layer.tier && TIER_WINDOWS[layer.tier]);
  const ofModel = model === undefined ? undefined : tokenizerOfModel(model);
  return {
    tier: layer.tier ?? below.tier,
    window: given ?? modelWindow(layer.model) ?? below.window,
    chosenWindow: given ?? (modelWindow(layer.model) ? undefined : below.chosenWindow),
    model,
    tokenizer: below.tokenizer,
    chosenTokenizer: !tokenizer ? below.chosenTokenizer : tokenizer === "auto" ? ofModel : tokenizerFor(tokenizer),
    runtimes: layer.runtimes ?? below.runtimes,
    runtimeLimits: layer.runtime_limits ?? below.runtimeLimits,
    budgets: layer.budgets ? withBudgets(below.budgets, layer.budgets) : below.budgets,
    rules: { ...below.rules, ...layer.rules },
    keepSections: layer.keep_sections ?? below.keepSections,
    prices: { ...below.prices, ...layer.prices },
  };
}

const listedWindows = new Map<string, number | undefined>();

export function modelWindow(model: string | undefined): number | undefined {
  return model ? getOrMake(listedWindows, model, () => listedWindow(model.toLowerCase())) : undefined;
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
