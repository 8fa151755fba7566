import { listed, quantity } from "../../../shared/src/format";
import type { ConversationReport } from "../../../shared/src/replay";
import { sameSettings } from "../../../shared/src/settingsTree";
import { entryFor, windowOf } from "./agentRules";
import { recordsSystem } from "./measured";
import { AGENT_POLICY_KEYS, type Policy } from "./policy";
import type { Simulation } from "./simulation";

/** An entry under `agents` is idle only if none of the conversations has its agent. */
export function absentAgents(policy: Policy, reports: readonly ConversationReport[]): string | undefined {
  const present = new Set(reports.flatMap(({ agents }) => agents.map(({ name }) => name)));
  const absent = Object.keys(policy.agents ?? {}).filter((name) => name !== "*" && !present.has(name));
  if (absent.length === 0) return undefined;
  const [subject, whose] = reports.length > 1 ? ["The conversations have", "Their"] : ["The recording has", "Its"];
  return `${subject} no agent ${listed(absent)}. ${whose} agents are ${listed(present)}.`;
}

/** Says what a replay could not know or do, so that a setting which did nothing is never taken for a harmless one. */
export function warningsOf(simulation: Simulation, observerFailures: readonly string[]): string[] {
  const found = [
    ...simulation.measured.conversation.warnings,
    ...onCounts(simulation),
    ...onAgents(simulation),
    ...onReplacedTopLevel(simulation),
    ...onGuard(simulation),
    ...[...simulation.pipelines.values()].flatMap((pipeline) => pipeline.warnings()),
    ...onObserver(observerFailures),
  ];
  return [...new Set(found)];
}

function* onObserver(failures: readonly string[]): Generator<string> {
  if (failures.length > 0) yield `The observer failed on ${quantity(failures.length, "call")}, first on ${failures[0]}`;
}

function* onCounts({ policy, measured, pipelines }: Simulation): Generator<string> {
  const { conversation, counter, prompt } = measured;
  if (policy.counter === "calibrated" && !counter.fit) {
    yield `The recording has no usage to calibrate on, so the counter is ${counter.name}.`;
  }
  const hasSystem = recordsSystem(conversation);
  const hasTools = conversation.preamble.tools.length > 0;
  if (prompt && hasSystem && hasTools)
    yield "The recording has its own system prompt and tools, so the agent's were not used.";
  if (counter.fit) return;
  const usesTools = conversation.calls.some(({ toolCalls }) => toolCalls.length > 0);
  const missing = [!hasSystem && "system prompt", !hasTools && (usesTools || !hasSystem) && "tool descriptors"].filter(
    Boolean,
  );
  const others = [...pipelines.keys()].filter((agent) => agent !== measured.prompted);
  if (missing.length > 0 && !prompt) {
    const them = missing.includes("tool descriptors") ? "them" : "it";
    yield `The recording has no ${missing.join(" or ")}, so the counts leave ${them} out. --agent supplies ${them}.`;
  } else if (missing.length > 0 && others.length > 0) {
    yield `The counts leave out the ${missing.join(" and ")} of ${listed(others)}.`;
  }
  if (prompt?.tools.length === 0 && usesTools && !hasTools) {
    yield "Neither the recording nor the agent has tool descriptors, so the counts leave them out.";
  }
  if (conversation.contexts.some(({ message }) => message.parts.some(({ kind }) => kind === "media"))) {
    yield counter.name === "estimate"
      ? "As in Harnest, the estimate counts the encoded bytes of media as text."
      : "The counts leave out images, files and encrypted reasoning.";
  }
}

function* onAgents({ policy, pipelines, strategies }: Simulation): Generator<string> {
  const [root, ...subagents] = pipelines.keys();
  const { own } = pipelines.get(root!)!.rules;
  // A tier's window holds for subagents too.
  const limits = { ...own, context_window: !policy.tier && own.context_window, enabled: false, observe: false };
  const restricts = AGENT_POLICY_KEYS.some((key) => limits[key]);
  const free = subagents.filter((name) => entryFor(policy, name) === undefined);
  if (restricts && free.length > 0) {
    yield `A subagent inherits no policy, so none governs ${listed(free)}. agents["*"] governs every agent.`;
  }
  for (const { rules } of pipelines.values()) {
    const { strategies: module } = rules.own;
    if (module && !strategies?.has(module))
      yield `The strategies in ${module} did not run: they need a trusted workspace.`;
  }
}

function* onReplacedTopLevel({ policy, measured }: Simulation): Generator<string> {
  const root = measured.conversation.calls[0]!.agent;
  const entry = entryFor(policy, root);
  if (entry === undefined) return;
  const idle = AGENT_POLICY_KEYS.filter(
    (key) => policy[key] != null && !sameSettings(policy[key], policy.agents![entry]?.[key]),
  );
  // The window also describes the runtime.
  const hasOtherUse = policy.tier || policy.memory || policy.guard !== undefined;
  const dead = idle.filter((key) => key !== "context_window" || !hasOtherUse);
  if (dead.length === 0) return;
  const effect = dead.length === 1 ? "does nothing there. Move it" : "do nothing there. Move them";
  yield `agents[${JSON.stringify(entry)}] replaces the top level for ${root}, so ${listed(dead)} ${effect} into it.`;
}

function* onGuard({ pipelines, measured }: Simulation): Generator<string> {
  const guarded = measured.conversation.calls.filter(({ agent }) => pipelines.get(agent)!.rules.guard);
  if (guarded.length === 0) return;
  const blind = guarded.filter(({ usage }) => !usage).length;
  if (blind === guarded.length) yield "The guard could not act: the recording has no usage.";
  else if (blind > 0) yield `The guard could not act on ${quantity(blind, "call")} without usage.`;
  if (guarded.some((call) => !windowOf(pipelines.get(call.agent)!.rules, call))) {
    yield "The guard could not act on maxPercent: set context_window or tier, as the recording has no window.";
  }
  if (guarded.some(({ usage }) => usage?.outputIsLowerBound)) {
    yield "Some recorded output figures may be placeholders, so the real guard may abort sooner.";
  }
}
