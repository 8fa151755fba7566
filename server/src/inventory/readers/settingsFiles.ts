import { asObject } from "../../../../shared/src/objects";
import { settingAt } from "../../../../shared/src/settingsTree";
import type { Strictness, Values } from "../../runtimes/runtime";
import { RUNTIMES } from "../../runtimes/runtimes";
import { departureFromJson, parseValues, type ParsedValues } from "../../text/dataFiles";
import { spanAt } from "../../text/dataSpans";
import { oncePerVersion, type SourceText } from "../../text/sourceText";
import type { Problem } from "../../text/yaml";
import type { Workspace } from "../../project/workspace";

const ENDINGS = RUNTIMES.flatMap(({ settings, plugins, mcp }) => [
  ...(settings?.files ?? []),
  ...(mcp?.files ?? []),
  plugins?.manifest,
  plugins?.marketplace,
])
  .filter((file) => file !== undefined)
  .map((file) => `/${file}`);

/** A runtime's settings file or MCP configuration, or a plugin's manifest. */
export function isRuntimeSettingsPath(path: string): boolean {
  return ENDINGS.some((ending) => path.endsWith(ending));
}

/** Empty if the file is absent, broken, or one that its runtime would not take. */
export function valuesIn(workspace: Workspace, path: string): Values {
  const source = workspace.exists(path) && workspace.read(path);
  return source ? asItsRuntimeReads(source).values : {};
}

/** Why such a file, which exists, tells nothing. */
export function settingsProblemAt(workspace: Workspace, path: string): Problem | undefined {
  if (!workspace.exists(path)) return undefined;
  const source = workspace.read(path);
  return source
    ? asItsRuntimeReads(source).problem
    : { message: workspace.problemReading(path)!, span: { start: 0, end: 0 } };
}

const asItsRuntimeReads = oncePerVersion((source): ParsedValues => {
  const parsed = parseValues(source);
  const isIts = (file: string): boolean => source.path.endsWith(`/${file}`);
  const runtime = RUNTIMES.find(({ settings }) => settings && [...settings.files, ...settings.userFiles].some(isIts));
  if (!runtime) return parsed;
  const { strict } = runtime.settings!;
  const problem = parsed.problem ?? breachOf(strict, source, parsed.values);
  if (!problem) return parsed;
  const message = `${problem.message}, ${parsed.problem ? "so" : "or"} ${runtime.title} ${strict.otherwise}`;
  return { values: {}, problem: { ...problem, message } };
});

function breachOf({ isPlainJson, demands }: Strictness, source: SourceText, values: Values): Problem | undefined {
  const departure = isPlainJson && departureFromJson(source);
  if (departure) return { message: "it must have no comment and no trailing comma", span: departure };
  for (const [name, demand] of Object.entries(demands)) {
    const path = pathsOf(name, values).find((each) => !demand.holds(settingAt(values, each)));
    if (path) return { message: `${path.join(".")} must be ${demand.words}`, span: spanAt(source, path) };
  }
  return undefined;
}

/** The paths that a dotted name stands for, of those that are set. */
function pathsOf(name: string, values: Values): string[][] {
  const steps = name.split(".");
  const last = steps.pop()!;
  const keys = Object.keys(asObject(settingAt(values, steps)));
  return keys.filter((key) => last === "*" || key === last).map((key) => [...steps, key]);
}
