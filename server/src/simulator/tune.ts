import type { Conversation } from "./conversation";
import { CostMeter } from "./cost";
import { Pace } from "./pace";
import { ownPolicyIn, type AgentPolicy, type Policy } from "./policy";
import { Simulation, type ReplayOptions } from "./simulation";

export interface TuneOptions extends ReplayOptions {
  /** The policy to start from. All but its two tuned settings and `max_input_tokens` stay as they are. */
  base?: Policy;
}

export interface Tuning {
  /** Whether `policy` fits every call. If not, it is the one with the least peak. */
  fits: boolean;
  policy: Policy;
  /** Its largest request. */
  peak: number;
}

/** No limit is `Infinity`. */
interface Setting {
  turns: number;
  chars: number;
}

interface Trial extends Setting {
  peak: number;
  losses: number;
  cost: number;
}

/** Below this a result says next to nothing, so such a limit must lose fewer calls to win, not only cost less. */
const FEWEST_USEFUL_CHARS = 100;
const SMALL_LIMITS = [50, 20, 1];
const REFINEMENTS = 3;
const COST_SAMPLES = 8;

/** Finds the `keep_recent_turns` and `max_tool_result_chars` that fit every call with the fewest losses, then the least cost. */
export async function tune(
  conversations: readonly Conversation[],
  fit: number,
  options: TuneOptions = {},
): Promise<Tuning> {
  const search = new Search(conversations, fit, options);
  const longest = longestResult(conversations);
  const limits = [
    Infinity,
    ...doublings(FEWEST_USEFUL_CHARS, longest).reverse(),
    ...SMALL_LIMITS.filter((chars) => chars < longest),
  ];
  search.expected = limits.length + 2 * REFINEMENTS;
  for (const chars of limits) await search.tryLimit(chars);

  // Between two limits of the ladder there may be one that keeps more, or costs less for the same loss.
  for (let round = 1; round <= REFINEMENTS && search.best && search.best.chars >= FEWEST_USEFUL_CHARS; round++) {
    const centre = Math.min(search.best.chars, longest);
    for (const direction of [1, -1]) {
      const chars = Number((centre * 2 ** (direction / 2 ** round)).toPrecision(2));
      if (chars >= FEWEST_USEFUL_CHARS && chars < longest) await search.tryLimit(chars);
    }
  }
  const chosen = search.best ?? search.smallest!;
  return { fits: search.best !== undefined, policy: search.policyFor(chosen), peak: chosen.peak };
}

/** For one limit on characters, fewer turns never raise the peak and never lose less. So bisection finds both edges. */
class Search {
  best?: Trial;
  smallest?: Trial;
  /** How many limits will be tried, for progress. */
  expected = 1;
  private readonly tried = new Set<number>();
  private readonly pace: Pace;
  private readonly mostTurns: number;
  private readonly hasSubagents: boolean;

  constructor(
    private readonly conversations: readonly Conversation[],
    private readonly fit: number,
    private readonly options: TuneOptions,
  ) {
    const onProgress = (): void => options.onProgress?.(Math.min(1, (this.tried.size - 1) / this.expected));
    this.pace = new Pace({ signal: options.signal, onProgress });
    const calls = conversations.flatMap((conversation) => conversation.calls);
    this.mostTurns = calls.reduce((most, { context }) => Math.max(most, context?.turns ?? 0), 1);
    this.hasSubagents = conversations.some(({ calls }) => calls.some(({ agent }) => agent !== calls[0]!.agent));
  }

  async tryLimit(chars: number): Promise<void> {
    if (this.tried.has(chars)) return;
    this.tried.add(chars);
    const trials = new Map<number, Trial>();
    const at = async (turns: number): Promise<Trial> => {
      const trial = trials.get(turns) ?? (await this.run({ turns: turns < this.mostTurns ? turns : Infinity, chars }));
      trials.set(turns, trial);
      return trial;
    };
    if ((await at(1)).peak > this.fit) return;
    const most = (await firstWhere(2, this.mostTurns + 1, async (turns) => (await at(turns)).peak > this.fit)) - 1;
    const { losses } = await at(most);
    if (losses > this.best!.losses) return;
    const fewest = await firstWhere(1, most, async (turns) => (await at(turns)).losses <= losses);
    // Cost has no such order: a window that slides breaks the cache.
    for (let sample = 0; sample <= COST_SAMPLES; sample++) {
      await at(Math.round(fewest + ((most - fewest) * sample) / COST_SAMPLES));
    }
  }

  policyFor({ turns, chars }: Setting): Policy {
    const base = this.options.base ?? {};
    const tuned = <T extends AgentPolicy>(own: T): T => {
      const { keep_recent_turns: _turns, max_tool_result_chars: _chars, enabled: _enabled, ...rest } = own;
      return {
        ...(rest as T),
        max_input_tokens: this.fit,
        ...(turns < Infinity && { keep_recent_turns: turns }),
        ...(chars < Infinity && { max_tool_result_chars: chars }),
      };
    };
    // A subagent inherits nothing, yet its calls must fit too.
    const agents = Object.entries({ ...(this.hasSubagents && { "*": ownPolicyIn(base) }), ...base.agents });
    if (agents.length === 0) return tuned(base);
    return { ...tuned(base), agents: Object.fromEntries(agents.map(([name, own]) => [name, tuned(own ?? {})])) };
  }

  private async run(setting: Setting): Promise<Trial> {
    const policy = withoutStops(this.policyFor(setting));
    const trial = { ...setting, peak: 0, losses: 0, cost: 0 };
    for (const conversation of this.conversations) {
      const simulation = await Simulation.start(conversation, policy, this.options, this.pace);
      const cost = new CostMeter(conversation, simulation.measured.counter, policy.cache);
      for (const call of conversation.calls) {
        const { report, prepared } = await simulation.step(call);
        trial.peak = Math.max(trial.peak, report.input_after.tokens);
        trial.losses += Number(report.lost.length > 0);
        cost.add(call, prepared.after);
      }
      trial.cost += cost.total;
    }
    if (trial.peak < (this.smallest?.peak ?? Infinity)) this.smallest = trial;
    if (trial.peak <= this.fit && (!this.best || isBetter(trial, this.best))) this.best = trial;
    return trial;
  }
}

function isBetter(a: Trial, b: Trial): boolean {
  const rank = ({ losses, chars, cost, turns }: Trial): number[] => [
    losses,
    -Math.min(chars, FEWEST_USEFUL_CHARS),
    Math.round(cost),
    -turns,
    -chars,
  ];
  const [first, second] = [rank(a), rank(b)];
  const differs = first.findIndex((value, index) => value !== second[index]);
  return differs >= 0 && first[differs]! < second[differs]!;
}

/** A call that is stopped does not fit, so the search stops none. */
function withoutStops({ guard: _guard, ...policy }: Policy): Policy {
  const agents = Object.entries(policy.agents ?? {}).map(([name, own]) => [name, { ...own, enforce: false }] as const);
  return { ...policy, enforce: false, agents: Object.fromEntries(agents) };
}

/** The least number from `low` for which `holds` is true, or `high`. Once true, `holds` must stay true. */
async function firstWhere(low: number, high: number, holds: (value: number) => Promise<boolean>): Promise<number> {
  if (low >= high) return high;
  const middle = (low + high) >>> 1;
  return (await holds(middle)) ? firstWhere(low, middle, holds) : firstWhere(middle + 1, high, holds);
}

function doublings(from: number, below: number): number[] {
  return from < below ? [from, ...doublings(2 * from, below)] : [];
}

function longestResult(conversations: readonly Conversation[]): number {
  const parts = conversations.flatMap(({ contexts }) => contexts.flatMap(({ message }) => message.parts));
  return parts.reduce((most, { kind, text }) => (kind === "result" ? Math.max(most, text.length) : most), 0);
}
