import { formatNumber, formatPercent, quantity } from "../../../../shared/src/format";
import {
  describeCost,
  describeItemCost,
  MISS_CAUSES,
  OPTIONAL_KINDS,
  titleOfPart,
  totalCost,
  UNNAMED_MODEL,
} from "../../../../shared/src/usage";
import type { Cost, UsageReport, UsedItem } from "../../../../shared/src/usage";
import { caveatsOf, describeBill, missesByCause, unusedIn } from "../../../../shared/src/usageWords";
import { paragraphs, shortName, table } from "../simulation/layout";
import { colors, printable } from "../terminal";

const MOST_ROWS = 10;
const MOST_MISSES = 3;

const KIND_NAMES: Partial<Record<UsedItem["kind"], string>> = {
  ...OPTIONAL_KINDS,
  "skill-body": "skill body",
  "command-body": "command body",
};

/** What to do comes first, then where the dollars went. */
export function usageText(report: UsageReport, all = false): string {
  const text = new UsageText(report, all);
  return paragraphs([...text.unused(), text.misses(), text.parts(), text.others(), text.notes()]);
}

class UsageText {
  constructor(
    private readonly report: UsageReport,
    private readonly all: boolean,
  ) {}

  unused(): string[][] {
    return unusedIn(this.report).map(({ verdict, remedy, items }) => {
      const rows = items.map((item) => [shortName(item.name, 32), ...figuresOf(item), shortName(item.path ?? "", 60)]);
      return [`${colors.bold(verdict)} ${remedy}`, ...this.table(["", "tokens", "sessions", "cost", ""], rows, [0, 4])];
    });
  }

  misses(): string[] {
    const { cache_misses: misses } = this.report;
    if (misses.length === 0) return [];
    const cost = totalCost(misses);
    const price =
      cost.priced_dollars > 0
        ? ` cost ${describeCost(cost)} more than hits would have${this.shareOf(cost) && `, ${this.shareOf(cost)} of the bill`}`
        : "";
    const causes = missesByCause(this.report).map((each) => [
      formatNumber(each.count),
      MISS_CAUSES[each.cause],
      describeCost(each.cost),
      colors.dim(each.remedy),
    ]);
    const rows = misses.map((miss) => [
      shortName(miss.path),
      `${miss.call}`,
      formatNumber(miss.tokens),
      describeCost(miss),
      MISS_CAUSES[miss.cause],
    ]);
    return [
      colors.bold(`${quantity(misses.length, "cache miss", "cache misses")}${price}.`),
      ...table(causes, [1, 3]),
      ...this.table(["dearest in", "call", "tokens", "cost", ""], rows, [0, 4], MOST_MISSES),
    ];
  }

  parts(): string[] {
    // Without every price, the dollars would rank only some of the models.
    const { dollars, parts } = this.report;
    const rows = (dollars === null ? parts.toSorted((a, b) => b.tokens - a.tokens) : parts).map((part) => [
      shortName(titleOfPart(part), 60),
      formatNumber(part.tokens),
      describeCost(part),
      this.shareOf(part),
    ]);
    return [colors.bold(describeBill(this.report)), ...this.table(["estimated split", "tokens", "cost", ""], rows)];
  }

  /** The items that no verdict has named. */
  others(): string[] {
    const named = new Set(unusedIn(this.report).flatMap(({ items }) => items));
    const others = this.report.items.filter((item) => !named.has(item));
    const foreign = others.filter(({ path, uses }) => path === null && uses === 0 && !this.all);
    const rows = others
      .filter((item) => !foreign.includes(item))
      .map((item) => [
        shortName(item.name, 40),
        KIND_NAMES[item.kind] ?? item.kind,
        item.kind === "instructions" ? "" : formatNumber(item.uses),
        ...figuresOf(item),
        shortName(item.path ?? ""),
      ]);
    if (others.length === 0) return [];
    const cost = totalCost(foreign);
    const count = quantity(foreign.length, "unused skill or subagent", "unused skills and subagents");
    const rest = `  ${count} of plugins, of the runtime itself, or since deleted: ${describeCost(cost)}.`;
    return [
      colors.bold(named.size > 0 ? "What else was loaded" : "What was loaded"),
      ...this.table(["", "", "uses", "tokens", "sessions", "cost", ""], rows, [0, 1, 6]),
      ...(foreign.length > 0 ? [rest] : []),
    ];
  }

  notes(): string[] {
    const { unpriced, warnings } = this.report;
    const models = unpriced.filter((model) => model !== UNNAMED_MODEL);
    const lines = models.map(
      (model) => `    ${JSON.stringify(model)}: { input: ?, output: ?, cache_read: ?, cache_write: ? }`,
    );
    return [
      ...caveatsOf(this.report),
      ...(models.length > 0 ? ["  prices:   # dollars per million tokens", ...lines] : []),
      ...warnings.map(
        ({ path, message, files }) =>
          `${shortName(path)}${files > 1 ? ` and ${formatNumber(files - 1)} more` : ""}: ${message}`,
      ),
    ].map((line) => colors.dim(printable(line)));
  }

  private table(heading: string[], rows: string[][], left = [0], most = MOST_ROWS): string[] {
    if (rows.length === 0) return [];
    const shown = this.all || rows.length <= most + 1 ? rows : rows.slice(0, most);
    const [first, ...lines] = table([heading, ...shown], left);
    const rest = rows.length - shown.length;
    return [
      colors.dim(first!),
      ...lines,
      ...(rest > 0 ? [colors.dim(`  and ${formatNumber(rest)} more, with --all`)] : []),
    ];
  }

  private shareOf({ dollars }: Cost): string {
    const { dollars: whole } = this.report;
    return whole && dollars !== null ? formatPercent(dollars, whole) : "";
  }
}

function figuresOf(item: UsedItem): string[] {
  return [
    item.tokens === null ? "unknown" : formatNumber(item.tokens),
    formatNumber(item.sessions),
    describeItemCost(item),
  ];
}
