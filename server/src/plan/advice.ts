import type { SavingSummary } from "../../../shared/src/items";
import type { Account } from "../inventory/accounts/account";
import type { Reader } from "../inventory/readers/readers";
import { rootOf } from "../project/search";
import type { Workspace } from "../project/workspace";
import { Draft, type Effect, type Lever } from "./draft";
import { framing } from "./levers/framing";
import { text } from "./levers/text";
import { LEAST_SAVING, type Proposal } from "./proposal";

/** The levers that need no sessions. */
export const ADVICE_LEVERS: readonly Lever[] = [text, framing];

/** The plan without sessions, each step by itself, so that any one can be made first. Not for use inside a query. */
export function adviceFor(workspace: Workspace, readers: readonly Reader[]): { proposal: Proposal; effect: Effect }[] {
  const draft = new Draft(workspace, readers, [], false);
  return ADVICE_LEVERS.flatMap((lever) => [...lever(draft)]).flatMap((proposal) => {
    const effect = draft.effectOf(proposal);
    return effect && (effect.byAccount[0]?.tokens ?? 0) >= LEAST_SAVING ? { proposal, effect } : [];
  });
}

/** The largest first. */
export function savingsIn(workspace: Workspace, accounts: readonly Account[]): SavingSummary[] {
  const readers = accounts.flatMap(({ reader }) => reader ?? []);
  return adviceFor(workspace, readers)
    .map(({ proposal: { id, title, change, reader }, effect: { byAccount, files } }): SavingSummary => {
      const { path } = files[0]!;
      return {
        id,
        title,
        tokens: byAccount[0]!.tokens,
        path,
        root: reader?.root ?? rootOf(workspace, path),
        line: change ? change.source.lineNumberAt(change.edits[0]!.start) : 1,
        by_account: Object.fromEntries(byAccount.map((each) => [each.id, each.tokens])),
        accounts: byAccount.filter(({ tokens }) => tokens >= LEAST_SAVING).map(({ name }) => name),
      };
    })
    .sort((a, b) => b.tokens - a.tokens);
}
