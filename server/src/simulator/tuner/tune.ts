import { maxOf } from "../../../../shared/src/collections";
import { quantity } from "../../../../shared/src/format";
import { withSetting, type Settings } from "../../../../shared/src/settingsTree";
import { InputError } from "../../errors";
import type { Conversation } from "../../recordings/conversation";
import type { Policy } from "../policy";
import type { ReplayOptions } from "../simulation";
import { STAGES } from "../stages";
import type { Dial, Extent } from "../stages/dials";
import { bindsThinking } from "../stages/outdatedThinking";
import type { Stage } from "../stages/stage";
import type { Target } from "../targets/target";
import { Places } from "./places";
import { search, type Judge, type Point } from "./search";
import { scoreOf, Trials, type Measurement } from "./trials";

export interface Goal {
  /** The most tokens that a request may have. */
  fit: number;
  target: Target;
  /** The policy to start from. Only the settings of the stages that have dials change. */
  base?: Policy;
}

export interface Tuning {
  /** Whether `policy` fits every call that it governs. If not, it is the tightest. */
  fits: boolean;
  policy: Policy;
  /** Its largest request. */
  peak: number;
}

/** Of the policies that the target can carry and that fit every call, finds the one with the least cost and loss. */
export async function tune(
  conversations: readonly Conversation[],
  goal: Goal,
  options: ReplayOptions = {},
): Promise<Tuning> {
  const { fit, target, base = {} } = goal;
  const places = new Places(base, conversations);
  if (places.isEmpty) throw new InputError("There is nothing to tune: the policy exempts or disables every agent.");
  const trials = new Trials(conversations, options);
  const peakOf = ({ peaks }: Measurement): number =>
    maxOf(peaks, ([agent, peak]) => (places.exempt.has(agent) ? 0 : peak));

  const bare = places.policyWith((own) => without(own, TUNABLE));
  const whole = await trials.measure(bare);
  for (const agent of places.ungoverned) if (whole.peaks.get(agent)! > fit) places.addEntry(agent);
  const leastSize = target.leastSize ?? 0;
  if (fit < leastSize) throw new InputError(`${target.title} cannot compact below ${quantity(leastSize, "token")}.`);
  const extent = extentOf(conversations, Math.max(leastSize, Math.min(fit, peakOf(whole))), leastSize);
  const fixed = target.editsOnServer && conversations.some(bindsThinking) ? { keep_thinking: true } : {};
  const plans = plansFor(target).map((stages) => new Plan(stages, extent, target, places, fixed));

  const judgeBy =
    (plan: Plan): Judge =>
    async (point, toBeat) => {
      const trial = await trials.measureUnless(
        plan.policyAt(point),
        (soFar, agent) =>
          (soFar.peaks.get(agent)! > fit && !places.exempt.has(agent)) || scoreOf(soFar, whole) >= toBeat,
      );
      return trial && scoreOf(trial, whole);
    };
  let best = peakOf(whole) <= fit ? { policy: bare, score: scoreOf(whole, whole) } : undefined;
  for (const lastResort of [false, true]) {
    for (const [index, plan] of plans.entries()) {
      const onProgress = (share: number): void =>
        void (trials.progress = Math.max(trials.progress, (index + share) / plans.length));
      const found = await search(plan.sizes(lastResort), judgeBy(plan), onProgress);
      if (found && found.score < (best?.score ?? Infinity))
        best = { policy: plan.policyAt(found.point), score: found.score };
    }
    if (best) return { fits: true, policy: best.policy, peak: peakOf(await trials.measure(best.policy)) };
  }

  let tightest = { policy: bare, peak: peakOf(whole) };
  for (const plan of plans) {
    const policy = plan.policyAt(plan.sizes(true).map((size) => size - 1));
    const peak = peakOf(await trials.measure(policy));
    if (peak < tightest.peak) tightest = { policy, peak };
  }
  return { fits: false, ...tightest };
}

const TUNABLE = STAGES.filter((stage) => stage.dials);

/** The sets of stages to search. */
function plansFor({ carries, tunedTogether }: Target): Stage[][] {
  const isTuned = (key: string): boolean =>
    Object.hasOwn(carries, key) && carries[key as keyof Policy]!.tuned !== false;
  const stages = TUNABLE.filter(({ settings }) => Object.keys(settings).every(isTuned));
  // A later stage's dial turns slowest, as its edits are the dearer ones to make anew.
  return tunedTogether ? [stages.reverse()] : stages.map((stage) => [stage]);
}

/** Some stages, and the policy for each position of their dials. */
class Plan {
  private readonly dials: Dial[];

  constructor(
    private readonly stages: readonly Stage[],
    extent: Extent,
    private readonly target: Target,
    private readonly places: Places,
    private readonly fixed: Settings,
  ) {
    this.dials = stages.flatMap((stage) => stage.dials!(extent));
  }

  sizes(withLastResort: boolean): number[] {
    return this.dials.map(({ values, lastResort = [] }) => values.length + (withLastResort ? lastResort.length : 0));
  }

  /** What the author set in these stages and no dial turns, such as tools to exclude, stays. */
  policyAt(point: Point): Policy {
    const turned = this.dials.map(
      ({ path, values, lastResort = [] }, dial) => [path, [...values, ...lastResort][point[dial]!]] as const,
    );
    const fixed = this.stages
      .flatMap(({ settings }) => Object.keys(settings))
      .flatMap((key) =>
        Object.entries(this.target.carries[key as keyof Policy]?.only ?? {}).map(
          ([setting, value]) => [[key, setting], value] as const,
        ),
      );
    const others = TUNABLE.filter((stage) => !this.stages.includes(stage));
    return this.places.policyWith((own) =>
      [...turned.toReversed(), ...fixed].reduce((settings, [path, value]) => withSetting(settings, path, value), {
        ...without(own, others),
        ...this.fixed,
      }),
    );
  }
}

function without(own: Settings, stages: readonly Stage[]): Settings {
  return Object.fromEntries(
    Object.entries(own).filter(([key]) => !stages.some(({ settings }) => Object.hasOwn(settings, key))),
  );
}

function extentOf(conversations: readonly Conversation[], tokens: number, leastSize: number): Extent {
  const contexts = conversations.flatMap((conversation) => conversation.contexts);
  const results = contexts.flatMap(({ message }) => message.parts.filter(({ kind }) => kind === "result"));
  const turns = maxOf(contexts, (context) => context.turns) || 1;
  return { tokens, leastSize, turns, longestResult: maxOf(results, ({ text }) => text.length) };
}
