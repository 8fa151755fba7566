import type { UsageReport } from "../../../shared/src/usage";
import type { Control } from "../pace";
import { Prices } from "../prices/prices";
import type { SizedCall, SizedThread } from "../simulator/runtime/sizes";
import { firstModel, type Digest, type DigestCall } from "../usage/digest";
import { keyOfInvocation } from "../usage/invocations";
import type { SessionQuestion } from "../usage/measure";
import { readSessions, type Recorded } from "../usage/sessions";
import { Tally } from "../usage/tally";
import { Tariff } from "../usage/tariff";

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
  shown: Pick<Digest, "listed" | "tools" | "isSubagent">;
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
  const take = (recorded: Recorded): void => {
    tally.add(recorded);
    const { digest, own, modified } = recorded;
    const { format, version, calls, listed, tools, isSubagent, runningTotal } = digest;
    if (runningTotal) tariff.learn(runningTotal);
    const first = calls.find((call) => own.has(call));
    if (!first) return;
    const session = sessions.get(recorded.session) ?? {
      ...{ runtime: format, version, model: firstModel(calls), start: first.time ?? modified },
      ...{ shown: { listed, tools, isSubagent }, used: new Set(), threads: [] },
    };
    sessions.set(recorded.session, session);
    for (const { asked = [], invoked = [] } of calls) {
      for (const invocation of [...asked, ...invoked]) session.used.add(keyOfInvocation(invocation));
    }
    session.threads.push(...threadsOf(recorded, tariff));
  };
  const skipped = await readSessions(question, take, control);
  const all = [...sessions.values()].sort((a, b) => a.start - b.start);
  return { all, bill: { ...tally.report(question.since), skipped } };
}

/** A runtime compacts by itself only near the largest prompt that it allows. */
const NEARLY_FULL = 0.7;

function threadsOf({ digest, own }: Recorded, tariff: Tariff): SizedThread[] {
  const billed = digest.agents.map((): DigestCall[] => []);
  for (const call of digest.calls) if (call.usage?.input) billed[call.thread]!.push(call);
  return billed.map((calls, thread) => {
    const largest = calls.reduce((most, { usage }) => Math.max(most, usage!.input), 0);
    const sized = calls.map((call, index): SizedCall => {
      const [usage, last] = [call.usage!, calls[index - 1]];
      const isRequested =
        call.restart === "compaction" &&
        (call.asked?.some(({ name }) => name === "compact") || (last?.usage!.input ?? 0) < NEARLY_FULL * largest);
      const rates = tariff.ratesOf({ ...call, usage });
      const isFlat = tariff.ratesOf({ ...call, usage }, 0).input === tariff.ratesOf({ ...call, usage }, Infinity).input;
      return {
        ...{ usage, standing: call.prompt!.standing, results: call.prompt!.results },
        output: Math.max(usage.output ?? 0, call.estimatedOutput ?? 0),
        gapMs: call.time && last?.time ? call.time - last.time : 0,
        restart: isRequested ? "requested" : call.restart,
        breaksCache: call.hasNewPreamble === true || call.model !== last?.model,
        // A model with no price adds nothing, and the plan names it.
        isBilled: own.has(call) && !Number.isNaN(rates.input),
        ratesAt: isFlat ? () => rates : (prompt) => tariff.ratesOf({ ...call, usage }, prompt),
      };
    });
    return { isMain: thread === 0 && !digest.isSubagent, calls: sized };
  });
}

export function mainCalls({ threads }: Session): SizedCall[] {
  return threads.find(({ isMain }) => isMain)?.calls ?? [];
}
