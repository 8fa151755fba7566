import type { Skill } from "../../documents/skill";
import type { Span } from "../../text/sourceText";
import { settingsFor } from "../../project/settings";
import { query, type Workspace } from "../../project/workspace";
import { isPartial, percentOfWindow, type Account } from "../accounts/account";
import { accountsDeclaredIn } from "../accounts/agentAccounts";
import { agentsPromptedIn, isPromptInCode } from "../agents/codeAgents";
import { limitUses } from "../instructions/instructionCuts";
import { heaviest, importersOf, instructionsAt, itemsOf, namesOf, ownItemsOf } from "../instructions/instructions";
import { tokensIn, type Item, type Unit } from "../item";
import { listedAs, listingItemOf } from "../listings/listings";
import type { Reader } from "../readers/readers";
import { declaredReferences, declarersOf, promptFileOf } from "../skills/references";
import { shelvedBody } from "../listings/shelvedFiles";
import { skillAt } from "../skills/skills";
import { toolsWrittenIn } from "../agents/tools";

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

export interface Reading {
  unit: Unit;
  value: number;
  /** `Infinity` where there is none, or its rule is off. */
  limit: number;
  /** The rule that holds it to its limit. */
  rule?: string;
}

/** Empty for a file that no model is sent. */
export const gaugesOn = query((workspace, path): Gauge[] => {
  const own = [
    ...overheadGauges(workspace, path),
    ...listingGauges(workspace, path),
    ...referenceGauges(workspace, path),
    ...bodyGauges(workspace, path),
    ...instructionGauges(workspace, path),
  ];
  const { rules } = settingsFor(workspace, path);
  const enforced = (reading: Reading): Reading =>
    reading.rule && rules[reading.rule] === "off" ? { ...reading, limit: Infinity } : reading;
  return [
    ...(own.length > 0 ? own : loadedFileGauges(workspace, path)),
    ...promptGauges(workspace, path),
    ...toolGauges(workspace, path),
  ].map((gauge) => ({ ...gauge, readings: gauge.readings.map(enforced) }));
});

/** Shown where it says more than the gauge of the agent's one text: there are others, or that is elsewhere or too much. */
function overheadGauges(workspace: Workspace, path: string): Gauge[] {
  const limit = settingsFor(workspace, path).budgets.overhead.percent;
  return accountsDeclaredIn(workspace, path).flatMap(({ account, nameSpan, body }): Gauge[] => {
    const [first, ...parts] = account.standing.toSorted((a, b) => Number(b === body) - Number(a === body));
    if (!first) return [];
    const tokens = tokensIn(account.standing);
    const percent = percentOfWindow(tokens, account.window);
    const isAlone = account.standing.every(
      (item) => item.kind === "skill-listing" || (item === body && item.source.path === path),
    );
    const hasOwnGauge = body && (isPromptInCode(body) || shelvedBody(workspace, path) !== undefined);
    if (isAlone && percent <= limit && hasOwnGauge) return [];
    const item = { ...first, partial: isPartial(account) };
    const readings: Reading[] = [
      { unit: "tokens", value: tokens, limit: Infinity },
      { unit: "percent", value: percent, limit, rule: "oversized-overhead" },
    ];
    return [{ label: `Whole ${account.kind}`, anchor: nameSpan, item, readings, parts, account }];
  });
}

function promptGauges(workspace: Workspace, path: string): Gauge[] {
  const inCode = agentsPromptedIn(workspace, path).map(({ code: { name, isServer }, prompt: item }) => ({
    label: `${isServer ? "Instructions" : "Prompt"} of ${name}`,
    anchor: item!.source.lineAround(item!.span.start),
    item: item!,
  }));
  const named = [path, ...declarersOf(workspace, path)].flatMap((skill) => {
    const { item, span } = promptFileOf(workspace, skill) ?? {};
    if (item && skill === path) return { label: "Prompt, in place of the body", anchor: span!, item };
    const isHere = item && workspace.realPath(item.source.path) === workspace.realPath(path);
    return isHere ? { label: `Prompt of ${item.name}`, anchor: item.source.lineSpan(0), item } : [];
  });
  return [...inCode, ...named].map((gauge) => ({ ...gauge, readings: readingsOf(gauge.item) }));
}

function listingGauges(workspace: Workspace, path: string): Gauge[] {
  const [item, skill] = [listingItemOf(workspace, path), skillAt(workspace, path)];
  if (!item || (skill && !skill.description)) return [];
  const limit = settingsFor(workspace, path).budgets.description.chars;
  const chars: Reading[] = skill
    ? [{ unit: "chars", value: skill.description!.chars, limit, rule: "oversized-description" }]
    : [];
  const sent = listedAs(workspace, path).map((each) => ({ reader: each.listing.reader, items: [each.item] }));
  return [{ label: "Description", anchor: item.span, item, readings: [...chars, tokensOf(item)], sent }];
}

function referenceGauges(workspace: Workspace, path: string): Gauge[] {
  return declaredReferences(workspace, path).flatMap(({ item, span }) =>
    item ? { ...referenceGauge(workspace, path, item), label: item.name, anchor: span } : [],
  );
}

function bodyGauges(workspace: Workspace, path: string): Gauge[] {
  const item = shelvedBody(workspace, path);
  if (!item) return [];
  const skill: Skill | undefined = skillAt(workspace, path);
  const budget = skill?.isAgentFile === false ? settingsFor(workspace, path).budgets.skill_body : undefined;
  const label = item.kind === "prompt" ? "Subagent's prompt" : "Body";
  return [
    {
      label,
      anchor: item.source.lineAround(item.span.start),
      item,
      readings: readingsOf(item, budget, "oversized-skill-body"),
    },
  ];
}

function instructionGauges(workspace: Workspace, path: string): Gauge[] {
  const ways = namesOf(workspace, path).flatMap((name) => instructionsAt(workspace, name));
  const instructions = heaviest(ways);
  if (!instructions) return [];
  const [item, ...parts] = ownItemsOf(workspace, instructions) as [Item, ...Item[]];
  const sum = (unit: "lines" | "tokens"): number => [item, ...parts].reduce((total, { size }) => total + size[unit], 0);
  const limited = ways
    .flatMap((way) => limitUses(workspace, way))
    // A limit that few files come near is shown only once it is passed.
    .filter(({ name, observed, limit }) => !/advice_chars|file_bytes/.test(name) || observed > limit.value)
    .map(({ unit, observed, limit }): Reading => ({
      unit,
      value: observed,
      limit: limit.value,
      rule: "oversized-instructions",
    }));
  const readings: Reading[] = [
    { unit: "tokens", value: sum("tokens"), limit: Infinity },
    limited.find(({ unit }) => unit === "lines") ?? { unit: "lines", value: sum("lines"), limit: Infinity },
    ...limited.filter(({ unit }) => unit !== "lines"),
  ];
  const titles = [...new Set(ways.map(({ reader }) => reader.runtime.title))];
  const label = titles.length > 2 ? `${titles.length} runtimes` : titles.join(", ");
  const sent = ways.map((way) => ({ reader: way.reader, items: itemsOf(way) }));
  return [{ label, anchor: item.source.lineAround(item.span.start), item, readings, parts, sent }];
}

/** A file that a skill declares, or that instructions import. */
function loadedFileGauges(workspace: Workspace, path: string): Gauge[] {
  const real = workspace.realPath(path);
  const isThisFile = ({ source }: Item): boolean => workspace.realPath(source.path) === real;
  const declared = declarersOf(workspace, path).flatMap((skill) => {
    const item = declaredReferences(workspace, skill).find((each) => each.item && isThisFile(each.item))?.item;
    return item
      ? [{ ...referenceGauge(workspace, skill, item), label: `Reference of ${skillAt(workspace, skill)!.name}` }]
      : [];
  });
  const importer = heaviest(importersOf(workspace, path));
  const item = importer && ownItemsOf(workspace, importer).find(isThisFile);
  const imported = item ? [{ label: `Imported by ${importer.item.name}`, item, readings: readingsOf(item) }] : [];
  return [...declared, ...imported].map((gauge) => ({ ...gauge, anchor: gauge.item.source.lineSpan(0) }));
}

function referenceGauge(workspace: Workspace, skillPath: string, item: Item): Pick<Gauge, "item" | "readings"> {
  const { budgets } = settingsFor(workspace, skillPath);
  const budget = item.load === "always" || item.load === "on_intent" ? budgets[`${item.load}_reference`] : undefined;
  return { item, readings: readingsOf(item, budget, "oversized-reference") };
}

function toolGauges(workspace: Workspace, path: string): Gauge[] {
  const { budgets } = settingsFor(workspace, path);
  return toolsWrittenIn(workspace, path).map((item) => {
    const { docstring } = item.tool;
    const lines: Reading[] = docstring?.isSent
      ? [{ unit: "lines", value: docstring.lines, limit: budgets.docstring.lines, rule: "oversized-docstring" }]
      : [];
    const readings = [...lines, tokensOf(item, budgets.tool.tokens, "oversized-tool")];
    return { label: item.name, anchor: item.tool.nameSpan, item, readings };
  });
}

function readingsOf(item: Item, { lines, tokens } = { lines: Infinity, tokens: Infinity }, rule?: string): Reading[] {
  return [{ unit: "lines", value: item.size.lines, limit: lines, rule }, tokensOf(item, tokens, rule)];
}

function tokensOf({ size }: Item, limit = Infinity, rule?: string): Reading {
  return { unit: "tokens", value: size.tokens, limit, rule };
}
