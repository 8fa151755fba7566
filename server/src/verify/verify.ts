import { getOrMake } from "../../../shared/src/collections";
import { FATES, type Difference, type Verification, type VerifiedAccount } from "../../../shared/src/verify";
import { statementsOf } from "../documents/markdown/statements";
import { unlessUnreadable } from "../errors";
import type { Account, Scope } from "../inventory/accounts/account";
import { readerAccount, runtimeAccounts } from "../inventory/accounts/runtimeAccounts";
import { tokensIn } from "../inventory/item";
import { readerOf } from "../inventory/readers/readers";
import type { Workspace } from "../project/workspace";
import { remembered } from "../remembered";
import { factsIn, inNoFile } from "./facts";
import { verdictsOn, type Placed, type Verdict } from "./fates";
import { laterHomes, standingHomes, type Home } from "./homes";

/** A project at one time. */
export interface Version extends Scope {
  workspace: Workspace;
}

/** Accounts for all that each runtime was sent on every call. */
export function verify(earlier: Version, present: Version): Omit<Verification, "notes"> {
  const { workspace } = present;
  const [accounts, changes] = [[] as VerifiedAccount[], new Map<string, Difference>()];
  const earlierKeysOf = remembered(({ source: { path } }: Home) => {
    const source = earlier.workspace.read(path);
    return new Set(source && unlessUnreadable(() => statementsOf(source))?.map(({ key }) => key));
  });
  const isNew = ({ statement, home }: Placed): boolean => !earlierKeysOf(home).has(statement.key);

  for (const before of runtimeAccounts(earlier.workspace, earlier)) {
    // The rewrite may have removed the file that showed the runtime, whose users are still there.
    const after = readerAccount(workspace, readerOf(workspace, before.reader!.runtime, before.path), present.files);
    accounts.push(summaryOf(after, tokensIn(before.standing)));
    const standing = standingHomes(workspace, after);
    const later = (): Home[] => laterHomes(workspace, after, standing);
    const verdicts = verdictsOn(standingHomes(earlier.workspace, before), { standing, later, isNew });
    for (const verdict of withFactsChecked(workspace, after.path, verdicts)) {
      const change = differenceOf(verdict, earlier.workspace.realPath(verdict.home.source.path));
      const { accounts: ids } = getOrMake(changes, JSON.stringify(change), () => change);
      if (!ids.includes(before.id)) ids.push(before.id);
    }
  }
  const known = new Set(accounts.map(({ id }) => id));
  for (const account of runtimeAccounts(workspace, present))
    if (!known.has(account.id)) accounts.push(summaryOf(account, 0));
  return { accounts, changes: [...changes.values()].sort(byUrgency) };
}

function summaryOf({ id, name, standing, tokenizer }: Account, before: number): VerifiedAccount {
  return { id, name, before, after: tokensIn(standing), ...(tokenizer.approximate && { approximate: true }) };
}

/** Whatever else became of a statement, it is lost if it took the last copy of a command, number or address along. */
function withFactsChecked(workspace: Workspace, root: string, verdicts: readonly Verdict[]): Verdict[] {
  const facts = verdicts.map(({ statement, home, heir, fate }) =>
    fate === "lost" || heir?.statement.key === statement.key ? [] : factsIn(workspace, home.source.path, statement),
  );
  const likely = verdicts.flatMap(({ home, heir }) => (heir?.home ?? home).source.path);
  const missing = inNoFile(workspace, root, facts.flat(), likely);
  return verdicts.map((verdict, index) => {
    const fact = facts[index]!.find(({ text }) => missing.has(text));
    if (!fact) return verdict;
    return { ...verdict, fate: "lost", fails: true, why: `the ${fact.kind} ${fact.text} is now in no file` };
  });
}

function differenceOf({ fate, fails, why, statement, home, heir }: Verdict, path: string): Difference {
  const [start, end] = [home.offsetInFile(statement.start), home.offsetInFile(statement.end - 1) + 1];
  return {
    fate,
    fails,
    text: statement.text,
    why,
    now: heir && heir.statement.key !== statement.key ? heir.statement.text : undefined,
    to: heir?.home.loads ? { path: heir.home.source.path, loads: heir.home.loads } : undefined,
    path,
    line: home.source.lineNumberAt(start),
    start,
    end,
    section: home.isDescription ? "description" : (statement.heading?.text ?? ""),
    accounts: [],
  };
}

function byUrgency(a: Difference, b: Difference): number {
  const byPlace = a.path === b.path ? a.start - b.start : a.path < b.path ? -1 : 1;
  return Number(b.fails) - Number(a.fails) || FATES.indexOf(a.fate) - FATES.indexOf(b.fate) || byPlace;
}
