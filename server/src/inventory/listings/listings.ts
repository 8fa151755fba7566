import { frontmatterOf } from "../../documents/frontmatter";
import { valueSpan } from "../../documents/skill";
import { dirname, relative } from "../../files/paths";
import { settingsFor } from "../../project/settings";
import { query, type Workspace } from "../../project/workspace";
import { cutBy } from "../../runtimes/kit/cut";
import type { Cut, ListingEntry, ListingRules, Overflow, Refusal } from "../../runtimes/runtime";
import type { Size } from "../../text/size";
import type { SourceText, Span } from "../../text/sourceText";
import { framingItem, sharedSize, type Item } from "../item";
import { perReader, type Reader } from "../readers/readers";
import { enclosingSkill, skillAt } from "../skills/skills";
import { shelvedAs, shelvedFor, verdictOn, type Shelved } from "./shelves";

/** One of a reader's lists of skills, commands or subagents. */
export interface Listing {
  reader: Reader;
  /** By each file's real path, in the order sent. */
  listed: Map<string, Listed>;
  /** From the real path of each file that lost its name to another, to that other. */
  shadowed: Map<string, ListingEntry>;
  framing: Item[];
  overflow?: Overflow;
}

export interface Listed {
  /** Before any cut. */
  entry: ListingEntry;
  /** The length of its line, had the listing room for it. */
  wanted: number;
  /** As it is sent. */
  item: Item;
}

/** It depends on each file's verdict alone, so an edit to a body leaves it as it is. */
export const listingsOf = perReader((workspace, reader): Listing[] =>
  reader.runtime.listings.map((rules) => listingOf(workspace, reader, rules)),
);

/** The entries of all its listings. */
export function listedBy(workspace: Workspace, reader: Reader): Listed[] {
  return listingsOf(workspace, reader).flatMap(({ listed }) => [...listed.values()]);
}

function listingOf(workspace: Workspace, reader: Reader, rules: ListingRules): Listing {
  const { entries, shadowed } = entriesOf(workspace, reader, rules);
  const all = [...entries].map(([real, entry]) => {
    const cut = { ...entry, description: descriptionCut(reader, entry)?.kept ?? entry.description };
    return { real, entry, cut, line: rules.line(cut) };
  });
  const atStart = all.filter(({ entry }) => (entry.load ?? "always") === "always");
  const [cutEntries, lines] = [atStart.map(({ cut }) => cut), atStart.map(({ line }) => line)];
  const layout = (lines.length > 0 && rules.lay?.(cutEntries, lines, reader)) || {};
  const sent = new Map(atStart.map(({ real }, index) => [real, layout.lines?.[index]]));
  const listed = all.map(({ real, entry, line }): [string, Listed] => {
    const item = listedItem(workspace, entry, sharedSize(workspace, sent.get(real) ?? line, reader.tokenizer));
    return [real, { entry, wanted: line.length, item }];
  });
  const framing = layout.framing ? framingItem(reader.root, reader.tokenizer, layout.framing) : [];
  return { reader, listed: new Map(listed), shadowed, framing, overflow: layout.overflow };
}

export function descriptionCut(reader: Reader, { kind, description }: ListingEntry): Cut | undefined {
  return kind === "subagent" ? undefined : cutBy(reader, "listing_description_chars", description);
}

function entriesOf(
  workspace: Workspace,
  reader: Reader,
  { shelves, keepsEqualNames, configured }: ListingRules,
): { entries: Map<string, ListingEntry>; shadowed: Listing["shadowed"] } {
  const [byName, shadowed] = [new Map<string, [string, ListingEntry]>(), new Map<string, ListingEntry>()];
  for (const [real, { shelf }] of shelvedFor(workspace, reader)) {
    const entry = shelves.includes(shelf) && verdictOn(workspace, reader, real).entry;
    if (!entry) continue;
    const earlier = byName.get(entry.name);
    if (earlier) shadowed.set(real, earlier[1]);
    else byName.set(keepsEqualNames ? real : entry.name, [real, entry]);
  }
  const path = reader.settingsFiles.findLast((file) => workspace.exists(file));
  for (const each of (path && configured?.(reader)) || []) {
    const entry = { ...each, kind: shelves[0]!.kind, path: path!, folder: dirname(path!) };
    if (!byName.has(each.name) && !reader.runtime.hiding?.isHidden(entry.kind, each.name, reader))
      byName.set(each.name, [`${path}#${each.name}`, entry]);
  }
  const rank = ({ kind }: ListingEntry): number => shelves.findIndex((shelf) => shelf.kind === kind);
  const sorted = [...byName.values()].sort(([, a], [, b]) => rank(a) - rank(b) || a.name.localeCompare(b.name));
  return { entries: new Map(sorted), shadowed };
}

/** Its place is looked up when it is shown, so that the listing need not depend on each version of the file. */
function listedItem(workspace: Workspace, { kind, name, path, load = "always" }: ListingEntry, size: Size): Item {
  return {
    kind: `${kind}-listing`,
    name,
    load,
    size,
    broughtBy: path,
    get source() {
      return workspace.read(path)!;
    },
    get span() {
      return descriptionSpan(this.source);
    },
  };
}

function descriptionSpan(source: SourceText): Span {
  const frontmatter = frontmatterOf(source);
  return valueSpan(frontmatter, "description") ?? valueSpan(frontmatter, "name") ?? source.lineSpan(0);
}

/** Each listing that has a line for the file. */
export function listedAs(workspace: Workspace, path: string): (Listed & { listing: Listing })[] {
  return shelvedAs(workspace, path).flatMap(({ reader }) =>
    listingsOf(workspace, reader).flatMap((listing) => {
      const listed = listing.listed.get(workspace.realPath(path));
      return listed ? { ...listed, listing } : [];
    }),
  );
}

/** Why a reader does not load a file that lies on one of its shelves. */
export function refusalOf(workspace: Workspace, { reader, path, place }: Shelved): Refusal | undefined {
  const real = workspace.realPath(path);
  const winner = listingsOf(workspace, reader).flatMap(({ shadowed }) => shadowed.get(real) ?? [])[0];
  // Copies in the folders of several runtimes are meant to be one.
  const isCopy = (): boolean =>
    winner!.folder !== place.folder && workspace.read(winner!.path)?.text === workspace.read(path)?.text;
  if (!winner || isCopy()) return verdictOn(workspace, reader, real).refusal;
  const other = relative(winner.folder === place.folder ? place.folder : reader.root, winner.path);
  return { cause: `${other} has the same name, and it keeps only one of them`, key: "name" };
}

/** A file's own figure for its line: the longest that a reader sends. Nothing where it is known that none does. */
export const listingItemOf = query((workspace, path): Item | undefined => {
  const source = workspace.read(path);
  if (!source) return undefined;
  const [longest] = listedAs(workspace, path).sort((a, b) => b.item.size.text.length - a.item.size.text.length);
  const own = longest?.item ?? unlistedSkill(workspace, path);
  if (!own) return undefined;
  const { kind, name, load, size } = own;
  const { tokenizer } = settingsFor(workspace, path);
  return { kind, name, load, source, span: descriptionSpan(source), size: sharedSize(workspace, size.text, tokenizer) };
});

/** A skill in a library is taken to cost its name and description wherever it is installed. */
function unlistedSkill(
  workspace: Workspace,
  path: string,
): (Pick<Item, "kind" | "name" | "load"> & { size: { text: string } }) | undefined {
  const skill = skillAt(workspace, path);
  if (!skill || skill.isAgentFile || shelvedAs(workspace, path).length > 0 || enclosingSkill(workspace, dirname(path)))
    return undefined;
  if (skill.frontmatter.values["disable-model-invocation"] === true) return undefined;
  const text = [skill.name, skill.description?.text].filter(Boolean).join(": ");
  return { kind: "skill-listing", name: skill.name, load: "always", size: { text } };
}
