import { sumOf } from "../../../../shared/src/collections";
import { childPath, dirname, selfAndAncestors } from "../../files/paths";
import type { Workspace } from "../../project/workspace";
import { cutBy } from "../../runtimes/kit/cut";
import { isRefusal, type Cut } from "../../runtimes/runtime";
import type { Reader } from "../readers/readers";
import { itemsOf, loadingOf, type Instructions } from "./instructions";
import { foldersAbove } from "./startingPaths";

/** The file against each of its runtime's limits. Advice is about the text that is sent, and a cut about the file. */
export function cutsOf(workspace: Workspace, instructions: Instructions): Cut[] {
  const { reader, loading, item } = instructions;
  return (loading.limits ?? []).flatMap((name): Cut | [] => {
    const spent = name === "instructions_chain_bytes" ? bytesAbove(workspace, reader, item.source.path) : 0;
    const cut = cutBy(reader, name, name.includes("_advice_") ? item.size.text : item.source.text, { spent });
    if (!cut || name !== "instructions_advice_lines") return cut ?? [];
    // An import loads with its file, so it counts towards the advice on lines for that file.
    return { ...cut, observed: sumOf(itemsOf(instructions), ({ size }) => size.lines) };
  });
}

/** What is left of a file after its runtime's cuts, or nothing if there is no cut. */
export function textAfterCuts(workspace: Workspace, instructions: Instructions): string | undefined {
  const cuts = cutsOf(workspace, instructions).filter(
    ({ effect, observed, cap }) => effect !== "advice" && observed > cap.value,
  );
  return cuts.map(({ kept }) => kept).sort((a, b) => a.length - b.length)[0];
}

function bytesAbove(workspace: Workspace, reader: Reader, path: string): number {
  const top = foldersAbove(workspace, reader)[0] ?? reader.root;
  const isLoaded = (file: string): boolean => {
    const loading = workspace.exists(file) ? loadingOf(workspace, reader, file) : undefined;
    return loading !== undefined && !isRefusal(loading);
  };
  const above = [...selfAndAncestors(dirname(path), top)]
    .slice(1)
    .flatMap((folder) => reader.runtime.instructions.places(reader).map((name) => childPath(folder, name)))
    .filter(isLoaded);
  return sumOf(above, (file) => Buffer.byteLength(workspace.read(file)?.text ?? ""));
}
