import { maxOf, getOrMake } from "../../../../shared/src/collections";
import type { Rates } from "../../prices/prices";
import type { Tariff } from "../../prices/tariff";
import type { Digest, DigestCall } from "../../recordings/digest/digest";
import { contextRulesOf } from "../../runtimes/runtimes";
import type { SizedCall, SizedThread } from "./sizes";

/** A runtime compacts by itself only near the largest prompt that it allows. */
const NEARLY_FULL = 0.7;
const DAY_MS = 24 * 60 * 60_000;
/** A price changes only at a whole number of these. */
const PRICE_STEP = 1000;

/** Each agent's calls that have usage. One that `isOwn` denies, or that has no price, is followed and not billed. */
export function threadsOf(
  { format, agents, calls: all, isSubagent }: Digest,
  ratesOf: (call: DigestCall) => SizedCall["ratesAt"],
  isOwn: (call: DigestCall) => boolean,
): SizedThread[] {
  const sparesTask = contextRulesOf(format)?.sparesTask;
  const billed = agents.map((): [DigestCall, number][] => []);
  all.forEach((call, index) => call.usage?.input && billed[call.thread]!.push([call, index + 1]));
  return billed.map((calls, thread) => {
    const largest = maxOf(calls, ([{ usage }]) => usage!.input);
    const sized = calls.map(([call, number], index): SizedCall => {
      const { input, cacheRead = 0, cacheWrite = 0, cacheWriteHour = 0, output = 0 } = call.usage!;
      const last = calls[index - 1]?.[0];
      const isRequested =
        call.restart === "compaction" &&
        (call.asked?.some(({ name }) => name === "compact") || (last?.usage!.input ?? 0) < NEARLY_FULL * largest);
      const ratesAt = ratesOf(call);
      return {
        number,
        usage: { input, cacheRead, cacheWrite, cacheWriteHour },
        standing: call.prompt!.standing,
        results: call.prompt!.results,
        output: Math.max(output, call.estimatedOutput ?? 0),
        gapMs: call.time && last?.time ? call.time - last.time : 0,
        restart: isRequested ? "requested" : call.restart,
        breaksCache: call.hasNewPreamble === true || call.model !== last?.model,
        isSpared: sparesTask && call.prompt!.results.length > 0,
        isBilled: isOwn(call) && !Number.isNaN(ratesAt(input).input),
        ratesAt,
      };
    });
    return { isMain: thread === 0 && !isSubagent, calls: sized };
  });
}

/** A replay asks for millions of rates, so the calls of one model and day share theirs. */
export function ratesByModel(tariff: Pick<Tariff, "ratesOf">): (call: DigestCall) => SizedCall["ratesAt"] {
  const known = new Map<string, SizedCall["ratesAt"]>();
  return ({ model, time, usage }) => {
    const key = [model, usage!.tier, usage!.region, Math.floor((time ?? 0) / DAY_MS)].join();
    const byStep: Rates[] = [];
    const ratesAt = (prompt: number): Rates =>
      (byStep[Math.ceil(prompt / PRICE_STEP)] ??= tariff.ratesOf({ model, time, usage: usage! }, prompt));
    return getOrMake(known, key, () => ratesAt);
  };
}
