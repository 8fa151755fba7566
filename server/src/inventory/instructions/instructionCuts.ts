import { isRefusal, type Limit, type LimitName } from "../../runtimes/runtime";
import { countChars, countLines, offsetAfterBytes, offsetAfterChars, offsetAfterLines } from "../../text/counting";
import { childPath, dirname, selfAndAncestors } from "../../files/paths";
import type { Workspace } from "../../project/workspace";
import { itemsOf, loadingOf, type Instructions } from "./instructions";
import type { Reader } from "../readers/readers";
import { foldersAbove } from "./startingPaths";

const UNITS = {
  lines: { count: countLines, offsetAfter: offsetAfterLines },
  chars: { count: countChars, offsetAfter: offsetAfterChars },
  bytes: { count: (text: string): number => Buffer.byteLength(text), offsetAfter: offsetAfterBytes },
};

/** A text against one of its runtime's limits. */
export interface LimitUse {
  name: LimitName;
  limit: Limit;
  unit: keyof typeof UNITS;
  observed: number;
  /** How much of `observed` the files in the folders above account for. */
  spentAbove: number;
  /** Past it nothing is cut. */
  isAdvice: boolean;
}

/** Nothing where the reader has no such limit. A limit's name ends in its unit. */
export function limitUse(reader: Reader, name: LimitName, texts: readonly string[], spentAbove = 0): LimitUse[] {
  const limit = reader.limit(name);
  const unit = name.slice(name.lastIndexOf("_") + 1) as LimitUse["unit"];
  const observed = texts.reduce((sum, text) => sum + UNITS[unit].count(text), spentAbove);
  return limit ? [{ name, limit, unit, observed, spentAbove, isAdvice: name.includes("_advice_") }] : [];
}

export function limitUses(workspace: Workspace, instructions: Instructions): LimitUse[] {
  const { reader, loading, item } = instructions;
  const { path, text } = item.source;
  return (loading.limits ?? []).flatMap((name) => {
    // An import loads with its file, so it counts towards the advice on lines for that file.
    if (name === "instructions_advice_lines")
      return limitUse(
        reader,
        name,
        itemsOf(instructions).map(({ size }) => size.text),
      );
    if (name === "instructions_advice_chars") return limitUse(reader, name, [item.size.text]);
    return limitUse(
      reader,
      name,
      [text],
      name === "instructions_chain_bytes" ? bytesAbove(workspace, reader, path) : 0,
    );
  });
}

/** Where in the text the limit is reached. */
export function offsetOfLimit(text: string, { unit, limit, spentAbove }: LimitUse): number {
  return UNITS[unit].offsetAfter(text, Math.max(0, Math.floor(limit.value) - spentAbove));
}

/** What is left of a file after its runtime's cuts, or nothing if there is no cut. */
export function textAfterCuts(workspace: Workspace, instructions: Instructions): string | undefined {
  const { text } = instructions.item.source;
  const ends = limitUses(workspace, instructions)
    .filter(({ isAdvice, observed, limit }) => !isAdvice && observed > limit.value)
    .map((use) => (use.name === "instructions_file_bytes" ? 0 : offsetOfLimit(text, use)));
  return ends.length > 0 ? text.slice(0, Math.min(...ends)) : undefined;
}

function bytesAbove(workspace: Workspace, reader: Reader, path: string): number {
  const top = foldersAbove(workspace, reader)[0] ?? reader.root;
  const isLoaded = (file: string): boolean => {
    const loading = workspace.exists(file) ? loadingOf(workspace, reader, file) : undefined;
    return loading !== undefined && !isRefusal(loading);
  };
  return [...selfAndAncestors(dirname(path), top)]
    .slice(1)
    .flatMap((folder) => reader.runtime.instructions.places(reader).map((name) => childPath(folder, name)))
    .filter(isLoaded)
    .reduce((sum, file) => sum + Buffer.byteLength(workspace.read(file)?.text ?? ""), 0);
}
