import { ACCOUNT_KINDS, type AccountSummary, type SavingSummary } from "../../../shared/src/items";
import { accountSummary, type Account } from "../inventory/accounts/account";
import { accountsOf } from "../inventory/accounts/accounts";
import { problemMeasuring } from "../inventory/measures/fileItems";
import { savingsIn } from "../plan/advice";
import { query } from "../project/workspace";
import type { Workspace } from "./files";
import { excessOf } from "./overspending";
import { projectOf, type Project } from "./project";

export interface Report {
  /** By kind, then the dearest on every call first. */
  accounts: AccountSummary[];
  savings: SavingSummary[];
  /** Files and folders that are in no figure, and why. */
  unread: { path: string; problem: string }[];
}

/** `user` adds the home folder's files. With `standingOnly`, only what loads on every call is counted. */
export function reportOn(project: Project, options: { user?: boolean; standingOnly?: boolean } = {}): Promise<Report> {
  const { workspace, files } = project;
  return workspace.settle(() => {
    const accounts = accountsOf(workspace, { ...project, user: options.user });
    const unread = files.flatMap((path) => {
      const problem = problemMeasuring(workspace, path);
      return problem ? [{ path, problem }] : [];
    });
    return {
      accounts: summariesOf(workspace, accounts, options.standingOnly),
      savings: savingsIn(workspace, accounts),
      unread,
    };
  });
}

/** With only the items that load on every call. */
export function standingAccounts(project: Project, user?: boolean): Promise<AccountSummary[]> {
  const { workspace } = project;
  return workspace.settle(() => summariesOf(workspace, accountsOf(workspace, { ...project, user }), true));
}

/** The workspace's accounts for this user, with only the items that load on every call. `excess` is as `excessOf` gives it. */
export function workspaceAccounts(workspace: Workspace): Promise<(AccountSummary & { excess?: string })[]> {
  return workspace.settle(() => standingSummaries(workspace, ""));
}

/** One of the workspace's accounts in full, or nothing if it is gone. */
export function workspaceAccount(workspace: Workspace, id: string): Promise<AccountSummary | undefined> {
  return workspace.settle(() => fullSummary(workspace, id));
}

const allAccounts = query((workspace) => accountsOf(workspace, { ...projectOf(workspace), user: true }));
const standingSummaries = query((workspace) => {
  const accounts = allAccounts(workspace, "");
  const excesses = new Map(accounts.map((account) => [account.id, excessOf(workspace, account)]));
  return summariesOf(workspace, accounts, true).map((summary) => ({ ...summary, excess: excesses.get(summary.id) }));
});
const fullSummary = query((workspace, id) => {
  const account = allAccounts(workspace, "").find((each) => each.id === id);
  return account && accountSummary(workspace, account);
});

function summariesOf(workspace: Workspace, accounts: readonly Account[], standingOnly?: boolean): AccountSummary[] {
  const rank = ({ kind }: AccountSummary): number => ACCOUNT_KINDS.indexOf(kind);
  return accounts
    .map((account) => accountSummary(workspace, account, standingOnly))
    .sort((a, b) => rank(a) - rank(b) || b.totals.always - a.totals.always);
}
