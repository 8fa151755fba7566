import { distinctBy } from "../../../shared/src/collections";
import { totalOf } from "../../../shared/src/items";
import { basePartsOf } from "../inventory/accounts/base";
import { standingOf } from "../inventory/accounts/standing";
import { tokensIn, type Item } from "../inventory/item";
import { checkersOf, itemsFrom } from "../inventory/measures/fileItems";
import { accountReadersOf, type Reader } from "../inventory/readers/readers";
import { settingsFor } from "../project/settings";
import { inEach, type Workspace } from "../project/workspace";
import type { Change } from "./change";
import { versionsOf } from "./unifiedDiff";

/** The difference of two measurements: the files as they are, and with a change laid over them. Negative where it adds. */
export interface Saving {
  /** The one figure: for the reader that gains most, or else the file's own. */
  tokens: number;
  isOnEveryCall: boolean;
  /** Off every call, for each reader whose request changes. */
  byAccount: AccountSaving[];
  /** Of `tokens`, what the agent still has to read on every use. That much is no saving. */
  stillRead: number;
}

export interface AccountSaving {
  id: string;
  name: string;
  tokens: number;
}

/** Not for use inside a query. The readers are those of the file's project and plugin. */
export function savingOf(workspace: Workspace, change: Change): Saving {
  const { source, writes, moveTo } = change;
  const readers = accountReadersOf(workspace, source.path);
  const own = [...checkersOf(workspace, source.path), ...(moveTo ? [moveTo] : [])];
  const others = writes.map(({ path }) => path).filter((path) => !own.includes(path));
  const measure = (): { standing: number[]; always: number; loaded: number } => {
    const [items, written] = [distinctItems(workspace, own), distinctItems(workspace, others)];
    return {
      standing: readers.map((reader) => everyCallTokens(workspace, reader)),
      always: tokensIn([...items, ...written].filter(({ load }) => load === "always")),
      loaded: tokensIn(items.filter((item) => item.load !== "lazy" || item.kind === "instructions")),
    };
  };
  const [before, after] = [measure(), workspace.supposing(versionsOf(workspace, change), measure)];
  const byAccount = savingsByAccount(readers, before.standing, after.standing);
  const [always, loaded] = [before.always - after.always, before.loaded - after.loaded];
  const isStanding = (reader: Reader): boolean =>
    standingOf(workspace, reader).some(
      (item) => item.kind === "instructions" && workspace.isSameFile(item.source.path, source.path),
    );
  const isForReaders = readers.some(isStanding) || (always === 0 && loaded === 0);
  const tokens = isForReaders ? (byAccount[0]?.tokens ?? 0) : always || loaded;
  const { tokenizer } = settingsFor(workspace, source.path);
  const share = change.stillRead ? tokenizer.count(change.stillRead) / Math.max(1, loaded) : 0;
  const stillRead = Math.max(0, Math.round(tokens * Math.min(1, share)));
  return { tokens, isOnEveryCall: isForReaders || always !== 0, byAccount: isForReaders ? byAccount : [], stillRead };
}

/** The largest first. */
export function savingsByAccount(readers: readonly Reader[], before: number[], after: number[]): AccountSaving[] {
  return readers
    .map(({ id, title }, index) => ({ id, name: title, tokens: before[index]! - after[index]! }))
    .filter(({ tokens }) => tokens !== 0)
    .sort((a, b) => b.tokens - a.tokens);
}

export function everyCallTokens(workspace: Workspace, reader: Reader): number {
  return totalOf(basePartsOf(workspace, reader) ?? []).tokens + tokensIn(standingOf(workspace, reader));
}

/** A file that two others bring in counts once. */
function distinctItems(workspace: Workspace, paths: readonly string[]): Item[] {
  const present = paths.filter((path) => workspace.exists(path));
  const items = inEach(workspace, present, itemsFrom);
  return distinctBy(items, ({ kind, source, span }) => `${kind} ${span.start} ${workspace.realPath(source.path)}`);
}
