import { dirname } from "pathe";
import { formatNumber } from "../../../shared/src/format";
import { LOADS, type Load } from "../../../shared/src/items";
import type { Runtime } from "../runtimes/runtime";
import { RUNTIMES } from "../runtimes/runtimes";
import { Size } from "../text/size";
import { childPath, isFileSystemRoot, isWithin, selfAndAncestors } from "../workspace/paths";
import { filesUnder, rootOf } from "../workspace/search";
import type { Workspace } from "../workspace/workspace";
import type { Account } from "./accounts";
import { unlessUnreadable } from "./fileItems";
import { textAfterCuts } from "./instructionCuts";
import { importedItems, instructionsAt, loadedBy, type Instructions } from "./instructions";
import type { Item } from "./item";
import { listingIn, listingItem, listingsWith, type Listing } from "./listings";
import { caveatOf, runtimesFor } from "./runtimeUse";
import { skillAt } from "./skills";

interface Scope {
  files: readonly string[];
  /** The whole project is asked about, so what it inherits and what the search skips count too. */
  whole: boolean;
  user?: boolean;
}

/** For each runtime that a project uses, the instructions and the skill listing that it loads. */
export function runtimeAccounts(workspace: Workspace, root: string, { files, whole, user }: Scope): Account[] {
  const instructions = files.flatMap((path) => unlessUnreadable(() => instructionsAt(workspace, path)) ?? []);
  const skills = files.filter((path) => skillAt(workspace, path));
  const listings = new Set(skills.flatMap((path) => listingsWith(workspace, path)));
  const inUse = runtimesFor(workspace, childPath(root, "AGENTS.md"));
  const home = user ? workspace.options.home : undefined;

  return RUNTIMES.flatMap((runtime): Account[] => {
    const inherits = whole && inUse.includes(runtime);
    const ofUser =
      home && (inUse.includes(runtime) || runtime.marks.some((mark) => workspace.exists(childPath(home, mark))));
    const inherited = [
      ...(inherits && runtime.readsAboveRoot ? filesAbove(runtime, root) : []),
      ...(ofUser ? userFiles(workspace, runtime, home) : []),
    ].flatMap((path) => loadedBy(workspace, runtime, path) ?? []);
    const ownListings = new Set([
      ...[...listings].filter((listing) => listing.runtime === runtime),
      ...(inherits ? [listingIn(workspace, runtime, root)] : []),
      ...(ofUser ? [listingIn(workspace, runtime, home)] : []),
    ]);

    const notes: string[] = [];
    const atStart = [...ownListings].filter(({ project }) => project === root || project === home);
    const items = [
      ...[...instructions, ...inherited]
        .filter((each) => each.runtime === runtime)
        .flatMap((each) => asPartOf(workspace, root, each, deliveredItems(workspace, each, notes))),
      ...[...ownListings].flatMap((each) =>
        listedItems(workspace, each, atStart.includes(each) ? "always" : "on_activation"),
      ),
    ];
    // A file that loads in two ways is paid for from the sooner.
    const soonestLast = items.toSorted((a, b) => LOADS.indexOf(a.load) - LOADS.indexOf(b.load)).reverse();
    const once = new Map(soonestLast.map((item) => [workspace.realPath(item.source.path), item]));
    notes.push(...overflowNote(runtime, atStart));
    if (!whole) notes.push("Only the paths given are counted. The rest of the project may load more.");
    return once.size > 0
      ? [{ name: runtime.title, kind: "runtime", path: root, items: [...once.values()], notes }]
      : [];
  });
}

/** What a repository inside the project loads always, the project loads only once the agent works there. */
function asPartOf(workspace: Workspace, root: string, { item }: Instructions, items: Item[]): Item[] {
  const ownRoot = rootOf(workspace, item.source.path);
  if (ownRoot === root || !isWithin(root, ownRoot) || item.load !== "always") return items;
  return items.map((each) => ({ ...each, load: "on_activation" }));
}

function filesAbove(runtime: Runtime, root: string): string[] {
  const names = runtime.loadsByName.filter((name) => name.endsWith(".md"));
  const folders = isFileSystemRoot(root) ? [] : [...selfAndAncestors(dirname(root))];
  return folders.flatMap((folder) => names.map((name) => childPath(folder, name)));
}

function userFiles(workspace: Workspace, runtime: Runtime, home: string): string[] {
  return runtime.userInstructions
    .map((path) => childPath(home, path))
    .flatMap((path) => (workspace.kindOf(path) === "folder" ? filesUnder(workspace, path) : [path]));
}

function deliveredItems(workspace: Workspace, instructions: Instructions, notes: string[]): Item[] {
  const { item } = instructions;
  const kept = textAfterCuts(workspace, instructions);
  if (kept === undefined) return [item, ...importedItems(instructions)];
  notes.push(kept ? `${item.name} is cut, and only the part that loads is counted.` : `${item.name} is not loaded.`);
  return kept ? [{ ...item, size: new Size(kept, item.size.tokenizer) }] : [];
}

function listedItems(workspace: Workspace, { entries }: Listing, load: Load): Item[] {
  return [...entries.values()].map(({ path, text }) => ({
    ...listingItem(workspace, skillAt(workspace, path)!, text),
    load,
  }));
}

function overflowNote(runtime: Runtime, listings: readonly Listing[]): string[] {
  const size = listings.reduce((sum, listing) => sum + listing.size, 0);
  const budget = listings[0]?.budget;
  if (!budget || size <= budget.value) return [];
  const unit = runtime.skills.unit === "bytes" ? "bytes" : "characters";
  return [
    `The skill listing is counted whole, at ${formatNumber(size)} ${unit}. ${runtime.title} allows ` +
      `${formatNumber(budget.value)}, so ${runtime.skills.overflow}.${caveatOf(budget)}`,
  ];
}
