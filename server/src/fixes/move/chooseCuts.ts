import { getOrMake } from "../../../../shared/src/collections";
import type { Amount, Candidate } from "./candidates";

interface Plan extends Amount {
  harm: number;
  /** The share of the need that is met, in the unit that is further behind. */
  progress: number;
  last?: Candidate;
  before?: Plan;
}

const GRADES = 200;

/**
 * The cuts, none overlapping, that save what is needed with the least harm; or nothing, if none save enough.
 * It is a knapsack, filled from the top of the file. Of the plans that have got about as far, only the best goes on.
 */
export function chooseCuts(candidates: readonly Candidate[], need: Amount): Candidate[] | undefined {
  const progressOf = (saved: Amount): number =>
    Math.min(1, ...(["lines", "tokens"] as const).map((unit) => (need[unit] > 0 ? saved[unit] / need[unit] : 1)));
  const isEnough = ({ lines, tokens }: Amount): boolean => lines >= need.lines && tokens >= need.tokens;

  const plans = new Shortlist();
  plans.add({ lines: 0, tokens: 0, harm: 0, progress: 0 });
  /** Plans by the block at which their last cut ends, until the sweep gets there. */
  const waiting = new Map<number, Shortlist>();
  let best: Plan | undefined;
  let reached = 0;
  for (const candidate of candidates.toSorted((a, b) => a.from - b.from)) {
    for (; reached <= candidate.from; waiting.delete(reached++)) {
      for (const plan of waiting.get(reached)?.all() ?? []) plans.add(plan);
    }
    for (const before of plans.all()) {
      const harm = before.harm + candidate.harm;
      if (best && harm >= best.harm) continue;
      const [lines, tokens] = [before.lines + candidate.saves.lines, before.tokens + candidate.saves.tokens];
      const plan = { lines, tokens, harm, progress: progressOf({ lines, tokens }), last: candidate, before };
      if (isEnough(plan)) best = plan;
      else getOrMake(waiting, candidate.to, () => new Shortlist()).add(plan);
    }
  }

  const cuts: Candidate[] = [];
  for (let plan = best; plan?.last; plan = plan.before) cuts.unshift(plan.last);
  return best && cuts;
}

/** The least harmful plan for each grade of progress, and the one furthest on, so that a tight fit is still found. */
class Shortlist {
  private readonly byGrade = new Map<number, Plan>();
  private furthest?: Plan;

  add(plan: Plan): void {
    const grade = Math.ceil(plan.progress * GRADES);
    if (plan.harm < (this.byGrade.get(grade)?.harm ?? Infinity)) this.byGrade.set(grade, plan);
    if (plan.progress > (this.furthest?.progress ?? -Infinity)) this.furthest = plan;
  }

  all(): Plan[] {
    return this.furthest ? [...this.byGrade.values(), this.furthest] : [];
  }
}
