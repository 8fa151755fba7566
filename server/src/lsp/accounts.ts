import { totalOf, type Bill } from "../../../shared/src/items";
import { BILL, BILL_HEADINGS, type BillHeading } from "../../../shared/src/messages";
import { accountsOf, billOf, type Account } from "../inventory/accounts";
import { measuredFilesUnder } from "../inventory/fileItems";
import { query } from "../workspace/workspace";
import { uriOf } from "./locations";
import type { Session } from "./session";

/** The budget tree's data. An agent's bodies and references are counted only when it is expanded. */
export function registerBills(session: Session): void {
  const { connection, workspace } = session;
  const accounts = async (): Promise<Map<string, Account>> => {
    await session.configured;
    return workspace.settle(() => accountsById(workspace, ""));
  };

  connection.onRequest(BILL_HEADINGS, async (): Promise<BillHeading[]> =>
    [...(await accounts())].map(([id, account]) => {
      const always = account.items.filter(({ load }) => load === "always");
      const { items, ...bill } = billOf(workspace, account, always);
      return { ...bill, id, path: uriOf(bill.path), always: totalOf(items) };
    }),
  );
  connection.onRequest(BILL, async ({ id }: { id: string }): Promise<Bill | null> => {
    const account = (await accounts()).get(id);
    if (!account) return null;
    const bill = billOf(workspace, account);
    return { ...bill, path: uriOf(bill.path), items: bill.items.map((item) => ({ ...item, path: uriOf(item.path) })) };
  });
}

const accountsById = query((workspace): Map<string, Account> => {
  const { roots } = workspace.options;
  const files = [...new Set(roots.flatMap((root) => measuredFilesUnder(workspace, root)))];
  const idOf = ({ kind, name, path }: Account): string => `${kind}:${path}:${kind === "runtime" ? name : ""}`;
  return new Map(accountsOf(workspace, { targets: roots, files }).map((account) => [idOf(account), account]));
});
