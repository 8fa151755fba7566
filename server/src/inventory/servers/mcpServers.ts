import { asObject, isObject } from "../../../../shared/src/objects";
import { capturePath, type ServerCapture } from "../../documents/captureFile";
import { stringsIn } from "../../runtimes/kit/instructions";
import { usualLaunch } from "../../runtimes/kit/mcp";
import type { ConfiguredServer, Launch, McpRules, Values } from "../../runtimes/runtime";
import { masked, maskedValues, maskedWords } from "../../text/secrets";
import { childPath, relative, resolve } from "../../files/paths";
import { rootOf } from "../../project/search";
import type { Workspace } from "../../project/workspace";
import { captureAt, captureProblemAt, changedSources, digestOf } from "./captures";
import { perReader, pluginReadersOf, type Reader } from "../readers/readers";
import { settingsProblemAt } from "../readers/settingsFiles";

const PLUGIN_FILE = ".mcp.json";
/** Each runtime spells it in a way of its own, and entries get copied from one to another. */
const SERVERS_KEY = /^(?:mcp[-_]?)?servers$/i;

/** An MCP server, as one reader has it configured. */
export interface McpServer extends ConfiguredServer {
  reader: Reader;
  /** The file that holds its entry. */
  file: string;
  /** Nothing where the entry names neither a program nor an address. */
  launch?: Launch;
  isOff: boolean;
  /** Where its capture is, or would be. */
  capturePath: string;
}

/** Reading them starts nothing. */
export const mcpServersOf: (workspace: Workspace, reader: Reader) => McpServer[] = perReader(
  (workspace, reader): McpServer[] => {
    const rules = reader.runtime.mcp;
    if (!rules) return [];
    const project = reader.host?.root ?? (reader.installed ? rootOf(workspace, reader.root) : reader.root);
    const servers = new Map<string, McpServer>();
    for (const [file, entries] of tablesOf(workspace, reader, rules)) {
      for (const [name, written] of Object.entries(entries)) {
        const own = asObject(written);
        const launchOf = (values: Values): Launch | undefined => (rules.launch ?? usualLaunch)(values);
        // An entry that says nothing of how to start it only changes the settings of an earlier one.
        const earlier = launchOf(own) ? undefined : servers.get(name);
        const entry = { ...earlier?.entry, ...own };
        servers.set(name, {
          name,
          entry,
          reader,
          file: earlier?.file ?? file,
          launch: launchOf(entry),
          isOff: rules.isOff?.({ name, entry }, reader) ?? false,
          capturePath: capturePath(project, name),
        });
      }
    }
    const ofPlugins = pluginReadersOf(workspace, reader).flatMap((plugin) => mcpServersOf(workspace, plugin));
    return [...servers.values(), ...ofPlugins];
  },
);

/** The files that may configure a reader's servers, whether or not they exist. */
export function mcpFilesOf(workspace: Workspace, reader: Reader): string[] {
  const { runtime, root, installed } = reader;
  const { mcp } = runtime;
  if (!mcp) return [];
  if (installed) return [PLUGIN_FILE, ...stringsIn(installed.servers)].map((file) => resolve(root, file));
  const own = mcp.files.map((file) => childPath(root, file)).filter((path) => workspace.exists(path));
  return [...mcp.userFiles.flatMap((file) => reader.inHome(file) ?? []), ...(mcp.readsOneFile ? own.slice(0, 1) : own)];
}

/** For each of those that exists and tells nothing of its servers, ".mcp.json cannot be read (…)". */
export function mcpProblemsOf(workspace: Workspace, reader: Reader): string[] {
  return mcpFilesOf(workspace, reader).flatMap((file) => {
    const problem = mcpProblemAt(workspace, reader, file);
    return problem ? `${relative(reader.root, file)} cannot be read (${problem})` : [];
  });
}

function mcpProblemAt(workspace: Workspace, reader: Reader, file: string): string | undefined {
  const unparsed = settingsProblemAt(workspace, file);
  if (unparsed) return unparsed.message;
  const [values, key] = [reader.valuesIn(file), keyOf(reader)];
  if (key in values) return isObject(values[key]) ? undefined : `${key} must hold each server under its name`;
  const needsKey = file.endsWith("mcp.json") && !reader.installed && !reader.runtime.mcp!.mayLackKey;
  const other = Object.keys(values).find((each) => SERVERS_KEY.test(each) || (needsKey && isObject(values[each])));
  return other && `it has "${other}", where ${reader.runtime.title} reads "${key}"`;
}

function keyOf({ installed, runtime }: Reader): string {
  return installed ? "mcpServers" : runtime.mcp!.key;
}

function tableIn(reader: Reader, file: string, { mayLackKey }: McpRules): unknown {
  const values = reader.valuesIn(file);
  if (keyOf(reader) in values) return values[keyOf(reader)];
  return (
    (reader.installed ?? mayLackKey) && Object.fromEntries(Object.entries(values).filter(([, each]) => isObject(each)))
  );
}

function tablesOf(workspace: Workspace, reader: Reader, rules: McpRules): [file: string, entries: Values][] {
  const { installed } = reader;
  const tables = mcpFilesOf(workspace, reader).map((file): [string, unknown] => [
    file,
    !mcpProblemAt(workspace, reader, file) && tableIn(reader, file, rules),
  ]);
  if (installed)
    tables.push(...[installed.servers].flat().map((inline): [string, unknown] => [installed.manifest, inline]));
  const personal = !installed && rules.personal?.(reader);
  if (personal) tables.push([personal.file, personal.entries]);
  return tables.filter((table): table is [string, Values] => isObject(table[1]));
}

function maskedLaunch(launch: Launch): Launch {
  return "url" in launch
    ? { url: masked(launch.url), headers: maskedValues(launch.headers) }
    : { ...launch, command: maskedWords(launch.command), env: maskedValues(launch.env) };
}

/** The same when a secret is changed, or the keys are put in another order. */
export function launchDigest(launch: Launch): string {
  const shown = maskedLaunch(launch);
  const [target, values] = "url" in shown ? [shown.url, shown.headers] : [[shown.command, shown.cwd], shown.env];
  return digestOf(JSON.stringify([target, Object.entries(values).sort()]));
}

export type ServerState =
  | { state: "missing" }
  | { state: "unusable"; cause: string }
  | { state: "current"; capture: ServerCapture }
  /** `borrowed` is a capture made from another runtime's entry, which starts the server in another way. */
  | { state: "stale" | "borrowed"; capture: ServerCapture; cause: string };

export function stateOf(workspace: Workspace, { launch, file, reader, capturePath: path }: McpServer): ServerState {
  const found = captureAt(workspace, path);
  if (!found) return { state: "missing" };
  const { capture } = found;
  const shown = relative(reader.root, path);
  if (!capture) return { state: "unusable", cause: `${shown} cannot be read: ${captureProblemAt(workspace, path)}` };
  if (capture.kind !== "mcp") return { state: "unusable", cause: `${shown} is the capture of a command` };
  const [digest, entries] = [launch && launchDigest(launch), Object.entries(capture.configurations)];
  const changed = entries.some(([, each]) => each === digest)
    ? changedSources(workspace, path, capture.sources)
    : `its entry in ${relative(reader.root, file)} has changed`;
  if (changed) return { state: "stale", capture, cause: changed };
  const [started, used] = entries[0]!;
  return used === digest ? { state: "current", capture } : { state: "borrowed", capture, cause: started };
}
