// How reports and the editor's view sum up what loads on every call.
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
  const groups = new Map<string, ItemSummary[]>();
  for (const item of items) {
    const id = GATHERED[item.kind] ? item.kind : item.id;
    if (!groups.has(id)) groups.set(id, []);
    groups.get(id)!.push(item);
  }
  return Array.from(groups, ([id, [first, ...others]]): Part => {
    const all = [first!, ...others];
    const label = others.length > 0 ? quantity(all.length, GATHERED[first!.kind]!) : labelOf(first!);
    return {
      id,
      label,
      plural: others.length > 0 ? `${GATHERED[first!.kind]}s` : undefined,
      total: totalOf(all),
      items: all,
    };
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
