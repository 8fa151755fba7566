// What the command line and the editor ask about recordings and policies. The replay thread loads this too, so what
// needs a workspace is in replayInputs.ts.
import { stringify } from "yaml";
import type { ReplayReport } from "../../../shared/src/replay";
import type { Exported, TargetChoice } from "../../../shared/src/simulatorMessages";
import { controlOf, type Watch } from "../pace";
import { Prices } from "../prices/prices";
import type { Conversation } from "../recordings/conversation";
import { sourceOf, type LoadedRecordings } from "../simulator/chosenRecordings";
import { exportPolicy } from "../simulator/export";
import { strategyModulesOf, type Policy } from "../simulator/policy";
import { inspectCall, replayAll, type ConversationSource, type InspectedCall } from "../simulator/replay";
import type { ReplayOptions } from "../simulator/simulation";
import { loadStrategies } from "../simulator/strategies";
import { TARGETS, targetNamed } from "../simulator/targets";
import { tune, type Tuning } from "../simulator/tuner/tune";
import type { ReplayInputs } from "./replayInputs";

export { ChosenRecordings, sourceOf } from "../simulator/chosenRecordings";
export { policySchema } from "../simulator/policy";
export { policyFields } from "../simulator/policyFields";
export { checkPolicy, parsePolicy, readPolicy, writePolicy } from "./policyFiles";
export { recentRecordings, recordingsAmong } from "../simulator/recordingChoices";
export { describeThrown } from "../simulator/strategies";
export type { Conversation, ConversationSource, LoadedRecordings, Policy, Watch };

/** All that a replay depends on beside its recordings. It is plain data, so that it can go to another thread. */
export interface Setup extends ReplayInputs {
  policy: Policy;
  /** What the policy's `strategies` are relative to. Without it none runs. */
  strategyFolder?: string;
}

/** Whether a replay under `policy` would run the user's code. */
export function namesStrategies(policy: Policy): boolean {
  return strategyModulesOf(policy).length > 0;
}

export async function simulate(source: ConversationSource, setup: Setup, watch: Watch): Promise<ReplayReport> {
  // Named at once: work that a strategy holds up reports no progress.
  watch.report({ task: "Replaying" });
  return replayAll(source, setup.policy, await optionsFor(setup, watch));
}

/** One call, with the recording's text. */
export async function openCall(
  conversation: Conversation,
  call: number,
  setup: Setup,
  watch: Watch,
): Promise<InspectedCall> {
  return inspectCall(conversation, setup.policy, call, await optionsFor(setup, watch));
}

export function targetChoices(): TargetChoice[] {
  return TARGETS.map(({ name }) => targetChoice(name));
}

/** The default, without a name. Refuses a name that is no target's. */
export function targetChoice(name: string | undefined): TargetChoice {
  const target = targetNamed(name);
  return { name: target.name, title: target.title };
}

export interface Tuned extends Tuning {
  /** The replay under the tuned policy. */
  report: ReplayReport;
  /** Where the target will act otherwise than that replay. */
  warnings: string[];
}

/** The policy for `target` that fits every call in `fit` tokens with the least cost and loss, starting from the setup's. */
export async function tunePolicy(
  recordings: LoadedRecordings,
  goal: { fit: number; target?: string },
  setup: Setup,
  watch: Watch,
): Promise<Tuned> {
  const target = targetNamed(goal.target);
  watch.report({ task: "Tuning", fraction: 0 });
  const options = await optionsFor(setup, watch);
  const watched = { ...options, ...controlOf(watch, "Tuning") };
  const tuning = await tune(recordings.all, { fit: goal.fit, target, base: setup.policy }, watched);
  return {
    ...tuning,
    report: await replayAll(sourceOf(recordings, watch), tuning.policy, options),
    warnings: (await exportPolicy(tuning.policy, target, recordings.all, options)).warnings,
  };
}

/** With `recordings`, the sizes are converted as measured on them. */
export async function exportTo(
  target: string,
  setup: Setup,
  recordings?: LoadedRecordings,
  watch?: Watch,
): Promise<Exported> {
  const options = recordings && (await optionsFor(setup, watch));
  return exportPolicy(setup.policy, targetNamed(target), recordings?.all, options);
}

export function policyAsYaml(policy: Policy): string {
  return stringify(policy, { aliasDuplicateObjects: false });
}

async function optionsFor(
  { policy, strategyFolder, prompt, model, prices }: Setup,
  watch?: Watch,
): Promise<ReplayOptions> {
  const strategies =
    strategyFolder === undefined ? undefined : await loadStrategies(strategyModulesOf(policy), strategyFolder);
  return { agent: prompt, strategies, model, prices: new Prices(prices), signal: watch?.signal };
}
