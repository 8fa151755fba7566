// What the budget view shows once the user has asked for usage.
import { formatNumber, quantity } from "../../shared/src/format";
import {
  describeCost,
  describeItemCost,
  describeUse,
  MISS_CAUSES,
  OPTIONAL_KINDS,
  titleOfPart,
  totalCost,
} from "../../shared/src/usage";
import type { Cost, UsageReport, UsedItem } from "../../shared/src/usage";
import { caveatsOf, describeBill, missesByCause, unusedIn } from "../../shared/src/usageWords";
import { textRow, type Row } from "./row";

/** What was never used, the cache's misses, and where the rest went. */
export function usageRow(report: UsageReport): Row {
  const { sessions, cache_misses: misses, parts, items } = report;
  const costRow = (id: string, cost: Cost, label: string, icon: string, rest: Partial<Row> = {}): Row => {
    return { id: `usage/${id}`, label: `${describeCost(cost)}  ${label}`, tooltip: label, icon, ...rest };
  };
  const itemRow = (item: UsedItem): Row =>
    costRow(item.id, item, item.name, item.path ? "file-text" : "plug", {
      label: `${describeItemCost(item)}  ${item.name}`,
      tooltip: `${item.name}: ${describeUse(item)}`,
      opens: item.path ? { uri: item.path, line: 1 } : undefined,
    });
  const unused = unusedIn(report).map(({ verdict, remedy, items: all, noun }) =>
    costRow(`unused/${noun}`, totalCost(all), `${quantity(all.length, noun)} never used`, "trash", {
      tooltip: `${verdict} ${remedy}`,
      children: () => all.map(itemRow),
    }),
  );
  const causes = missesByCause(report).map(({ cause, count, cost, remedy }) =>
    costRow(`miss/${cause}`, cost, `${formatNumber(count)} ${MISS_CAUSES[cause]}`, "history", {
      tooltip: `Missed ${MISS_CAUSES[cause]}: ${remedy}`,
    }),
  );
  const servers = items.filter(({ kind, uses }) => kind === "mcp-server" && uses > 0);
  const rows = [
    ...unused,
    ...(misses.length > 0
      ? [
          costRow("misses", totalCost(misses), quantity(misses.length, "cache miss", "cache misses"), "history", {
            children: () => causes,
          }),
        ]
      : []),
    ...servers.map((item) => ({ ...itemRow(item), description: quantity(item.uses, "use") })),
    {
      id: "usage/parts",
      label: "Where it went",
      icon: "pie-chart",
      children: () => parts.map((part) => costRow(`part/${part.kind}/${part.name}`, part, titleOfPart(part), "dash")),
    },
    ...caveatsOf(report).map((caveat, index) => textRow(`usage/note${index}`, caveat)),
  ];
  return costRow("total", report, quantity(sessions, "session"), "credit-card", {
    tooltip: describeBill(report),
    isExpanded: true,
    children: () => rows,
  });
}

/** For a row of the inventory that stands for the items with these ids. Short, as a sidebar is narrow. */
export function usageDescriber({ items }: UsageReport): (ids: readonly string[]) => string | undefined {
  const byId = new Map(items.map((item) => [item.id, item]));
  return (ids) => {
    const used = ids.flatMap((id) => byId.get(id) ?? []);
    if (used.length === 0) return undefined;
    const cost = describeCost(totalCost(used));
    const unused = used.filter(({ kind, uses }) => kind in OPTIONAL_KINDS && uses === 0).length;
    if (ids.length > 1) return unused > 0 ? `${formatNumber(unused)} never used · ${cost}` : cost;
    if (used[0]!.kind === "instructions") return cost;
    return `${unused > 0 ? "never used" : quantity(used[0]!.uses, "use")} · ${cost}`;
  };
}
