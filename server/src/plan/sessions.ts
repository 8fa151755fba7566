import type { UsageReport } from "../../../shared/src/usage";
import type { Reader } from "../inventory/readers/readers";
import type { Control } from "../pace";
import { Prices } from "../prices/prices";
import { Tariff } from "../prices/tariff";
import { modelWindow } from "../project/settings";
import { firstModel, type Digest } from "../recordings/digest/digest";
import { keyOfInvocation } from "../recordings/digest/invocations";
import type { SizedCall, SizedThread } from "../simulator/runtime/sizes";
import { ratesByModel, threadsOf } from "../simulator/runtime/threads";
import type { SessionQuestion } from "../usage/measure";
import { readSessions, type Recorded } from "../usage/sessions";
import { Tally } from "../usage/tally";

/** What a plan needs of one session. */
export interface Session {
  /** The runtime's id, which is also the name of its format. */
  runtime: string;
  version?: string;
  /** Its main agent's. */
  model: string;
  /** In milliseconds since 1970. */
  start: number;
  /** What its record shows as loaded. */
  shown: Pick<Digest, "listed" | "tools" | "isSubagent" | "opened">;
  /** What any of its agents, or the user, invoked: keys of invocations. */
  used: Set<string>;
  threads: SizedThread[];
}

export interface Sessions {
  /** The oldest first. */
  all: Session[];
  /** Their bill, as `usage` gives it. */
  bill: UsageReport;
}

export async function readForPlan(question: SessionQuestion, control?: Control): Promise<Sessions> {
  const prices = new Prices(question.prices);
  const [tally, tariff, sessions] = [new Tally(prices, []), new Tariff(prices), new Map<string, Session>()];
  const rates = ratesByModel(tariff);
  const take = (recorded: Recorded): void => {
    tally.add(recorded);
    const { digest, own, modified } = recorded;
    const { format, version, calls, listed, tools, isSubagent, opened, runningTotal } = digest;
    if (runningTotal) tariff.learn(runningTotal);
    const first = calls.find((call) => own.has(call));
    if (!first) return;
    const session = sessions.get(recorded.session) ?? {
      runtime: format,
      version,
      model: firstModel(calls),
      start: first.time ?? modified,
      shown: { listed, tools, isSubagent, opened },
      used: new Set(),
      threads: [],
    };
    sessions.set(recorded.session, session);
    for (const { asked = [], invoked = [] } of calls) {
      for (const invocation of [...asked, ...invoked]) session.used.add(keyOfInvocation(invocation));
    }
    session.threads.push(...threadsOf(digest, rates, (call) => own.has(call)));
  };
  const skipped = await readSessions(question, take, control);
  const all = [...sessions.values()].sort((a, b) => a.start - b.start);
  return { all, bill: { ...tally.report(question.since), skipped } };
}

/** Where no setting names a model, the latest session tells its window, on which a setting's value may depend. */
export function withModelInUse(reader: Reader, sessions: readonly Session[]): Reader {
  const { runtime, settings } = reader;
  const latest = sessions.findLast((each) => each.runtime === runtime.id && !each.shown.isSubagent);
  if (!latest || reader.model !== runtime.model || latest.model === runtime.model) return reader;
  const window = Number(runtime.settings?.window?.(latest.model, settings)) || modelWindow(latest.model);
  const isPassed = mainCalls(latest).some(({ usage }) => usage.input > window!);
  return window && !isPassed ? { ...reader, window } : reader;
}

export function mainCalls({ threads }: Session): SizedCall[] {
  return threads.find(({ isMain }) => isMain)?.calls ?? [];
}
