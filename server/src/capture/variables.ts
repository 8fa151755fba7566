import { mapLaunch } from "../runtimes/kit/mcp";
import type { Launch } from "../runtimes/runtime";

const VARIABLE = /\$\{(?:env:)?([\w:.-]+?)(?::-([^}]*))?\}/g;

/** The launch with its variables filled in. One that is not set stays as it is written, and is named in `unset`. */
export function expanded(launch: Launch, root: string, home = "~"): { launch: Launch; unset: string[] } {
  const known: NodeJS.ProcessEnv = {
    ...process.env,
    ...{ workspaceFolder: root, CLAUDE_PROJECT_DIR: root, CLAUDE_PLUGIN_ROOT: root, PLUGIN_ROOT: root, userHome: home },
  };
  const unset = new Set<string>();
  const fill = (whole: string, name: string, fallback?: string): string => {
    const value = fallback === undefined ? known[name] : known[name] || fallback;
    if (value === undefined) unset.add(name);
    return value ?? whole;
  };
  const filled = mapLaunch(launch, (text) => text.replace(/^~(?=\/)/, () => home).replace(VARIABLE, fill));
  return { launch: filled, unset: [...unset] };
}
