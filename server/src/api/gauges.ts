import { sumOf } from "../../../shared/src/collections";
import { percentOf } from "../../../shared/src/format";
import { isPartial, type Account } from "../inventory/accounts/account";
import { accountsDeclaredIn } from "../inventory/accounts/agentAccounts";
import { agentsPromptedIn, isPromptInCode } from "../inventory/agents/codeAgents";
import { toolsWrittenIn } from "../inventory/agents/tools";
import {
  heaviest,
  importersOf,
  instructionsAt,
  itemsOf,
  namesOf,
  ownItemsOf,
} from "../inventory/instructions/instructions";
import { tokensIn, type Item } from "../inventory/item";
import { listedAs, listingItemOf } from "../inventory/listings/listings";
import { shelvedBody } from "../inventory/listings/shelvedFiles";
import type { Measure } from "../inventory/measures/measure";
import type { Reader } from "../inventory/readers/readers";
import { declaredReferences, declarersOf, promptFileOf } from "../inventory/skills/references";
import { skillAt } from "../inventory/skills/skills";
import { query, type Workspace } from "../project/workspace";
import { enforcedMeasures } from "../rules/findings";
import type { Span } from "../text/sourceText";

/** An item against its budgets, at the place in a file where an editor shows it. */
export interface Gauge {
  label: string;
  anchor: Span;
  item: Item;
  readings: Reading[];
  /** What loads with the item, and is counted in its tokens. */
  parts?: Item[];
  /** Where it stands for all that an agent or a server sends. `item` is then only the first of those. */
  account?: Account;
  /** What each runtime is sent of the same, in its own tokens. */
  sent?: { reader: Reader; items: Item[] }[];
}

export type Reading = Pick<Measure, "unit" | "observed" | "limit">;

/** Empty for a file that no model is sent. */
export const gaugesOn = query((workspace, path): Gauge[] => {
  const own = [overheadGauges, listingGauges, referenceGauges, bodyGauges, instructionGauges].flatMap((gauges) =>
    gauges(workspace, path),
  );
  return [
    ...(own.length > 0 ? own : loadedFileGauges(workspace, path)),
    ...promptGauges(workspace, path),
    ...toolGauges(workspace, path),
  ];
});

/** Of these runtimes' limits, few files come near any but those on instructions. */
const ALWAYS_SHOWN = /^(?:instructions_advice_lines|instructions_chain|memory)/;

/** The measures, and for each of `units` that has none the plain size of the items. */
function readingsOf(
  items: Item[],
  measures: Measure[] = [],
  units: ("lines" | "tokens")[] = ["lines", "tokens"],
): Reading[] {
  const shown = measures.filter(({ cut, isOver }) => !cut || isOver || ALWAYS_SHOWN.test(cut.name));
  const distinct = [...new Map(shown.map((each) => [`${each.unit} ${each.limit}`, each])).values()];
  const plain = units
    .filter((unit) => !distinct.some((each) => each.unit === unit))
    .map((unit) => ({ unit, observed: sumOf(items, ({ size }) => size[unit]), limit: Infinity }));
  const rank = ({ unit }: Reading): number =>
    units.length === 1 ? Number(unit === "tokens") : [...units, unit].indexOf(unit);
  return [...distinct, ...plain].sort((a, b) => rank(a) - rank(b));
}

function measuresOf(workspace: Workspace, path: string, subject: string): Measure[] {
  return enforcedMeasures(workspace, path).filter((measure) => measure.subject === subject);
}

/** Shown where it says more than the gauge of the agent's one text: there are others, or that is elsewhere or too much. */
function overheadGauges(workspace: Workspace, path: string): Gauge[] {
  return accountsDeclaredIn(workspace, path).flatMap(({ account, nameSpan, body }): Gauge[] => {
    const [first, ...parts] = account.standing.toSorted((a, b) => Number(b === body) - Number(a === body));
    if (!first) return [];
    const share = measuresOf(workspace, path, "overhead").find(
      (each) => each.account === account.id && each.unit === "percent",
    );
    const isAlone = account.standing.every(
      (item) => item.kind === "skill-listing" || (item === body && item.source.path === path),
    );
    const hasOwnGauge = body && (isPromptInCode(body) || shelvedBody(workspace, path) !== undefined);
    if (isAlone && !share?.isOver && hasOwnGauge) return [];
    const tokens = tokensIn(account.standing);
    const readings: Reading[] = [
      { unit: "tokens", observed: tokens, limit: Infinity },
      share ?? { unit: "percent", observed: percentOf(tokens, account.window), limit: Infinity },
    ];
    const item = { ...first, partial: isPartial(account) };
    return [{ label: `Whole ${account.kind}`, anchor: nameSpan, item, readings, parts, account }];
  });
}

function promptGauges(workspace: Workspace, path: string): Gauge[] {
  const inCode = agentsPromptedIn(workspace, path).map(({ code: { name, isServer, source }, prompt: item }) => ({
    label: `${isServer ? "Instructions" : "Prompt"} of ${name}`,
    anchor: item!.source.lineAround(item!.span.start),
    item: item!,
    readings: readingsOf([item!], measuresOf(workspace, source.path, `prompt ${name}`)),
  }));
  const named = [path, ...declarersOf(workspace, path)].flatMap((skill) => {
    const { item, span } = promptFileOf(workspace, skill) ?? {};
    if (!item) return [];
    const gauge = { item, readings: readingsOf([item]) };
    if (skill === path) return { ...gauge, label: "Prompt, in place of the body", anchor: span! };
    const isHere = workspace.isSameFile(item.source.path, path);
    return isHere ? { ...gauge, label: `Prompt of ${item.name}`, anchor: item.source.lineSpan(0) } : [];
  });
  return [...inCode, ...named];
}

function listingGauges(workspace: Workspace, path: string): Gauge[] {
  const [item, skill] = [listingItemOf(workspace, path), skillAt(workspace, path)];
  if (!item || (skill && !skill.description)) return [];
  const sent = listedAs(workspace, path).map((each) => ({ reader: each.listing.reader, items: [each.item] }));
  const readings = readingsOf([item], measuresOf(workspace, path, "description"), ["tokens"]);
  return [{ label: "Description", anchor: item.span, item, readings, sent }];
}

function referenceGauges(workspace: Workspace, path: string): Gauge[] {
  return declaredReferences(workspace, path).flatMap(({ item, span }) => {
    const measures = item && measuresOf(workspace, path, `reference ${item.name}`);
    return item ? { label: item.name, anchor: span, item, readings: readingsOf([item], measures) } : [];
  });
}

function bodyGauges(workspace: Workspace, path: string): Gauge[] {
  const item = shelvedBody(workspace, path);
  if (!item) return [];
  const label = item.kind === "prompt" ? "Subagent's prompt" : "Body";
  const readings = readingsOf([item], measuresOf(workspace, path, "body"));
  return [{ label, anchor: item.source.lineAround(item.span.start), item, readings }];
}

/** The runtimes that load the file under any of its names, or import it. */
function instructionGauges(workspace: Workspace, path: string): Gauge[] {
  const names = namesOf(workspace, path);
  const ways = names.flatMap((name) => instructionsAt(workspace, name));
  const instructions = heaviest(ways);
  if (!instructions) return [];
  const [item, ...parts] = ownItemsOf(workspace, instructions) as [Item, ...Item[]];
  const measures = names.flatMap((name) => measuresOf(workspace, name, "instructions"));
  const imported = importersOf(workspace, path)
    .filter(({ reader }) => !ways.some((way) => way.reader === reader))
    .map((way) => ({ reader: way.reader, items: itemsOf(way).filter(({ source }) => source.path === path) }));
  const sent = [...ways.map((way) => ({ reader: way.reader, items: itemsOf(way) })), ...imported];
  const titles = [...new Set(sent.map(({ reader }) => reader.runtime.title))];
  const label = titles.length > 2 ? `${titles.length} runtimes` : titles.join(", ");
  const readings = readingsOf([item, ...parts], measures, ["tokens", "lines"]);
  return [{ label, anchor: item.source.lineAround(item.span.start), item, readings, parts, sent }];
}

/** A file that a skill declares, or that instructions import. */
function loadedFileGauges(workspace: Workspace, path: string): Gauge[] {
  const isThisFile = ({ source }: Item): boolean => workspace.isSameFile(source.path, path);
  const declared = declarersOf(workspace, path).flatMap((skill) => {
    const gauge = referenceGauges(workspace, skill).find(({ item }) => isThisFile(item));
    return gauge ? { ...gauge, label: `Reference of ${skillAt(workspace, skill)!.name}` } : [];
  });
  const importer = heaviest(importersOf(workspace, path));
  const item = importer && ownItemsOf(workspace, importer).find(isThisFile);
  const imported = item ? [{ label: `Imported by ${importer.item.name}`, item, readings: readingsOf([item]) }] : [];
  return [...declared, ...imported].map((gauge) => ({ ...gauge, anchor: gauge.item.source.lineSpan(0) }));
}

function toolGauges(workspace: Workspace, path: string): Gauge[] {
  return toolsWrittenIn(workspace, path).map((item) => {
    const measures = enforcedMeasures(workspace, item.tool.registeredIn ?? path).filter(
      (each) => each.item === item && !each.account,
    );
    return { label: item.name, anchor: item.tool.nameSpan, item, readings: readingsOf([item], measures, ["tokens"]) };
  });
}
