import { InputError } from "../errors";
import { childPath, dirname, resolve, selfAndAncestors } from "../files/paths";
import type { McpServer } from "../inventory/servers/mcpServers";
import type { Workspace } from "../project/workspace";
import { mapLaunch } from "../runtimes/kit/mcp";
import type { Launch } from "../runtimes/runtime";
import { textOnDisk, variablesIn, type Variables } from "./envFiles";

const REFERENCE = /\$\{(?:env:)?([\w:.-]+?)(?::-([^}]*))?\}|\{file:([^}]+)\}/g;

export interface Expanded {
  launch: Launch;
  /** What was filled in, by where it came from. */
  filled: Variables;
  /** Which files were read, and what could not be filled in, a line each. */
  notes: string[];
}

/** The launch as its runtime would start it. A variable that is not set stays as it is written. */
export function expanded(workspace: Workspace, { name, entry, file, reader }: McpServer, written: Launch): Expanded {
  const { root, runtime } = reader;
  const { envFile, fileReferences, variableFiles = [] } = runtime.mcp!.fills ?? {};
  const { home } = workspace.options;
  const [filled, unset, read] = [{} as Variables, new Set<string>(), new Set<string>()];
  const atHome = (text: string): string => text.replace(/^~(?=\/)/, () => home ?? "~");
  const needed = <Content>(path: string, content: Content | undefined): Content => {
    if (content === undefined) throw new InputError(`The entry of ${name} names ${path}, which cannot be read.`);
    read.add(path);
    return content;
  };

  const nearest = [...selfAndAncestors(root), ...(home ? [home] : [])]
    .flatMap((folder) => variableFiles.map((each) => childPath(folder, each)))
    .find((path) => workspace.kindOf(path) === "file");
  const places = { workspaceFolder: root, CLAUDE_PROJECT_DIR: root, CLAUDE_PLUGIN_ROOT: root, PLUGIN_ROOT: root };
  const given = { ...(nearest && needed(nearest, variablesIn(workspace, nearest))), ...process.env };
  const known: Variables = { ...given, ...places, userHome: home };
  const fill = (text: string): string =>
    atHome(text).replace(REFERENCE, (whole, variable: string, fallback?: string, named?: string) => {
      if (named !== undefined) {
        const path = resolve(dirname(file), atHome(named));
        if (fileReferences) return (filled[`file ${read.size + 1}`] = needed(path, textOnDisk(workspace, path)).trim());
        unset.add("{file:…}");
        return whole;
      }
      const value = fallback === undefined ? known[variable] : known[variable] || fallback;
      if (value === undefined) unset.add(variable);
      if (variable in given) filled[variable] = value;
      return value ?? whole;
    });

  const launch = mapLaunch(written, fill);
  const namesEnvFile = typeof entry.envFile === "string" && "env" in launch;
  if (namesEnvFile && envFile) {
    const path = resolve(root, fill(entry.envFile as string));
    launch.env = { ...(needed(path, variablesIn(workspace, path)) as Record<string, string>), ...launch.env };
  }
  const notes = [
    read.size > 0 && `With values from: ${[...read].join(", ")}`,
    namesEnvFile && !envFile && `Its envFile is not read, since ${runtime.title} has no such setting.`,
    unset.size > 0 && `Not set, and left as written: ${[...unset].join(", ")}`,
  ];
  return { launch, filled, notes: notes.filter((note) => note !== false) };
}
