import { groupBy } from "../../../shared/src/collections";
import { formatNumber } from "../../../shared/src/format";
import { describeTotal, hedgeOf } from "../../../shared/src/items";
import { isPartial } from "../inventory/accounts/account";
import { accountsDeclaredIn } from "../inventory/accounts/agentAccounts";
import { standingOf } from "../inventory/accounts/standing";
import { tokensIn, type Item } from "../inventory/item";
import type { Measure } from "../inventory/measures/measure";
import { largestWritten, overheadMeasures } from "../inventory/measures/overheadMeasures";
import type { Reader } from "../inventory/readers/readers";
import type { Workspace } from "../project/workspace";
import { amount } from "./excess";
import type { CheckedFile, Rule } from "./rule";

export const oversizedOverhead: Rule = {
  id: "oversized-overhead",
  summary: "What an agent, a server, a runtime or a plugin loads on every call is over its budget.",
  measures: overheadMeasures,
  explain: (measure, file) => ({
    severity: "warning",
    message: measure.reader ? ofReader(file.workspace, measure, measure.reader) : ofAgent(file, measure),
  }),
};

function ofAgent({ workspace, path }: CheckedFile, { account: id, observed, limit }: Measure): string {
  const { account, body } = accountsDeclaredIn(workspace, path).find((each) => each.account.id === id)!;
  const { name, standing, window, tokenizer } = account;
  const largest = largestWritten(standing)!;
  return (
    `${name} takes ${hedgeOf({ partial: isPartial(account) })}${amount(observed, "percent")} of the ${formatNumber(window)}-token window before the first ` +
    `message, over the budget of ${limit}% (${tokenizer.name} tokens: ${partsOf(standing)}). That leaves ` +
    `less for the conversation. Start with the largest part, ${largest === body ? `the ${partOf(body)}` : largest.name}.`
  );
}

function ofReader(workspace: Workspace, { unit, limit }: Measure, reader: Reader): string {
  const standing = standingOf(workspace, reader);
  const { name, size } = largestWritten(standing)!;
  const total = describeTotal({ tokens: tokensIn(standing), approximate: reader.tokenizer.approximate });
  const budget =
    unit === "percent" ? `${limit}% of the ${formatNumber(reader.window)}-token window` : formatNumber(limit);
  return (
    `${reader.installed ? `Installing ${reader.title} adds` : `This project gives ${reader.title}`} ` +
    `${total} (${reader.tokenizer.name}) on every call, over the budget of ${budget}. The ` +
    `largest part is ${name}, at ${formatNumber(size.tokens)}. For what would save most, run: context-budget plan`
  );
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
  return Array.from(groupBy(items, partOf), ([part, some]) => `${part} ${formatNumber(tokensIn(some))}`).join(", ");
}
