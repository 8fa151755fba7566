import { isDeepStrictEqual } from "node:util";
import { formatNumber } from "../../../shared/src/format";
import { describeTotal, hedgeOf, type Total } from "../../../shared/src/items";
import { isPartial, percentOfWindow, type DeclaredAccount } from "../inventory/accounts/account";
import { accountsDeclaredIn } from "../inventory/accounts/agentAccounts";
import { isDocumentPath } from "../inventory/measures/fileItems";
import { tokensIn, type Item } from "../inventory/item";
import { hasAccount, perReader, readersOver } from "../inventory/readers/readers";
import { idOf, titleOf } from "../inventory/accounts/runtimeAccounts";
import { standingOf } from "../inventory/accounts/standing";
import type { Budgets } from "../project/configuration";
import { dirname } from "../files/paths";
import { settingsIn } from "../project/settings";
import type { CheckedFile, Excess, Report, Rule } from "./rule";

export const oversizedOverhead: Rule = {
  id: "oversized-overhead",
  summary: "What an agent, a server, a runtime or a plugin loads on every call is over its budget.",
  *check(file) {
    for (const declared of accountsDeclaredIn(file.workspace, file.path)) yield* ofAgent(file, declared);
    if (isDocumentPath(file.workspace, file.path)) yield* ofReaders(file);
  },
};

function* ofAgent({ settings }: CheckedFile, { account, source, nameSpan, body }: DeclaredAccount): Generator<Report> {
  const { name, standing, window, tokenizer } = account;
  for (const excess of excessesOf(standing, window, { ...settings.budgets.overhead, tokens: Infinity })) {
    const hedge = hedgeOf({ partial: isPartial(account) });
    const largest = largestOf(standing)!;
    yield {
      source,
      span: nameSpan,
      severity: "warning",
      subject: account.id,
      excess,
      message:
        `${name} takes ${hedge}${excess.observed}% of the ${formatNumber(window)}-token window before the first ` +
        `message, over the budget of ${excess.limit}% (${tokenizer.name} tokens: ${partsOf(standing)}). That leaves ` +
        `less for the conversation. Start with the largest part, ${largest === body ? `the ${partOf(body)}` : largest.name}.`,
    };
  }
}

function* ofReaders({ workspace, path }: CheckedFile): Generator<Report> {
  for (const reader of readersOver(workspace, dirname(path))) {
    const over = hasAccount(workspace, reader, path) && overheadOf(workspace, reader);
    if (!over || workspace.realPath(over.blamed) !== workspace.realPath(path)) continue;
    const { source, span, name, size } = largestOf(standingOf(workspace, reader))!;
    for (const excess of over.excesses) {
      const budget =
        excess.unit === "percent"
          ? `${excess.limit}% of the ${formatNumber(reader.window)}-token window`
          : formatNumber(excess.limit);
      yield {
        source,
        span: source.firstLineOf(span),
        severity: "warning",
        subject: idOf(workspace, reader),
        excess,
        message:
          `${reader.installed ? `Installing ${titleOf(reader)} adds` : `This project gives ${titleOf(reader)}`} ` +
          `${describeTotal(over.total)} (${reader.tokenizer.name}) on every call, over the budget of ${budget}. The ` +
          `largest part is ${name}, at ${formatNumber(size.tokens)}. For what would save most, run: context-budget report`,
      };
    }
  }
}

/** Plain data, so that the files that are not to blame are checked again only when the figure changes. */
const overheadOf = perReader((workspace, reader): { total: Total; excesses: Excess[]; blamed: string } | undefined => {
  const standing = standingOf(workspace, reader);
  const excesses = excessesOf(standing, reader.window, settingsIn(workspace, reader.root).budgets.overhead);
  const largest = excesses.length > 0 && largestOf(standing);
  if (!largest) return undefined;
  const total = { tokens: tokensIn(standing), approximate: reader.tokenizer.approximate };
  return { total, excesses, blamed: largest.broughtBy ?? largest.source.path };
}, isDeepStrictEqual);

function excessesOf(items: readonly Item[], window: number, limits: Budgets["overhead"]): Excess[] {
  const allowed = (window * limits.percent) / 100;
  if (items.reduce((sum, { size }) => sum + size.mostTokens, 0) <= Math.min(allowed, limits.tokens)) return [];
  const tokens = tokensIn(items);
  const percent: Excess = {
    unit: "percent",
    limit: limits.percent,
    observed: percentOfWindow(tokens, window),
    budget: "overhead",
  };
  const count: Excess = { unit: "tokens", limit: limits.tokens, observed: tokens, budget: "overhead" };
  return [...(tokens > allowed ? [percent] : []), ...(tokens > limits.tokens ? [count] : [])];
}

/** Of those that the author wrote. */
function largestOf(items: readonly Item[]): Item | undefined {
  const written = items.filter(({ kind }) => kind !== "framing");
  return written.reduce((most, item) => (item.size.tokens > most!.size.tokens ? item : most), written[0]);
}

const PART_NAMES: Partial<Record<Item["kind"], string>> = {
  prompt: "prompt",
  reference: "references",
  tool: "tools",
  "skill-listing": "listing",
};

function partOf({ kind }: Item): string {
  return PART_NAMES[kind] ?? "body";
}

function partsOf(items: readonly Item[]): string {
  return [...new Set(items.map(partOf))]
    .map((part) => `${part} ${formatNumber(tokensIn(items.filter((item) => partOf(item) === part)))}`)
    .join(", ");
}
