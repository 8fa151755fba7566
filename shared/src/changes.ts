import { countUp } from "./collections";
import { formatNumber } from "./format";
import type { AccountSummary } from "./items";

/** How what an account loads on every call differs from an earlier commit. */
export interface AccountChange {
  /** As it is now or, if it is gone, as it was. */
  account: AccountSummary;
  /** Nothing if it did not exist then. */
  earlier?: AccountSummary;
  before: number;
  /** With what a change of settings adds to the runtime's own prompt and tools, or takes off them. */
  after: number;
  /** Those that differ, the most grown first. The project's folder stands for what the runtime adds. */
  files: { path: string; before: number; after: number }[];
}

/** One for each account of either side. */
export function changesBetween(earlier: readonly AccountSummary[], now: readonly AccountSummary[]): AccountChange[] {
  const thenById = new Map(earlier.map((account) => [account.id, account]));
  const nowById = new Map(now.map((account) => [account.id, account]));
  return [...new Set([...nowById.keys(), ...thenById.keys()])].map((id) => {
    const [was, is] = [thenById.get(id), nowById.get(id)];
    const [before, after] = [standingByFile(was), standingByFile(is)];
    const ofBase = was?.base && is?.base && was.model === is.model ? is.base - was.base : 0;
    if (ofBase !== 0) countUp(after, is!.path, ofBase);
    const files = [...new Set([...after.keys(), ...before.keys()])]
      .map((path) => ({ path, before: before.get(path) ?? 0, after: after.get(path) ?? 0 }))
      .filter((file) => file.before !== file.after)
      .sort((a, b) => b.after - b.before - (a.after - a.before));
    return {
      account: (is ?? was)!,
      earlier: was,
      before: was?.totals.always ?? 0,
      after: (is?.totals.always ?? 0) + ofBase,
      files,
    };
  });
}

function standingByFile(account: AccountSummary | undefined): Map<string, number> {
  const tokens = new Map<string, number>();
  for (const item of account?.items ?? []) {
    if (item.load === "always") countUp(tokens, item.path, item.tokens);
  }
  return tokens;
}

/** "+1,200", "-30" or "0". */
export function signedChange({ before, after }: { before: number; after: number }): string {
  return `${after > before ? "+" : after < before ? "-" : ""}${formatNumber(Math.abs(after - before))}`;
}
