import { signedChange } from "../../../../shared/src/changes";
import { formatNumber, quantity } from "../../../../shared/src/format";
import {
  ACCOUNT_KINDS,
  describeBase,
  describeShare,
  describeTotal,
  hedgeOf,
  labelOfPart,
  loadGroupsOf,
  totalOf,
  type AccountSummary,
  type ItemSummary,
  type SavingSummary,
  type Total,
} from "../../../../shared/src/items";
import { isPlainSkill, labelOf, partsOf, standingTotal } from "../../../../shared/src/standing";
import { paragraphs, titled } from "../simulation/layout";
import { colors, printable } from "../terminal";
import { footnotesOf, looseSkillsOf, stepOf, type ShownReport } from "./wording";

const MOST_LINES = 79;
const MOST = { accounts: 12, savings: 5, parts: 6, baseParts: 3, changes: 8, notes: 4 };
/** Of agents and the like, which come by the dozen, where there are other kinds to show. */
const MOST_OF_A_KIND = 3;
const BAR_CELLS = 12;

/** The answer first, then as much of the detail as fits. With `all`, every item of every account. */
export function textReport(report: ShownReport, all: boolean): string {
  const { accounts, savings } = report;
  const most = (key: keyof typeof MOST): number => (all ? Infinity : MOST[key]);
  const listed = accounts.filter((account) => !isPlainSkill(account));
  const shown = all ? listed : foremost(listed);
  const lead = [
    overview(report, shown, listed.length - shown.length),
    changesSince(report, most("changes")),
    advice(savings.slice(0, most("savings"))),
  ];
  const footer = footnotesOf(report, all).map((note) => colors.dim(printable(note)));
  let room = all ? Infinity : MOST_LINES - [...lead.flat(), ...footer].length - lead.length;
  const details = (all ? accounts.map(everyItem) : shown.filter(tellsMore).map(largestParts)).filter(
    (lines) => (room -= lines.length + 1) >= 0,
  );
  return paragraphs([...lead, ...details, footer]);
}

function foremost(accounts: AccountSummary[]): AccountSummary[] {
  const byKind = ACCOUNT_KINDS.map((kind) => accounts.filter((account) => account.kind === kind));
  // Files of tools that no agent owns take no room from the agents.
  const yields = (kind: AccountSummary["kind"]): boolean =>
    kind !== "runtime" && accounts.some((other) => other.kind !== kind && other.kind !== "tools");
  return byKind
    .flatMap((alike) => (alike[0] && yields(alike[0].kind) ? alike.slice(0, MOST_OF_A_KIND) : alike))
    .slice(0, MOST.accounts);
}

/** Than its row in the overview does. */
function tellsMore({ items, notes, base }: AccountSummary, index: number, all: AccountSummary[]): boolean {
  const isNew = (note: string): boolean => all.findIndex((each) => each.notes.includes(note)) === index;
  return items.length > 1 || Boolean(base) || notes.some(isNew);
}

function overview(report: ShownReport, shown: AccountSummary[], others: number): string[] {
  const loose = looseSkillsOf(report.accounts);
  const rows = shown.map((account) => {
    const { name, kind, window, totals } = account;
    const hasNamesake = report.accounts.some((other) => other !== account && other.name === name);
    const place = hasNamesake && account.path ? ` in ${printable(account.path)}` : "";
    const total = standingTotal(account);
    const facts = [
      kind !== "runtime" && kind !== "plugin" && kind + place,
      isUnknown(total) ? "not told by its files" : describeShare(totals.always, window),
    ].filter(Boolean);
    return row(total, `${colors.bold(printable(name))} ${colors.dim(`(${facts.join(", ")}${remarkOnBase(account)})`)}`);
  });
  if (others > 0) rows.push(colors.dim(`${" ".repeat(18)}and ${quantity(others, "more account")}`));
  if (loose.length > 0) {
    const where = aside("in no runtime's folder: their descriptions, once installed");
    rows.push(row(totalOf(loose), colors.bold(quantity(loose.length, "skill")) + where));
  }
  return titled("Tokens on every call", rows);
}

function remarkOnBase({ kind, base, measured_version: version }: AccountSummary): string {
  if (base) return `, on top of its own ${formatNumber(base)}`;
  return kind === "runtime" && !version ? ", not measured" : "";
}

function changesSince({ since }: ShownReport, most: number): string[] {
  if (!since) return [];
  const changed = since.changes.filter(({ account, files }) => files.length > 0 && !isPlainSkill(account));
  const rows = changed.flatMap((change) => [
    `${signedChange(change).padStart(16)}  ${colors.bold(printable(change.account.name))}`,
    ...change.files
      .slice(0, most / 2)
      .map((file) => colors.dim(`${signedChange(file).padStart(16)}    ${printable(file.path)}`)),
  ]);
  const heading = colors.bold(`Since ${printable(since.ref)}`);
  return [heading, ...(rows.length > 0 ? rows.slice(0, 2 * most) : ["  No change to what loads on every call."])];
}

function advice(savings: readonly SavingSummary[]): string[] {
  const rows = savings.flatMap((saving) => [
    `${formatNumber(saving.tokens).padStart(16)}  ${printable(saving.title)} ${colors.dim(`(${printable(saving.accounts.join(", "))})`)}`,
    colors.dim(`${" ".repeat(18)}${printable(stepOf(saving))}`),
  ]);
  return titled("What would save most, on every call", rows);
}

function largestParts(account: AccountSummary): string[] {
  const parts = partsOf(account.items.filter(({ load }) => load === "always"));
  const rest = parts.slice(MOST.parts).flatMap(({ items }) => items);
  const share = ({ tokens }: Total): string => colors.dim(bar(tokens / account.totals.always));
  const rows = parts.slice(0, MOST.parts).map(({ label, total, items: [largest, ...others] }) => {
    const detail =
      others.length > 0 ? `largest: ${largest!.name}, ${formatNumber(largest!.tokens)}` : placeOf(largest!, account);
    return row(total, `${share(total)} ${printable(label)}${aside(detail)}`);
  });
  if (rest.length > 0)
    rows.push(row(totalOf(rest), `${share(totalOf(rest))} ${quantity(rest.length, "smaller item")}`));
  return [heading(account), ...rows, ...largestOfBase(account), ...notes(account.notes.slice(0, MOST.notes))];
}

/** Of those that a setting hides, if any does. */
function largestOfBase({ base, base_parts: parts = [], approximate }: AccountSummary): string[] {
  const hideable = parts.filter(({ setting }) => setting);
  const named = (hideable.length > 0 ? hideable : parts)
    .slice(0, MOST.baseParts)
    .map((part) => `${labelOfPart(part)} ${formatNumber(part.tokens)}`);
  const detail = `${hideable.length > 0 ? "settings can hide" : "largest"}: ${named.join(", ")}`;
  return base ? [row({ tokens: base, approximate }, `Its own prompt and tools${aside(detail)}`)] : [];
}

function everyItem(account: AccountSummary): string[] {
  const groups = loadGroupsOf(account).flatMap(({ title, items, total }) => [
    `  ${colors.bold(title)}: ${describeTotal(total)}, ${describeShare(total.tokens, account.window)}`,
    ...items.map((item) => row(item, printable(labelOf(item)) + aside(placeOf(item, account)))),
  ]);
  const base = describeBase(account);
  const parts = (account.base_parts ?? []).map((part) =>
    row(
      { ...part, approximate: account.approximate },
      labelOfPart(part) + aside(part.setting ? `hidden by ${part.setting}` : ""),
    ),
  );
  return [heading(account), ...groups, ...(base ? [`  ${printable(base)}`] : []), ...parts, ...notes(account.notes)];
}

function heading({ name, kind, path, tokenizer, model, measured_version: version }: AccountSummary): string {
  const facts = [
    kind === "runtime" ? version && `version ${version}` : path !== name && path,
    model,
    `counted with ${tokenizer}`,
  ];
  return colors.bold(printable(name)) + aside(facts.filter(Boolean).join(", "));
}

function aside(text: string): string {
  return text && ` ${colors.dim(`(${printable(text)})`)}`;
}

function placeOf({ path, name, line }: ItemSummary, account: AccountSummary): string {
  return path === account.path || `/${path}`.endsWith(`/${name}`) ? "" : `${path}:${line}`;
}

function notes(sentences: readonly string[]): string[] {
  return sentences.map((note) => colors.yellow(`  Note: ${printable(note)}`));
}

function row(total: Total, label: string): string {
  const figure = isUnknown(total) ? "unknown" : hedgeOf(total) + formatNumber(total.tokens);
  return `${figure.padStart(16)}  ${label}`.trimEnd();
}

function isUnknown({ tokens, partial }: Total): boolean {
  return tokens === 0 && !!partial;
}

/** Anything at all shows as at least a sliver. */
function bar(share: number): string {
  const eighths = Math.ceil(Math.min(Math.max(share || 0, 0), 1) * BAR_CELLS * 8);
  return ("█".repeat(eighths >> 3) + ["", ..."▏▎▍▌▋▊▉"][eighths % 8]!).padEnd(BAR_CELLS, "·");
}
