import type { SavingSummary } from "../../../shared/src/items";
import { unlessUnreadable } from "../errors";
import { isWithin, relative } from "../files/paths";
import { otherOwnerOf } from "../fixes/foreignFiles";
import { savingOf } from "../fixes/savings";
import type { Account } from "../inventory/accounts/account";
import { rootOf } from "../project/search";
import type { Workspace } from "../project/workspace";
import { objectionTo } from "../saving/checks";
import { duplicates } from "./levers/duplicates";
import { referenceMatter } from "./levers/referenceMatter";
import type { TextLever, TextProposal } from "./proposal";

const TEXT_LEVERS: readonly TextLever[] = [duplicates, referenceMatter];

/** Less is not worth the author's minute. */
export const LEAST_SAVING = 100;
/** Instructions may import these, but they are written for people. */
const FOR_PEOPLE = /\/(?:readme|contributing|changelog|security|licen[cs]e)[^/]*$/i;

/** What each lever would change in the project's instructions that these readers are sent on every call. */
export function textProposals(workspace: Workspace, accounts: readonly Account[]): TextProposal[] {
  const files = new Map<string, Parameters<TextLever>[1]>();
  for (const { reader, standing } of accounts) {
    for (const { kind, source, broughtBy, size } of reader ? standing : []) {
      const { path } = source;
      const isWanted = kind === "instructions" && isWithin(reader!.root, path) && !FOR_PEOPLE.test(path);
      // One file under two names, such as a CLAUDE.md that links to AGENTS.md, is one change.
      if (!isWanted || size.tokens < LEAST_SAVING || files.has(workspace.realPath(path))) continue;
      files.set(workspace.realPath(path), {
        path,
        name: relative(reader!.root, path),
        checkedPath: broughtBy ?? path,
      });
    }
  }
  return [...files.values()]
    .flatMap((file) => TEXT_LEVERS.flatMap((lever) => unlessUnreadable(() => lever(workspace, file)) ?? []))
    .filter(
      ({ change }) => !otherOwnerOf(workspace, change.source) && !objectionTo(workspace, change, [change.source.path]),
    );
}

/** The changes that would take most off every call, each measured by itself. Not for use inside a query. */
export function savingsIn(workspace: Workspace, accounts: readonly Account[]): SavingSummary[] {
  const readers = accounts.flatMap(({ reader }) => reader ?? []);
  return textProposals(workspace, accounts)
    .map(({ id, title, change }): SavingSummary => {
      const { source, edits } = change;
      const { tokens, byAccount } = savingOf(workspace, change, readers);
      return {
        ...{
          id,
          title,
          tokens,
          root: rootOf(workspace, source.path),
          path: source.path,
          line: source.positionAt(edits[0]!.start).line + 1,
        },
        by_account: Object.fromEntries(byAccount.map((each) => [each.id, each.tokens])),
        accounts: byAccount.filter((each) => each.tokens > 0).map(({ name }) => name),
      };
    })
    .filter(({ tokens }) => tokens >= LEAST_SAVING)
    .sort((a, b) => b.tokens - a.tokens);
}
