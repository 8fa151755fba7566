import { RUNTIMES } from "../runtimes/runtimes";
import { parseValues } from "../text/dataFiles";
import type { Problem } from "../text/yaml";
import type { Workspace } from "../workspace/workspace";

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

/** Why such a file, which exists, tells nothing. */
export function settingsProblemAt(workspace: Workspace, path: string): Problem | undefined {
  if (!workspace.exists(path)) return undefined;
  const source = workspace.read(path);
  return source
    ? parseValues(source).problem
    : { message: workspace.problemReading(path)!, span: { start: 0, end: 0 } };
}
