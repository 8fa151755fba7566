import { formatNumber, listOf } from "../../../shared/src/format";
import type { Plan } from "../../../shared/src/plan";
import type { Prices } from "../prices/prices";
import { remembered } from "../remembered";
import { contextRulesOf } from "../runtimes/runtimes";
import type { SizedThread } from "../simulator/runtime/sizes";
import type { Draft } from "./draft";
import type { Session } from "./sessions";

/** After a break, a prompt of this size costs more to write to the cache again than a new session does. */
const LONG_PROMPT = 80_000;
const LEAST_SHARE = 0.01;

/** What only the user can do, each priced after the steps. */
export function habitsOf(draft: Draft, prices: Prices, bill: number): Plan["habits"] {
  const cheaper = new Set<string>();
  const onCheaperModel = remembered(({ runtime, model, threads }: Session): SizedThread[] => {
    const other = contextRulesOf(runtime)?.cheaperModel?.(model);
    const rates = other && prices.ratesOf({ model: other }, 0);
    if (!rates) return threads;
    cheaper.add(other);
    return threads.map((thread) =>
      thread.isMain ? { ...thread, calls: thread.calls.map((call) => ({ ...call, ratesAt: () => rates })) } : thread,
    );
  });
  const [afresh, byModel] = [draft.savedBy({ afreshAbove: LONG_PROMPT }), draft.savedBy({}, onCheaperModel)];
  return [
    {
      title: `Start a new session after a break, once the prompt is over ${formatNumber(LONG_PROMPT)} tokens`,
      saves: afresh,
    },
    {
      title: `Use ${listOf([...cheaper])} for the main agent, if it does the same work in the same calls`,
      saves: byModel,
    },
  ].flatMap(({ title, saves }) =>
    saves && saves.low > 0 && saves.dollars >= LEAST_SHARE * bill ? { title, saves } : [],
  );
}
