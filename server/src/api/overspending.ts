// Which accounts load more on every call than their budget allows.
import { formatNumber } from "../../../shared/src/format";
import type { Account } from "../inventory/accounts/account";
import type { Measure } from "../inventory/measures/measure";
import { overheadMeasures, readerMeasures } from "../inventory/measures/overheadMeasures";
import { readerOf, readersFor, type Reader } from "../inventory/readers/readers";
import { settingsFor, settingsIn, type Settings } from "../project/settings";
import type { Workspace } from "../project/workspace";
import { amount } from "../rules/excess";
import { oversizedOverhead } from "../rules/oversizedOverhead";

/** "2,243 / 2,000 tokens". As in the finding, the user's own files do not count against a project's budget. */
export function excessOf(workspace: Workspace, { id, path, reader }: Account): string | undefined {
  if (reader)
    return readerExcess(workspace, reader.installed ? reader : readerOf(workspace, reader.runtime, reader.root));
  const measures = overheadMeasures(workspace, path).filter(({ account }) => account === id);
  return excessIn(measures, settingsFor(workspace, path));
}

/** "Claude Code: 2,243 / 2,000 tokens", for each such runtime of a file's project. */
export function excessesAround(workspace: Workspace, path: string): string[] {
  return readersFor(workspace, path).flatMap((reader) => {
    const excess = readerExcess(workspace, reader);
    return excess ? `${reader.title}: ${excess}` : [];
  });
}

function readerExcess(workspace: Workspace, reader: Reader): string | undefined {
  return excessIn(readerMeasures(workspace, reader), settingsIn(workspace, reader.root));
}

function excessIn(measures: readonly Measure[], { rules }: Settings): string | undefined {
  const over = rules[oversizedOverhead.id] === "off" ? undefined : measures.find(({ isOver }) => isOver);
  if (!over) return undefined;
  const { unit, observed, limit } = over;
  return unit === "percent"
    ? `${amount(observed, unit)} / ${limit}% of the window`
    : `${formatNumber(observed)} / ${amount(limit, unit)}`;
}
