import { signedChange } from "../../../../shared/src/changes";
import { escapeMarkdown as plain, formatNumber, quantity } from "../../../../shared/src/format";
import { describeShare, hedgeOf, type AccountSummary } from "../../../../shared/src/items";
import { isPlainSkill, standingTotal } from "../../../../shared/src/standing";
import { printable } from "../terminal";
import { footnotesOf, stepOf, type ShownReport } from "./wording";

const MOST_ROWS = 20;
const MOST_SAVINGS = 3;

/** A comment for a pull request. With `--since` it holds what changed. */
export function markdownReport(report: ShownReport): string {
  const { since, savings } = report;
  const advice = savings.slice(0, MOST_SAVINGS).map((saving) => {
    return `- **${formatNumber(saving.tokens)} tokens.** ${text(saving.title)}: ${code(stepOf(saving))}`;
  });
  const notes = report.accounts
    .filter((each) => !isPlainSkill(each) && each.kind !== "agent")
    .flatMap(({ name, notes }) => notes.map((note) => `${name}: ${note}`));
  const blocks = [
    "### Context Budget: tokens on every call",
    ...(since ? changeTables(since) : [standingTable(report.accounts)]),
    advice.length > 0 && ["**What would save most**", "", ...advice].join("\n"),
    `<sub>${[...notes.slice(0, MOST_ROWS), ...footnotesOf(report, true)].map(text).join("<br>")}</sub>`,
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

function standingTable(accounts: readonly AccountSummary[]): string {
  const rows = accounts
    .filter((each) => !isPlainSkill(each))
    .map((each) => [text(each.name), figure(each, each.totals.always), describeShare(each.totals.always, each.window)]);
  return table(["Account", "Tokens", "Window"], rows);
}

function changeTables({ ref, changes }: NonNullable<ShownReport["since"]>): string[] {
  const changed = changes.filter(({ files }) => files.length > 0);
  // A skill's own line is in the account of each runtime that lists it.
  const shown = changed.some(({ account }) => !isPlainSkill(account))
    ? changed.filter(({ account }) => !isPlainSkill(account))
    : changed;
  if (shown.length === 0)
    return [`No change since ${code(ref)}.`, standingTable(changes.map(({ account }) => account))];
  const totals = shown.map((change) => {
    const { account, before, after } = change;
    return [
      text(account.name),
      formatNumber(before),
      figure(account, after),
      `**${signedChange(change)}**`,
      describeShare(after, account.window),
    ];
  });
  const files = shown.flatMap(({ account, files }) =>
    files.map((file) => {
      const isFraming = file.path === account.path && (account.kind === "runtime" || account.kind === "plugin");
      const name = isFraming ? "What the runtime adds around them" : code(file.path);
      return [name, text(account.name), signedChange(file)];
    }),
  );
  return [
    table(["Account", `At ${code(ref)}`, "Now", "Change", "Window"], totals),
    table(["File", "Account", "Change"], files),
  ];
}

function figure(account: AccountSummary, tokens: number): string {
  return hedgeOf(standingTotal(account)) + formatNumber(tokens);
}

function table(headings: string[], rows: string[][]): string {
  if (rows.length === 0) return "";
  const rule = headings.map((heading) => (["Account", "File"].includes(heading) ? ":--" : "--:"));
  const lines = [headings, rule, ...rows.slice(0, MOST_ROWS)].map((cells) => `| ${cells.join(" | ")} |`);
  return (
    lines.join("\n") + (rows.length > MOST_ROWS ? `\n\nAnd ${quantity(rows.length - MOST_ROWS, "more row")}.` : "")
  );
}

/** GitHub would turn `@name` into a mention even behind a backslash. */
function text(typed: string): string {
  return plain(printable(typed)).replaceAll("\\@", "@<!---->");
}

function code(typed: string): string {
  const fence = "`".repeat(1 + Math.max(0, ...(typed.match(/`+/g) ?? []).map(({ length }) => length)));
  const pad = typed.includes("`") ? " " : "";
  return fence + pad + printable(typed).replaceAll("|", "\\|") + pad + fence;
}
