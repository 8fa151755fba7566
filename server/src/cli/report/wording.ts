import type { AccountChange } from "../../../../shared/src/changes";
import { quantity, shellWord } from "../../../../shared/src/format";
import type { AccountSummary, ItemSummary, SavingSummary } from "../../../../shared/src/items";
import { isPlainSkill } from "../../../../shared/src/standing";
import type { Report } from "../../api/accounts";

/** A report with its paths as they are shown. */
export interface ShownReport extends Report {
  user: boolean;
  since?: { ref: string; changes: AccountChange[] };
}

const MOST_UNREAD = 3;

/** The lines of the skills that no runtime or plugin here lists. */
export function looseSkillsOf(accounts: readonly AccountSummary[]): ItemSummary[] {
  const listed = new Set(
    accounts.filter((each) => !isPlainSkill(each)).flatMap(({ items }) => items.map(({ name }) => name)),
  );
  return accounts
    .filter(isPlainSkill)
    .flatMap(({ items }) => items.filter(({ load, name }) => load === "always" && !listed.has(name)));
}

/** The command that makes it. */
export function stepOf({ id, root }: SavingSummary): string {
  return `${root === "." ? "" : `cd ${shellWord(root)} && `}context-budget plan --apply ${shellWord(id)}`;
}

export function footnotesOf({ accounts, unread, user }: ShownReport, all: boolean): string[] {
  const named = all ? unread : unread.slice(0, MOST_UNREAD);
  return [
    ...named.map(({ path, problem }) => `${path} is left out: ${problem}.`),
    unread.length > named.length && `So are ${quantity(unread.length - named.length, "other")}: check names them.`,
    accounts.length === 0 && "No skills, instructions or tools found.",
    accounts.some(({ approximate }) => approximate) &&
      '"about" marks an estimate: the model\'s own tokenizer is not public.',
    !user && "Your home folder's settings, skills and instructions are left out: --user adds them.",
    !all && accounts.length > 0 && "For every item, and what loads later: report --all",
  ].filter((note) => note !== false);
}
