import type { AccountSummary } from "../../../shared/src/items";
import { ACCOUNT, ACCOUNT_HEADINGS, type AccountHeading } from "../../../shared/src/messages";
import { isPlainSkill, standingTotal } from "../../../shared/src/standing";
import { workspaceAccount, workspaceAccounts } from "../api/accounts";
import { followLatestSessions } from "../api/latestSessions";
import { uriOf } from "./locations";
import type { Session } from "./session";

/** The budget view's data. What loads later is counted only when an account is expanded. */
export function registerAccounts(session: Session): void {
  const { connection, workspace } = session;
  let followed: Promise<void> | undefined;
  const ready = async (): Promise<void> => {
    await session.configured;
    if (!session.showsAccounts) session.changed.fire();
    session.showsAccounts = true;
    await (followed ??= followLatestSessions(workspace));
  };
  connection.onRequest(ACCOUNT_HEADINGS, async (): Promise<AccountHeading[]> => {
    await ready();
    return (await workspaceAccounts(workspace)).map((account) => {
      const { items, totals, ...heading } = account;
      return { ...withUri(heading), always: standingTotal(account), isPlainSkill: isPlainSkill(account) };
    });
  });
  connection.onRequest(ACCOUNT, async ({ id }: { id: string }): Promise<AccountSummary | null> => {
    await ready();
    const account = await workspaceAccount(workspace, id);
    return account ? { ...withUri(account), items: account.items.map(withUri) } : null;
  });
}

function withUri<Placed extends { path: string }>(placed: Placed): Placed {
  return { ...placed, path: uriOf(placed.path) };
}
