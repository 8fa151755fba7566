import { quantity } from "../../../shared/src/format";
import type { Account } from "../inventory/accounts/account";
import { tokensIn, type Item } from "../inventory/item";
import { listingsOf } from "../inventory/listings/listings";
import type { Workspace } from "../project/workspace";
import { placeOf, type Saving } from "./saving";

/** Two sentences: what it does, and when to use it. */
const ENOUGH_CHARS = 300;

export function inDescriptions(workspace: Workspace, { reader }: Account): Saving[] {
  return (reader ? listingsOf(workspace, reader) : []).flatMap(({ listed, overflow }) => {
    // In a listing that overflows, what one entry frees goes to the next.
    const all = overflow ? [] : [...listed.values()].filter(({ item }) => item.load === "always");
    const commands = all.filter(({ entry }) => entry.kind === "command").map(({ item }) => item);
    const long = all
      .filter(({ entry }) => entry.kind !== "command" && entry.description.length > 1.5 * ENOUGH_CHARS)
      .sort((a, b) => b.wanted - a.wanted);
    const spare = long.map(({ entry, item }) => {
      const sent = Math.min(entry.description.length, item.size.text.length);
      return (item.size.tokens * (sent - ENOUGH_CHARS)) / item.size.text.length;
    });
    return [
      ...long.slice(0, 1).map(({ entry, item }) => ({
        ...placeOf(item),
        title: `Shorten ${quantity(long.length, `${entry.kind} description`)} to ${ENOUGH_CHARS} characters`,
        how: `Examples belong in the body. The longest is ${entry.name}'s`,
        tokens: Math.round(spare.reduce((sum, tokens) => sum + tokens, 0)),
        isSure: false,
      })),
      ...largestOf(commands).map((item) => ({
        ...placeOf(item),
        title: `Hide the commands that only you type from the model (${commands.length} listed)`,
        how: "Add disable-model-invocation: true to each",
        tokens: tokensIn(commands),
        isSure: false,
      })),
    ];
  });
}

function largestOf(items: Item[]): Item[] {
  return items.sort((a, b) => b.size.tokens - a.size.tokens).slice(0, 1);
}
