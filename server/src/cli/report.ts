import { formatNumber, quantity } from "../../../shared/src/format";
import {
  BILL_KINDS,
  describeShare,
  describeTotal,
  loadGroupsOf,
  totalOf,
  type Bill,
  type ItemSummary,
} from "../../../shared/src/items";
import { accountsOf, billOf } from "../inventory/accounts";
import { openProject, shownPath } from "./project";
import type { ReportFlags } from "./reportCommand";
import { colors, printable } from "./terminal";

const BAR_CELLS = 20;
const MOST_LISTED = 8;

export async function report(paths: readonly string[], flags: ReportFlags): Promise<string> {
  const { workspace, targets, files } = openProject(paths, flags);
  const accounts = await workspace.settle(() => accountsOf(workspace, { targets, files, user: flags.user }));
  const eager = ({ items }: Bill): number => totalOf(items.filter(({ load }) => load !== "lazy")).tokens;
  const bills = accounts
    .map((account) => withShownPaths(billOf(workspace, account)))
    .sort((a, b) => BILL_KINDS.indexOf(a.kind) - BILL_KINDS.indexOf(b.kind) || eager(b) - eager(a));
  if (flags.format === "json") {
    return `${JSON.stringify({ version: 1, includes_user: flags.user ?? false, agents: bills }, null, 2)}\n`;
  }

  const tokenizers = [...new Set(bills.map(({ tokenizer }) => tokenizer))].join(" and ");
  const footer = [
    bills.length > 0
      ? `Counted with ${tokenizers}, so for a model with another tokenizer these are estimates.`
      : "No skills, instructions or tools found.",
    ...(flags.user ? [] : ["The skills and instructions of your home folder are left out: --user adds them."]),
  ];
  return [...bills.map(describeBill), colors.dim(footer.join("\n"))].join("\n\n") + "\n";
}

function withShownPaths(bill: Bill): Bill {
  const items = bill.items.map((item) => ({ ...item, path: shownPath(item.path) }));
  return { ...bill, path: shownPath(bill.path), items };
}

function describeBill(bill: Bill): string {
  const { name, kind, path, window, notes } = bill;
  const origin = { runtime: `runtime in ${path}`, agent: path, tools: "tools that no agent here owns" }[kind];
  const groups = loadGroupsOf(bill).flatMap(({ title, items, total }) => {
    const figures = `${describeTotal(total)}, ${describeShare(total.tokens, window)}`;
    return [`  ${bar(total.tokens / window)} ${colors.bold(title)}: ${figures}`, ...rows(items, bill)];
  });
  const heading = `${colors.bold(printable(name))} ${colors.dim(`(${printable(origin)})`)}`;
  return [heading, ...groups, ...notes.map((note) => colors.yellow(`  Note: ${printable(note)}`))].join("\n");
}

/** A long skill listing is cut short here, since each skill has its own entry further down. */
function rows(items: readonly ItemSummary[], { window, path }: Bill): string[] {
  const rest = new Set(items.filter(({ kind }) => kind === "skill-listing").slice(MOST_LISTED));
  const row = (tokens: number, partial: boolean | undefined, label: string): string =>
    `  ${colors.dim(bar(tokens / window))} ${`${partial ? "at least " : ""}${formatNumber(tokens)}`.padStart(8)}  ${label}`;
  const shown = items
    .filter((item) => !rest.has(item))
    .map((item) => {
      const place = item.path === path || item.path === item.name ? "" : ` ${item.path}:${item.line}`;
      return row(item.tokens, item.partial, `${printable(item.name)} ${colors.dim(item.kind + printable(place))}`);
    });
  return rest.size > 0 ? [...shown, row(totalOf([...rest]).tokens, false, quantity(rest.size, "more skill"))] : shown;
}

/** The whole bar is the window. Anything at all shows as at least a sliver. */
function bar(share: number): string {
  const eighths = Math.ceil(Math.min(share, 1) * BAR_CELLS * 8);
  const filled = "█".repeat(eighths >> 3) + ["", ..."▏▎▍▌▋▊▉"][eighths % 8]!;
  return filled.padEnd(BAR_CELLS, "·");
}
