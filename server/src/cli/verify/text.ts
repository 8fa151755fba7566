import { groupBy } from "../../../../shared/src/collections";
import { formatNumber, listOf, quantity } from "../../../../shared/src/format";
import { CAVEAT, describeFall, titleOfFate, type Difference, type Verification } from "../../../../shared/src/verify";
import { colors, printable } from "../terminal";

/** Of one section's statements, and of one fate's sections. */
const MOST = { statements: 3, pairs: 8, sections: 30 };
const MOST_SECTION_NAMES = 4;
const WIDTH = 110;

export function verificationText({ accounts, changes, notes }: Verification, since: string, all: boolean): string {
  const width = Math.max(0, ...accounts.map(({ name }) => name.length));
  const nameOf = (id: string): string => accounts.find((account) => account.id === id)!.name;
  const readersOf = (group: readonly Difference[]): string => {
    const ids = new Set(group.flatMap((change) => change.accounts));
    return ids.size < accounts.length ? `  (${[...ids].map(nameOf).join(", ")})` : "";
  };
  const lines = [
    accounts.length > 0
      ? colors.bold(`Tokens on every call, from ${printable(since)} to now`)
      : `No runtime loads anything here, at ${printable(since)} or now.`,
    ...accounts.map((account) => `  ${account.name.padEnd(width)}  ${describeFall(account)}`),
  ];

  for (const [title, ofFate] of groupBy(changes, titleOfFate)) {
    const [{ fate, fails }] = ofFate;
    lines.push("", (fails ? colors.red : colors.bold)(`${title}: ${formatNumber(ofFate.length)}`));
    // What is kept word for word needs no reading, only its new place.
    const isMoved = ({ now }: Difference): boolean => fate === "deferred" && !fails && !now && !all;
    const keyOf = (each: Difference): string =>
      [each.path, each.to?.path, each.to?.loads, isMoved(each) || [each.section, each.accounts]].join("\0");
    const groups = [...groupBy(ofFate, keyOf).values()];
    const shown = all ? groups : groups.slice(0, MOST.sections);
    for (const group of shown) {
      const [first] = group;
      const sections = [...new Set(group.map(({ section }) => section).filter(Boolean))];
      const place = `${first.path}:${first.line}  ${listOf(sections, MOST_SECTION_NAMES)}`;
      lines.push(`  ${colors.cyan(printable(place).trim())}${colors.dim(readersOf(group))}`);
      const to = first.to && printable(`${first.to.path}, which loads ${first.to.loads}`);
      if (to) lines.push(`      ${quantity(group.length, "statement")} now in ${to}`);
      if (!isMoved(first)) lines.push(...statementLines(group, all));
    }
    if (shown.length < groups.length) lines.push(`  and ${quantity(groups.length - shown.length, "more section")}`);
  }

  const failing = changes.filter(({ fails }) => fails).length;
  const verdict =
    failing > 0
      ? `Put back ${quantity(failing, "statement")}, unless you meant to drop them. A rule for their paths serves a runtime that reads rules.`
      : changes.length > 0
        ? "No order that we can tell is missing. Read the pairs and what was removed."
        : `All that was sent on every call at ${printable(since)} still is. For a rewrite that is committed: verify --since REF`;
  const closing = [...notes.map(printable), verdict, CAVEAT];
  if (changes.length > 0 && !all) closing.push("For every statement in full: verify --all");
  return `${[...lines, "", ...closing].join("\n")}\n`;
}

function statementLines(group: readonly Difference[], all: boolean): string[] {
  const most = all ? Infinity : group[0]!.now ? MOST.pairs : MOST.statements;
  // Sentences tell more than the heading above them, which is shown already.
  const telling = all || group.length === 1 ? group : group.filter(({ text, section, now }) => text !== section || now);
  const lines = telling.slice(0, most).flatMap(({ line, text, now, why, fate, fails }) => {
    const isWhole = all || now !== undefined || fails || text.length <= WIDTH;
    return [
      `${colors.dim(String(line).padStart(7))} - ${printable(isWhole ? text : `${text.slice(0, WIDTH)}…`)}`,
      ...(now ? [`        + ${printable(now)}`] : []),
      ...(why && fate === "lost" ? [colors.dim(`          ${printable(why)}`)] : []),
    ];
  });
  return telling.length > most ? [...lines, `          and ${formatNumber(telling.length - most)} more`] : lines;
}
