// The rows of the budget view.
import { formatNumber, quantity } from "../../shared/src/format";
import {
  describeBase,
  describeShare,
  describeTotal,
  labelOfPart,
  loadGroupsOf,
  type AccountKind,
  type AccountSummary,
  type BasePartSummary,
  type ItemKind,
  type ItemSummary,
  type Load,
  type Total,
} from "../../shared/src/items";
import type { AccountHeading, Notice } from "../../shared/src/messages";
import type { ProjectPlan } from "../../shared/src/planMessages";
import { labelOf, partsOf } from "../../shared/src/standing";
import type { UsageReport } from "../../shared/src/usage";
import { planRow } from "./planRows";
import { lines, shortened, textRow, type Row } from "./row";
import { usageDescriber, usageRow } from "./usageRows";

/** What the rows are made from. */
export interface Figures {
  headings: AccountHeading[];
  /** Null while they are being worked out. */
  plans: ProjectPlan[] | null;
  /** Null until the user has asked for it. */
  usage: UsageReport | null;
  notices: Notice[];
  account(id: string): Promise<AccountSummary | null>;
  /** A URI as the user knows the file. */
  shown(uri: string): string;
}

interface Sources extends Figures {
  /** The uses and dollars of the items with these ids. */
  usageOf?: (ids: readonly string[]) => string | undefined;
}

/** With more, they are gathered under one row. */
const MOST_LOOSE = 3;

const ACCOUNT_ICONS: Record<AccountKind, string> = {
  runtime: "server-environment",
  plugin: "extensions",
  capture: "record",
  server: "plug",
  agent: "hubot",
  tools: "tools",
};
const LOAD_ICONS: Record<Load, string> = {
  always: "pinned",
  deferred: "search",
  on_activation: "zap",
  on_intent: "target",
  lazy: "book",
};
const ITEM_ICONS: Record<ItemKind, string> = {
  "skill-listing": "list-unordered",
  "skill-body": "file-text",
  "subagent-listing": "hubot",
  "command-listing": "terminal",
  "command-body": "terminal",
  reference: "references",
  tool: "symbol-method",
  instructions: "note",
  prompt: "comment",
  framing: "bracket",
};

/** The plan, the bill, the dearest reader with its largest parts, and then the other accounts. */
export function topRows(given: Figures): Row[] {
  const { headings, usage, notices } = given;
  const figures = { ...given, usageOf: usage ? usageDescriber(usage) : undefined };
  const rowsOf = (accounts: AccountHeading[]): Row[] => accounts.map((each) => accountRow(each, figures));
  const gathered = (noun: string, icon: string, most: number, belongs: (each: AccountHeading) => boolean): Row[] => {
    const accounts = headings.filter(belongs);
    if (accounts.length <= most || accounts.length === headings.length) return rowsOf(accounts);
    const isOver = accounts.some(({ excess }) => excess);
    const label = quantity(accounts.length, noun);
    return [{ id: noun, label, icon: isOver ? "warning" : icon, children: () => rowsOf(accounts) }];
  };
  const [first, ...others] = [
    ...rowsOf(headings.filter(({ kind }) => kind !== "agent" && kind !== "tools")),
    ...gathered("agent", "hubot", MOST_LOOSE, ({ kind, isPlainSkill }) => kind === "agent" && !isPlainSkill),
    ...gathered("tool file", "tools", MOST_LOOSE, ({ kind }) => kind === "tools"),
    // A runtime's rows already have the line of each skill that it lists.
    ...gathered("skill", "file-text", 0, ({ isPlainSkill }) => isPlainSkill),
  ];
  return [
    ...notices.map(noticeRow),
    ...planRows(figures),
    ...(usage && usage.calls + usage.skipped.length > 0 ? [usageRow(usage)] : []),
    ...(first ? [{ ...first, isExpanded: true }] : []),
    ...others,
  ];
}

/** A folder that no coding agent works in has no plan to show. */
function planRows({ plans, headings }: Figures): Row[] {
  const withRuntime = headings.flatMap(({ kind, path }) => (kind === "runtime" ? path : []));
  if (!plans) return withRuntime.length > 0 ? [{ id: "planning", label: "Planning…", icon: "loading~spin" }] : [];
  return plans
    .filter(({ root, plan }) => withRuntime.includes(root) || (plan && plan.steps.length + plan.applied.length > 0))
    .map((each) => planRow(each, plans.length > 1 ? folderName(each.root) : undefined));
}

function folderName(uri: string): string {
  return decodeURIComponent(uri.split("/").at(-1)!);
}

function accountRow(heading: AccountHeading, figures: Sources): Row {
  const { id, name, kind, path, always, window, tokenizer, excess } = heading;
  const hasTwin = figures.headings.some((other) => other !== heading && other.name === name);
  const place = kind === "runtime" ? folderName(path) : shortened(figures.shown(path));
  const load = excess ? `over budget: ${excess}` : `every call · ${describeShare(always.tokens, window)}`;
  return {
    id,
    label: `${figureOf(always)}  ${shortened(name)}`,
    description: hasTwin ? place : load,
    tooltip: lines(
      `${name}: ${describeTotal(always)} on every call, ${describeShare(always.tokens, window)}`,
      excess && `Over budget: ${excess}`,
      describeBase(heading),
      figures.shown(path),
      `Counted with ${tokenizer}`,
    ),
    icon: excess ? "warning" : ACCOUNT_ICONS[kind],
    async children() {
      const account = await figures.account(id);
      return account ? accountRows(account, figures) : [];
    },
  };
}

function accountRows(account: AccountSummary, figures: Sources): Row[] {
  const { id, notes } = account;
  const groups = loadGroupsOf(account).flatMap(({ load, title, items, total }): Row[] => {
    const children = (): Row[] => partRows(`${id}/${load}`, items, figures);
    if (load === "always") return children();
    const tooltip = `${title}: ${describeTotal(total)}`;
    return [{ id: `${id}/${load}`, label: `${figureOf(total)}  ${title}`, tooltip, icon: LOAD_ICONS[load], children }];
  });
  return [...groups, ...baseRows(account), ...notes.map((note, index) => textRow(`${id}/note${index}`, note))];
}

/** Only a runtime has a prompt and tools of its own. */
function baseRows(account: AccountSummary): Row[] {
  const { id, base, base_parts: parts } = account;
  const tooltip = describeBase(account);
  const label =
    base === null ? "Its own prompt and tools: unknown" : `${formatNumber(base)}  Its own prompt and tools, on top`;
  const children = parts && (() => parts.map((part) => basePartRow(account, part)));
  return tooltip ? [{ id: `${id}/base`, label, tooltip, icon: "lock", children }] : [];
}

function basePartRow({ id, approximate }: AccountSummary, part: BasePartSummary): Row {
  const { kind, name, tokens, setting } = part;
  return {
    id: `${id}/base/${kind}/${name}`,
    label: `${figureOf({ tokens, approximate })}  ${labelOfPart(part)}`,
    tooltip: lines(
      `${labelOfPart(part)}: ${describeTotal({ tokens, approximate })}`,
      setting && `Hidden by ${setting}`,
    ),
    icon: ITEM_ICONS[kind === "skill" || kind === "subagent" ? (`${kind}-listing` as const) : kind],
  };
}

function partRows(parent: string, items: readonly ItemSummary[], figures: Sources): Row[] {
  return partsOf(items).map(({ id, label, plural, total, items: all }) => {
    if (all.length === 1) return itemRow(parent, all[0]!, label, figures);
    return {
      id: `${parent}/${id}`,
      // Two numbers in a row would read as one.
      label: `${figureOf(total)}  ${plural} (${all.length})`,
      description: figures.usageOf?.(all.map((item) => item.id)),
      tooltip: `${label}: ${describeTotal(total)}`,
      icon: ITEM_ICONS[all[0]!.kind],
      children: () => {
        const twins = new Set(all.map(({ name }) => name)).size < all.length;
        return all.map((item) => ({
          ...itemRow(parent, item, item.name, figures),
          ...(twins && { description: shortened(figures.shown(item.path)) }),
        }));
      },
    };
  });
}

function itemRow(parent: string, item: ItemSummary, label: string, figures: Sources): Row {
  const { id, kind, path, line, tokenizer } = item;
  const isWritten = kind !== "framing";
  return {
    id: `${parent}/${id}`,
    label: `${figureOf(item)}  ${shortened(label)}`,
    description: figures.usageOf?.([id]),
    tooltip: lines(
      `${labelOf(item)}: ${describeTotal(item)}`,
      isWritten ? `${figures.shown(path)}:${line}` : "Added by the runtime",
      `Counted with ${tokenizer}`,
    ),
    icon: ITEM_ICONS[kind],
    opens: isWritten ? { uri: path, line } : undefined,
  };
}

function noticeRow({ message, place }: Notice, index: number): Row {
  const row = textRow(`notice${index}`, message, "warning");
  return place
    ? { ...row, opens: { uri: place.uri, line: place.line + 1 } }
    : { ...row, runs: { command: "workbench.action.openSettings", arguments: ["contextBudget"] } };
}

function figureOf({ tokens, partial, approximate }: Total): string {
  return `${partial ? "≥" : approximate ? "≈" : ""}${formatNumber(tokens)}`;
}
