import type { Span } from "../text/sourceText";
import type { Skill } from "../documents/skill";
import { settingsFor } from "../workspace/settings";
import { query, type Workspace } from "../workspace/workspace";
import { agentAt, overheadOf } from "./agents";
import { limitUses } from "./instructionCuts";
import { heaviest, importedItems, importersOf, instructionsAt, namesOf } from "./instructions";
import type { Item, Unit } from "./item";
import { listingItemOf } from "./listings";
import { declaredReferences, declarersOf } from "./references";
import { bodyOf, skillAt } from "./skills";
import { toolsWrittenIn } from "./tools";

/** An item against its budgets, at the place in a file where an editor shows it. */
export interface Gauge {
  label: string;
  anchor: Span;
  item: Item;
  readings: Reading[];
  /** What loads with the item, and is counted in its tokens. */
  parts?: Item[];
}

export interface Reading {
  unit: Unit;
  value: number;
  /** `Infinity` where there is none. */
  limit: number;
}

/** Empty for a file that no model is sent. */
export const gaugesOn = query((workspace, path): Gauge[] => {
  const skill = skillAt(workspace, path);
  const own = [
    ...overheadGauges(workspace, path),
    ...(skill ? skillGauges(workspace, skill) : instructionGauges(workspace, path)),
  ];
  return [...(own.length > 0 ? own : loadedFileGauges(workspace, path)), ...toolGauges(workspace, path)];
});

function skillGauges(workspace: Workspace, skill: Skill): Gauge[] {
  const { source, description, isAgentFile } = skill;
  const { budgets } = settingsFor(workspace, source.path);
  const [body, listing] = [bodyOf(workspace, source.path)!, listingItemOf(workspace, source.path)];
  const gauges: Gauge[] = [];
  if (listing && description) {
    const chars: Reading = {
      unit: "chars",
      value: description.chars,
      limit: budgets.description.chars,
    };
    gauges.push({
      label: "Description",
      anchor: description.span,
      item: listing,
      readings: [chars, tokensOf(listing)],
    });
  }
  for (const { item, span } of declaredReferences(workspace, source.path)) {
    if (item) gauges.push({ ...referenceGauge(workspace, source.path, item), label: item.name, anchor: span });
  }
  const readings = readingsOf(body, isAgentFile ? undefined : budgets.skill_body);
  return [...gauges, { label: "Body", anchor: source.lineAround(skill.body.start), item: body, readings }];
}

/** Shown where the agent is more than its body, or its body alone is too much. */
function overheadGauges(workspace: Workspace, path: string): Gauge[] {
  const agent = agentAt(workspace, path);
  if (!agent) return [];
  const { window, budgets } = settingsFor(workspace, path);
  const { tokens, percent, partial } = overheadOf(agent, window);
  const parts = [...agent.references, ...agent.tools];
  if (parts.length === 0 && percent <= budgets.overhead.percent && skillAt(workspace, path)) return [];
  const item = { ...agent.body, partial };
  const readings: Reading[] = [
    { unit: "tokens", value: tokens, limit: Infinity },
    { unit: "percent", value: percent, limit: budgets.overhead.percent },
  ];
  return [{ label: "Whole agent", anchor: agent.nameSpan, item, readings, parts }];
}

function instructionGauges(workspace: Workspace, path: string): Gauge[] {
  const ways = namesOf(workspace, path).flatMap((name) => instructionsAt(workspace, name));
  const instructions = heaviest(ways);
  if (!instructions) return [];
  const { item } = instructions;
  const parts = importedItems(instructions);
  const sum = (unit: "lines" | "tokens"): number => [item, ...parts].reduce((total, { size }) => total + size[unit], 0);
  const uses = ways
    .flatMap((way) => limitUses(workspace, way))
    .filter(({ name }) => name !== "instructions_file_bytes");
  const limited = uses.map(({ unit, observed, limit }): Reading => ({ unit, value: observed, limit: limit.value }));
  const readings: Reading[] = [
    limited.find(({ unit }) => unit === "lines") ?? { unit: "lines", value: sum("lines"), limit: Infinity },
    ...limited.filter(({ unit }) => unit === "bytes"),
    { unit: "tokens", value: sum("tokens"), limit: Infinity },
  ];
  const label = [...new Set(ways.map(({ runtime }) => runtime.title))].join(", ");
  return [{ label, anchor: item.source.lineAround(item.span.start), item, readings, parts }];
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
  const imported = (importer ? importedItems(importer) : [])
    .filter(isThisFile)
    .map((item) => ({ label: `Imported by ${importer!.item.name}`, item, readings: readingsOf(item) }));
  return [...declared, ...imported].map((gauge) => ({ ...gauge, anchor: gauge.item.source.lineSpan(0) }));
}

function referenceGauge(workspace: Workspace, skillPath: string, item: Item): Pick<Gauge, "item" | "readings"> {
  const { budgets } = settingsFor(workspace, skillPath);
  const budget = item.load === "always" || item.load === "on_intent" ? budgets[`${item.load}_reference`] : undefined;
  return { item, readings: readingsOf(item, budget) };
}

function toolGauges(workspace: Workspace, path: string): Gauge[] {
  const { budgets } = settingsFor(workspace, path);
  return toolsWrittenIn(workspace, path).map((item) => {
    const { docstring } = item.tool;
    const lines: Reading[] = docstring?.isSent
      ? [{ unit: "lines", value: docstring.lines, limit: budgets.docstring.lines }]
      : [];
    const readings = [...lines, tokensOf(item, budgets.tool.tokens)];
    return { label: item.name, anchor: item.tool.nameSpan, item, readings };
  });
}

function readingsOf(item: Item, { lines, tokens } = { lines: Infinity, tokens: Infinity }): Reading[] {
  return [{ unit: "lines", value: item.size.lines, limit: lines }, tokensOf(item, tokens)];
}

function tokensOf({ size }: Item, limit = Infinity): Reading {
  return { unit: "tokens", value: size.tokens, limit };
}
