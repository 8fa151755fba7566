import { isFirstSight } from "../../../../shared/src/collections";
import { LOADS } from "../../../../shared/src/items";
import { isRefusal, type Framing, type Tokens } from "../../runtimes/runtime";
import { relative } from "../../files/paths";
import type { Workspace } from "../../project/workspace";
import { textAfterCuts } from "../instructions/instructionCuts";
import { itemsOf, loadedBy, loadingOf, type Instructions } from "../instructions/instructions";
import { framingItem, sharedSize, type Item } from "../item";
import { listedBy, listingsOf } from "../listings/listings";
import { mcpDeliveryOf } from "../servers/mcpItems";
import { perReader, type Reader } from "../readers/readers";
import { startingPaths } from "../instructions/startingPaths";

/** Instructions as a reader is sent them: each file once, after any cut. */
export interface Delivery {
  items: Item[];
  /** What is cut or cannot be read, a sentence each. */
  notes: string[];
  /** What goes around those that load always. */
  framing: Item[];
}

/** All that a project adds to a reader's first request. Finding it takes no search of the project. */
export const standingOf = perReader((workspace, reader): Item[] => {
  const { items, framing } = startingInstructions(workspace, reader);
  return [
    ...items,
    ...listedBy(workspace, reader).map(({ item }) => item),
    ...mcpDeliveryOf(workspace, reader).items,
    ...framing,
    ...listingsOf(workspace, reader).flatMap((listing) => listing.framing),
    ...ownFraming(workspace, reader),
  ].filter(({ load }) => load === "always");
});

const ownFraming = perReader((_, reader): Item[] =>
  (reader.runtime.framing?.(reader) ?? []).flatMap((framing) => framingItem(reader.root, reader.tokenizer, framing)),
);

export const startingInstructions = perReader((workspace, reader): Delivery =>
  deliveryOf(workspace, reader, startingPaths(workspace, reader)),
);

export function deliveryOf(workspace: Workspace, reader: Reader, paths: readonly string[]): Delivery {
  const [items, notes, frames, mentions] = [[] as Item[], [] as string[], [] as string[], [] as string[]];
  const own: Framing[] = [];
  const [seenFiles, seenTexts] = [new Set<string>(), new Set<string>()];
  const loaded = paths.flatMap(
    (path) => loadedBy(workspace, reader, path) ?? noteUnread(workspace, reader, path, notes),
  );

  // A file that loads in two ways is paid for from the sooner.
  for (const instructions of loaded.sort((a, b) => LOADS.indexOf(a.loading.load) - LOADS.indexOf(b.loading.load))) {
    const { loading, item, imports } = instructions;
    if (loading.mention) mentions.push(loading.mention);
    if (!item.size.text.trim() || (loading.onceIfEqual && !isFirstSight(seenTexts, item.size.text.trim()))) continue;
    const sent = afterCuts(workspace, instructions, notes).filter(
      (each) =>
        (each !== item && loading.imports?.repeats) || isFirstSight(seenFiles, workspace.realPath(each.source.path)),
    );
    items.push(...sent);
    if (loading.load !== "always" || sent.length === 0) continue;
    if (sent[0]!.source === item.source && loading.frame) frames.push(loading.frame);
    if (loading.framing) own.push(loading.framing);
    for (const each of imports) {
      const frame =
        each.outcome === "missing" ? loading.imports!.failure : sent.includes(each.item!) && loading.imports!.frame;
      if (frame) frames.push(frame(each.path, each.target));
    }
  }
  const { heading, mentionsHeading } = reader.runtime.instructions;
  const framed = (name: string, texts: string[], fixed?: Tokens): Framing =>
    texts.length > 0 ? { name, text: texts.join(""), fixed } : { name };
  const framing = [
    framed("Headings around instructions", frames, heading),
    framed("Table of rules for some paths", mentions, mentionsHeading),
    ...own,
  ];
  return { items, notes, framing: framing.flatMap((each) => framingItem(reader.root, reader.tokenizer, each)) };
}

function noteUnread(workspace: Workspace, reader: Reader, path: string, notes: string[]): never[] {
  const loading = loadingOf(workspace, reader, path);
  const problem = loading && !isRefusal(loading) && workspace.problemReading(path);
  if (problem) notes.push(`${relative(reader.root, path)} is left out: ${problem}.`);
  return [];
}

function afterCuts(workspace: Workspace, instructions: Instructions, notes: string[]): Item[] {
  const { item, imports } = instructions;
  for (const { path, outcome } of imports) {
    if (outcome !== "missing" || workspace.kindOf(path) !== "file") continue;
    notes.push(`${relative(instructions.reader.root, path)} is left out: ${workspace.problemReading(path)}.`);
  }
  const kept = textAfterCuts(workspace, instructions);
  if (kept === undefined) return itemsOf(instructions);
  notes.push(kept ? `${item.name} is cut, and only the part that loads is counted.` : `${item.name} is not loaded.`);
  return kept ? [{ ...item, size: sharedSize(workspace, kept, item.size.tokenizer) }] : [];
}
