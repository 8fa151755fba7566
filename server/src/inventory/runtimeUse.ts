import { isDeepStrictEqual } from "node:util";
import { dirname } from "pathe";
import type { Limit, LimitName, Runtime } from "../runtimes/runtime";
import { RUNTIMES } from "../runtimes/runtimes";
import { childPath, isFileSystemRoot } from "../workspace/paths";
import { rootOf } from "../workspace/search";
import { settingsFor, type Settings } from "../workspace/settings";
import { query, type Workspace } from "../workspace/workspace";

/** The runtimes whose caps apply to a file: those configured, else those with a mark between it and the root. */
export function runtimesFor(workspace: Workspace, path: string): Runtime[] {
  const ids = settingsFor(workspace, path).runtimes ?? markedAtOrAbove(workspace, dirname(path));
  return RUNTIMES.filter(({ id }) => ids.includes(id));
}

const markedAtOrAbove: (workspace: Workspace, folder: string) => string[] = query((workspace, folder) => {
  const isTop = rootOf(workspace, folder) === folder && !folder.includes("/skills/");
  const above = isTop || isFileSystemRoot(folder) ? [] : markedAtOrAbove(workspace, dirname(folder));
  const names = new Set(workspace.entriesOf(folder).map(({ name }) => name));
  const has = (mark: string): boolean => names.has(mark.split("/")[0]!) && workspace.exists(childPath(folder, mark));
  return RUNTIMES.filter(({ id, marks }) => above.includes(id) || marks.some(has)).map(({ id }) => id);
}, isDeepStrictEqual);

/** A runtime's limit, as the configuration or else the runtime's own settings (`own`) replace it. */
export function limitOf(runtime: Runtime, name: LimitName, settings: Settings, own?: unknown): Limit | undefined {
  const limit = runtime.limits[name];
  const configured = settings.runtimeLimits[runtime.id]?.[name];
  if (!limit || configured === null) return undefined;
  if (configured !== undefined) return { ...limit, value: configured, source: "your configuration", secondHand: false };
  return typeof own === "number" && own > 0 ? { ...limit, value: own } : limit;
}

/** A sentence to follow a figure that is not the vendor's own word. */
export function caveatOf(limit: Limit): string {
  return limit.secondHand ? ` This limit is known second-hand (${limit.source}).` : "";
}
