// The rows of the budget view. A row's figure comes first, so that a narrow sidebar cuts only its name.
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
  type SavingSummary,
  type Total,
} from "../../shared/src/items";
import type { AccountHeading, Notice } from "../../shared/src/messages";
import { labelOf, partsOf } from "../../shared/src/standing";

export interface Row {
  /** The same through edits, so that what the user has opened stays open. */
  id: string;
  label: string;
  description?: string;
  tooltip?: string;
  /** A stock icon's name. */
  icon: string;
  /** Lines count from 1. */
  opens?: { uri: string; line: number } | "settings";
  isExpanded?: boolean;
  children?(): Row[] | Promise<Row[]>;
}

/** What the rows are made from. */
export interface Figures {
  headings: AccountHeading[];
  savings: SavingSummary[];
  notices: Notice[];
  account(id: string): Promise<AccountSummary | null>;
  /** A URI as the user knows the file. */
  shown(uri: string): string;
  /** The uses and dollars of the items with these ids, once the user has asked for them. */
  usageOf?: (ids: readonly string[]) => string | undefined;
}

const MOST_SAVINGS = 3;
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

/** The dearest reader with its largest parts, what to do first, and then the other accounts. */
export function topRows(figures: Figures): Row[] {
  const { headings, savings, notices } = figures;
  const rowsOf = (accounts: AccountHeading[]): Row[] => accounts.map((each) => accountRow(each, figures));
  const gathered = (noun: string, icon: string, most: number, belongs: (each: AccountHeading) => boolean): Row[] => {
    const accounts = headings.filter(belongs);
    return accounts.length > most && accounts.length < headings.length
      ? [{ id: noun, label: quantity(accounts.length, noun), icon, children: () => rowsOf(accounts) }]
      : rowsOf(accounts);
  };
  const [first, ...others] = [
    ...rowsOf(headings.filter(({ kind }) => kind !== "agent" && kind !== "tools")),
    ...gathered("agent", "hubot", MOST_LOOSE, ({ kind, isPlainSkill }) => kind === "agent" && !isPlainSkill),
    ...gathered("tool file", "tools", MOST_LOOSE, ({ kind }) => kind === "tools"),
    // A runtime's rows already have the line of each skill that it lists.
    ...gathered("skill", "file-text", 0, ({ isPlainSkill }) => isPlainSkill),
  ];
  const advice = savings.slice(0, MOST_SAVINGS).map((saving) => savingRow(saving));
  return [
    ...notices.map(noticeRow),
    ...(first ? [{ ...first, isExpanded: true }] : []),
    ...(advice.length > 0
      ? [{ id: "savings", label: "What would save most", icon: "lightbulb", isExpanded: true, children: () => advice }]
      : []),
    ...others,
  ];
}

function accountRow(heading: AccountHeading, figures: Figures): Row {
  const { id, name, kind, path, always, window, tokenizer } = heading;
  const hasTwin = figures.headings.some((other) => other !== heading && other.name === name);
  return {
    id,
    label: `${figureOf(always)}  ${name}`,
    description: hasTwin ? figures.shown(path) : `every call · ${describeShare(always.tokens, window)}`,
    tooltip: lines(
      `${name}: ${describeTotal(always)} on every call, ${describeShare(always.tokens, window)}`,
      describeBase(heading),
      figures.shown(path),
      `Counted with ${tokenizer}`,
    ),
    icon: ACCOUNT_ICONS[kind],
    async children() {
      const account = await figures.account(id);
      return account ? accountRows(account, figures) : [];
    },
  };
}

function accountRows(account: AccountSummary, figures: Figures): Row[] {
  const { id, base, base_parts: parts, notes } = account;
  const groups = loadGroupsOf(account).flatMap(({ load, title, items, total }): Row[] => {
    const children = (): Row[] => partRows(`${id}/${load}`, items, figures);
    if (load === "always") return children();
    const tooltip = `${title}: ${describeTotal(total)}`;
    return [{ id: `${id}/${load}`, label: `${figureOf(total)}  ${title}`, tooltip, icon: LOAD_ICONS[load], children }];
  });
  const ownPart = describeBase(account);
  const ownLabel =
    base === null ? "Its own prompt and tools: unknown" : `${formatNumber(base)}  Its own prompt and tools, on top`;
  return [
    ...groups,
    ...(ownPart
      ? [
          {
            id: `${id}/base`,
            label: ownLabel,
            tooltip: ownPart,
            icon: "lock",
            children: parts && (() => parts.map((part) => baseRow(account, part))),
          },
        ]
      : []),
    ...notes.map((note, index) => ({ id: `${id}/note${index}`, label: note, tooltip: note, icon: "info" })),
  ];
}

function baseRow({ id, approximate }: AccountSummary, part: BasePartSummary): Row {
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

function partRows(parent: string, items: readonly ItemSummary[], figures: Figures): Row[] {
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
          ...(twins && { description: figures.shown(item.path) }),
        }));
      },
    };
  });
}

function itemRow(parent: string, item: ItemSummary, label: string, figures: Figures): Row {
  const { id, kind, path, line, tokenizer } = item;
  const isWritten = kind !== "framing";
  return {
    id: `${parent}/${id}`,
    label: `${figureOf(item)}  ${label}`,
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

function savingRow({ id, title, tokens, path, line, accounts }: SavingSummary): Row {
  return {
    id: `savings/${id}`,
    label: `−${formatNumber(tokens)}  ${title}`,
    tooltip: lines(title, `Saves ${quantity(tokens, "token")} on every call (${accounts.join(", ")})`),
    icon: "wand",
    opens: { uri: path, line },
  };
}

function noticeRow({ message, place }: Notice, index: number): Row {
  const opens = place ? { uri: place.uri, line: place.line + 1 } : "settings";
  return { id: `notice${index}`, label: message, tooltip: message, icon: "warning", opens };
}

function figureOf({ tokens, partial, approximate }: Total): string {
  return `${partial ? "≥" : approximate ? "≈" : ""}${formatNumber(tokens)}`;
}

function lines(...texts: (string | undefined)[]): string {
  return texts.filter(Boolean).join("\n");
}
