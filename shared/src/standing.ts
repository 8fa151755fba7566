// How reports and the editor's view sum up what loads on every call.
import { groupBy } from "./collections";
import { quantity } from "./format";
import { totalOf, type AccountSummary, type ItemKind, type ItemSummary, type Total } from "./items";

/** One item, or many of a kind that only matter together. */
export interface Part {
  id: string;
  label: string;
  /** For many: what they are, without the count. */
  plural?: string;
  total: Total;
  items: ItemSummary[];
}

const GATHERED: Partial<Record<ItemKind, string>> = {
  "skill-listing": "skill description",
  "subagent-listing": "subagent description",
  "command-listing": "command description",
  "skill-body": "skill",
  "command-body": "command",
  tool: "tool",
};

/** Largest first. */
export function partsOf(items: readonly ItemSummary[]): Part[] {
  const groups = groupBy(items, ({ kind, id }) => (GATHERED[kind] ? kind : id));
  return Array.from(groups, ([id, all]): Part => {
    const noun = all.length > 1 ? GATHERED[all[0].kind] : undefined;
    const label = noun ? quantity(all.length, noun) : labelOf(all[0]);
    return { id, label, plural: noun && `${noun}s`, total: totalOf(all), items: all };
  }).sort((a, b) => b.total.tokens - a.total.tokens);
}

export function labelOf({ kind, name }: ItemSummary): string {
  if (kind.endsWith("-listing")) return `${name}: description`;
  return kind === "prompt" ? `${name}: prompt` : kind.endsWith("-body") ? `${name}: body` : name;
}

export function standingTotal({ totals, partial, approximate }: AccountSummary): Total {
  return { tokens: totals.always, partial, approximate };
}

/** An account whose one standing cost is its own line in a listing. There may be thousands. */
export function isPlainSkill({ kind, path, items, partial }: AccountSummary): boolean {
  return (
    kind === "agent" &&
    !(partial && items.length === 0) &&
    items.every((item) => item.load !== "always" || (item.kind === "skill-listing" && item.path === path))
  );
}
