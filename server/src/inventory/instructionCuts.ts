import { dirname } from "pathe";
import { CODEX_FILES } from "../runtimes/codex";
import type { Limit, LimitName } from "../runtimes/runtime";
import { countLines, offsetAfterBytes, offsetAfterLines } from "../text/counting";
import { childPath, selfAndAncestors } from "../workspace/paths";
import { rootOf } from "../workspace/search";
import { settingsFor } from "../workspace/settings";
import type { Workspace } from "../workspace/workspace";
import { importedItems, type Instructions } from "./instructions";
import { limitOf } from "./runtimeUse";

/** An instructions file against one of its runtime's limits. */
export interface LimitUse {
  name: LimitName;
  limit: Limit;
  unit: "lines" | "bytes";
  observed: number;
  /** How much of `observed` the files in the folders above account for. */
  spentAbove: number;
}

export function limitUses(workspace: Workspace, instructions: Instructions): LimitUse[] {
  const { runtime, loading, item } = instructions;
  const { path, text } = item.source;
  return (loading.limits ?? []).flatMap((name) => {
    const limit = limitOf(runtime, name, settingsFor(workspace, path));
    if (!limit) return [];
    const unit = name.endsWith("_lines") ? "lines" : "bytes";
    const spentAbove = name === "instructions_chain_bytes" ? bytesAbove(workspace, path) : 0;
    // An import loads with its file, so it counts towards the advice for that file.
    const observed =
      name === "instructions_advice_lines"
        ? [item, ...importedItems(instructions)].reduce((sum, { size }) => sum + size.lines, 0)
        : spentAbove + (unit === "lines" ? countLines(text) : Buffer.byteLength(text));
    return [{ name, limit, unit, observed, spentAbove }];
  });
}

/** Where in the file's text the limit is reached. */
export function offsetOfLimit(text: string, { unit, limit, spentAbove }: LimitUse): number {
  return (unit === "lines" ? offsetAfterLines : offsetAfterBytes)(
    text,
    Math.max(0, Math.floor(limit.value) - spentAbove),
  );
}

/** What is left of a file after its runtime's cuts, or nothing if there is no cut. */
export function textAfterCuts(workspace: Workspace, instructions: Instructions): string | undefined {
  const { text } = instructions.item.source;
  const ends = limitUses(workspace, instructions)
    .filter(({ name, observed, limit }) => name !== "instructions_advice_lines" && observed > limit.value)
    .map((use) => (use.name === "instructions_file_bytes" ? 0 : offsetOfLimit(text, use)));
  return ends.length > 0 ? text.slice(0, Math.min(...ends)) : undefined;
}

function bytesAbove(workspace: Workspace, path: string): number {
  const folders = [...selfAndAncestors(dirname(path))];
  const repository = folders.find((folder) => workspace.exists(childPath(folder, ".git")));
  return folders
    .slice(1, folders.indexOf(repository ?? rootOf(workspace, path)) + 1)
    .map((folder) => CODEX_FILES.map((name) => workspace.read(childPath(folder, name))).find(Boolean))
    .reduce((sum, source) => sum + Buffer.byteLength(source?.text ?? ""), 0);
}
