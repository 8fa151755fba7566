import { sumOf } from "../../../shared/src/collections";
import type { AppliedStep } from "../../../shared/src/plan";
import { sameSettings } from "../../../shared/src/settingsTree";
import type { Reader } from "../inventory/readers/readers";
import { median } from "../simulator/runtime/assumptions";
import type { LedgerEntry } from "./ledger";
import { mainCalls, type Session } from "./sessions";

const ENOUGH_SESSIONS = 5;
/** The latest before a step are most like those after it. */
const COMPARED = 30;
/** A runtime tests its limit on an estimate, and one large result can pass it. */
const SLACK = 1.15;

/** Whether each step did what it was meant to, by what it acts on. A bill is far too noisy to tell. */
export function holdingOf(
  entries: readonly LedgerEntry[],
  readers: readonly Reader[],
  sessions: readonly Session[],
): AppliedStep[] {
  const latest = new Map(entries.map((entry) => [entry.id, entry]));
  return Array.from(latest.values(), (entry) => {
    const own = sessions.filter(({ runtime }) => runtime === entry.runtime || runtime in entry.tokens);
    const later = own.filter(({ start }) => start > entry.at);
    const reader = readers.find(({ runtime }) => runtime.id === entry.runtime);
    const together = entries.filter(({ at }) => at === entry.at);
    const holds =
      Object.keys(entry.tokens).length > 0
        ? isFirstRequestSmaller(
            together,
            own.filter(({ start }) => start <= entry.at),
            later,
          )
        : reader && isSettingObeyed(entry, reader, later);
    return { id: entry.id, title: entry.title, sessions: later.length, holds: holds ?? null };
  });
}

/** Within one release and model, since another has another prompt. Steps applied together are judged together. */
function isFirstRequestSmaller(
  entries: readonly LedgerEntry[],
  earlier: Session[],
  later: Session[],
): boolean | undefined {
  const setupOf = ({ runtime, version, model }: Session): string => [runtime, version, model].join();
  for (const [setup, { runtime }] of new Map(later.map((session) => [setupOf(session), session]))) {
    const [before, after] = [earlier, later].map((side) =>
      side
        .filter((each) => setupOf(each) === setup)
        .flatMap((each) => mainCalls(each)[0]?.standing ?? [])
        .slice(-COMPARED),
    ) as [number[], number[]];
    if (Math.min(before.length, after.length) < ENOUGH_SESSIONS) continue;
    const promised = sumOf(entries, ({ tokens }) => tokens[runtime] ?? 0);
    const margin = median(before) - median(after) - promised / 2;
    if (Math.abs(margin) > 2 * Math.hypot(errorOf(before), errorOf(after))) return margin > 0;
  }
  return undefined;
}

/** The standard error of their median. */
function errorOf(values: number[]): number {
  const middle = median(values);
  return (1.86 * median(values.map((value) => Math.abs(value - middle)))) / Math.sqrt(values.length);
}

function isSettingObeyed({ edits: [edit] }: LedgerEntry, reader: Reader, later: Session[]): boolean | undefined {
  const { compaction, cacheLife, caps = [] } = reader.runtime.context!;
  const isKey = (path?: string[]): boolean => sameSettings(path, edit?.path);
  const calls = later.flatMap(mainCalls);
  if (isKey(compaction.path(reader))) {
    const size = compaction.sizeOf(edit!.value, reader)!;
    if (calls.some(({ usage }) => usage.input > SLACK * size)) return false;
    return (
      calls.some(({ restart }, index) => restart === "compaction" && SLACK * calls[index - 1]!.usage.input > size) ||
      undefined
    );
  }
  if (later.length < ENOUGH_SESSIONS) return undefined;
  if (isKey(cacheLife)) {
    const sum = (key: "cacheWrite" | "cacheWriteHour"): number => sumOf(calls, ({ usage }) => usage[key]);
    return sum("cacheWriteHour") > sum("cacheWrite") / 2 === (edit!.value === "1h");
  }
  const cap = caps.find((each) => isKey(each.path(reader)));
  const results = calls.flatMap((call) => call.results).filter(({ tool }) => cap?.tools.test(tool));
  // A result's tokens are an estimate.
  const most = cap && (cap.unit === "tokens" ? 2 : SLACK) * cap.sizeOf(edit!.value, reader)!;
  return results.length > 0 ? results.every((result) => result[cap!.unit] <= most!) : undefined;
}
