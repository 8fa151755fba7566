import type { Conversation } from "../recordings/conversation";
import { CostMeter } from "./cost";
import { Pace } from "../pace";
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

/** No limit is all the turns there are, and `Infinity` characters. */
interface Setting {
  turns: number;
  chars: number;
}

export interface Trial extends Setting {
  peak: number;
  losses: number;
  cost: number;
}

/** Below this a result says next to nothing, so such a limit must lose fewer calls to win, not only cost less. */
export const FEWEST_USEFUL_CHARS = 100;

/** Replays settings, each once. More turns or more characters never lower the peak and never lose more. */
export class Trials {
  best?: Trial;
  /** For each limit on characters that was searched, the most turns that fit. */
  readonly edges: Trial[] = [];
  progress = 0;
  private smallest?: Trial;
  private readonly tried = new Map<string, Trial>();
  private readonly pace: Pace;
  private readonly allTurns: number;
  private readonly hasSubagents: boolean;

  constructor(
    private readonly conversations: readonly Conversation[],
    private readonly fit: number,
    private readonly options: TuneOptions,
  ) {
    this.pace = new Pace({ signal: options.signal, onProgress: () => options.onProgress?.(this.progress) });
    const calls = conversations.flatMap((conversation) => conversation.calls);
    this.allTurns = calls.reduce((most, { context }) => Math.max(most, context?.turns ?? 0), 1);
    this.hasSubagents = conversations.some(({ calls }) => calls.some(({ agent }) => agent !== calls[0]!.agent));
  }

  async mostTurnsThatFit(chars: number, atMost = this.allTurns): Promise<Trial | undefined> {
    const overflows = async (turns: number): Promise<boolean> => (await this.at(turns, chars)).peak > this.fit;
    const turns = (await overflows(atMost)) ? (await firstWhere(1, atMost, overflows)) - 1 : atMost;
    if (turns === 0) return undefined;
    this.edges.push(await this.at(turns, chars));
    return this.edges.at(-1);
  }

  async at(turns: number, chars: number): Promise<Trial> {
    const key = `${turns} ${chars}`;
    if (!this.tried.has(key)) this.tried.set(key, await this.run({ turns, chars }));
    return this.tried.get(key)!;
  }

  outcome(): Tuning {
    const chosen = this.best ?? this.smallest!;
    return { fits: this.best !== undefined, policy: this.policyFor(chosen), peak: chosen.peak };
  }

  private policyFor({ turns, chars }: Setting): Policy {
    const base = this.options.base ?? {};
    const tuned = <T extends AgentPolicy>(own: T): T => {
      const { keep_recent_turns: _turns, max_tool_result_chars: _chars, enabled: _enabled, ...rest } = own;
      return {
        ...(rest as T),
        max_input_tokens: this.fit,
        ...(turns < this.allTurns && { keep_recent_turns: turns }),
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
export async function firstWhere(
  low: number,
  high: number,
  holds: (value: number) => Promise<boolean>,
): Promise<number> {
  if (low >= high) return high;
  const middle = (low + high) >>> 1;
  return (await holds(middle)) ? firstWhere(low, middle, holds) : firstWhere(middle + 1, high, holds);
}
