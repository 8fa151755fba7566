import { sumOf } from "../../../../shared/src/collections";
import { percentOf } from "../../../../shared/src/format";
import type { Budgets } from "../../project/configuration";
import { settingsFor, settingsIn } from "../../project/settings";
import type { Workspace } from "../../project/workspace";
import { accountsDeclaredIn } from "../accounts/agentAccounts";
import { standingOf } from "../accounts/standing";
import { tokensIn, type Item } from "../item";
import { accountReadersOf, perReader, type Reader } from "../readers/readers";
import { isDocumentPath } from "./fileItems";
import type { Measure, Place } from "./measure";

/** All that is loaded on every call: by each agent that a file declares, and each reader whose largest item it holds. */
export function overheadMeasures(workspace: Workspace, path: string): Measure[] {
  const declared = accountsDeclaredIn(workspace, path).flatMap(
    ({ account: { id, standing, window }, source, nameSpan }) => {
      const limits = { ...settingsFor(workspace, path).budgets.overhead, tokens: Infinity };
      return wholeMeasures({ account: id }, standing, window, limits, () => ({ source, span: nameSpan }));
    },
  );
  const readers = (isDocumentPath(workspace, path) ? accountReadersOf(workspace, path) : []).filter(
    (reader) => blameOf(workspace, reader) === workspace.realPath(path),
  );
  return [...declared, ...readers.flatMap((reader) => readerMeasures(workspace, reader))];
}

export function readerMeasures(workspace: Workspace, reader: Reader): Measure[] {
  const standing = standingOf(workspace, reader);
  const limits = settingsIn(workspace, reader.root).budgets.overhead;
  return wholeMeasures({ account: reader.id, reader }, standing, reader.window, limits, () => {
    const { source, span } = largestWritten(standing)!;
    return { source, span: source.firstLineOf(span) };
  });
}

/** A path, so that the files that are not to blame are checked again only when the blame moves. */
const blameOf = perReader((workspace, reader): string | undefined => {
  const isOver = readerMeasures(workspace, reader).some((measure) => measure.isOver);
  const largest = isOver ? largestWritten(standingOf(workspace, reader)) : undefined;
  return largest && workspace.realPath(largest.broughtBy ?? largest.source.path);
});

function wholeMeasures(
  about: Pick<Measure, "account" | "reader">,
  items: readonly Item[],
  window: number,
  limits: Budgets["overhead"],
  place: () => Place,
): Measure[] {
  if (items.length === 0) return [];
  const most = sumOf(items, ({ size }) => size.mostTokens);
  const whole = { ...about, subject: "overhead", item: items[0]!, budget: "overhead", place } as const;
  return (["percent", "tokens"] as const).map((unit) => {
    const limit = limits[unit];
    const allowed = unit === "percent" ? (window * limit) / 100 : limit;
    return {
      ...whole,
      unit,
      limit,
      get observed() {
        if (unit === "tokens") return tokensIn(items);
        // An excess never reads as equal.
        return Math.max(percentOf(tokensIn(items), window), this.isOver ? percentOf(limit + 0.1, 100) : 0);
      },
      get isOver() {
        return most > allowed && tokensIn(items) > allowed;
      },
    };
  });
}

/** Of those that the author wrote. */
export function largestWritten(items: readonly Item[]): Item | undefined {
  const written = items.filter(({ kind }) => kind !== "framing");
  return written.reduce((most, item) => (item.size.tokens > most!.size.tokens ? item : most), written[0]);
}
