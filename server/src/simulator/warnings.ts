import { formatNumber, quantity } from "../../../shared/src/format";
import { windowOf } from "./agentRules";
import { parseContainer } from "../recordings/json/scan";
import { leavesOf } from "../recordings/json/values";
import { recordsSystem } from "./measured";
import { toolOf } from "../recordings/message";
import { AGENT_POLICY_KEYS } from "./policy";
import type { Simulation, Step } from "./simulation";
import { hasMemories } from "./stages/memory";
import { toolLimitLookup } from "./stages/toolLimits";
import { nameOfTool } from "./stages/toolSelection";
import { TIER_SETTINGS } from "./tiers";

/** Says what a replay could not know or do, so that a setting which did nothing is never taken for a harmless one. */
export class Warnings {
  private readonly observerFailures: string[] = [];
  private readonly removedButUsed = new Set<string>();
  private tightestHeadroom = 100;

  constructor(private readonly simulation: Simulation) {}

  noteObserverFailure(call: number, cause: string): void {
    this.observerFailures.push(`call ${call}: ${cause}`);
  }

  /** Sees each dispatched call. */
  watch({ call, report, prepared, pipeline }: Step): void {
    const window = windowOf(pipeline.rules, call);
    if (window && call.run > 1) {
      this.tightestHeadroom = Math.min(this.tightestHeadroom, 100 - (100 * report.input_before.tokens) / window);
    }
    if (report.tools_removed === 0) return;
    const [offered, left] = [prepared.before, prepared.after].map(({ preamble }) => preamble.tools.map(nameOfTool));
    for (const { name } of call.toolCalls)
      if (offered!.includes(name) && !left!.includes(name)) this.removedButUsed.add(name);
  }

  all(): string[] {
    const { observerFailures: failures, removedButUsed } = this;
    const found = [
      ...this.simulation.measured.conversation.warnings,
      ...this.onCounts(),
      ...this.onAgents(),
      ...this.onGuard(),
      ...this.onMemory(),
      ...this.onIdleToolLimits(),
      ...this.onLargeResults(),
      removedButUsed.size > 0 && `The agent called tools that the policy removes: ${listed(removedButUsed)}.`,
      failures.length > 0 && `The observer failed on ${quantity(failures.length, "call")}, first on ${failures[0]}`,
    ];
    return [...new Set(found.filter((warning) => typeof warning === "string"))];
  }

  private *onCounts(): Generator<string> {
    const { policy, measured } = this.simulation;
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
    const missing = [
      !hasSystem && "system prompt",
      !hasTools && (usesTools || !hasSystem) && "tool descriptors",
    ].filter(Boolean);
    const others = [...this.simulation.pipelines.keys()].filter((agent) => agent !== measured.prompted);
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

  private *onAgents(): Generator<string> {
    const { policy, pipelines, measured, strategies } = this.simulation;
    const absent = Object.keys(policy.agents ?? {}).filter((name) => name !== "*" && !pipelines.has(name));
    if (absent.length > 0)
      yield `The recording has no agent ${listed(absent)}. Its agents are ${listed(pipelines.keys())}.`;
    const [root, ...subagents] = pipelines.keys();
    const { own } = pipelines.get(root!)!.rules;
    // A tier's window holds for subagents too.
    const limits = { ...own, context_window: !policy.tier && own.context_window, enabled: false, observe: false };
    const restricts = AGENT_POLICY_KEYS.some((key) => limits[key]);
    const free = subagents.filter((name) => ![name, "*"].some((key) => Object.hasOwn(policy.agents ?? {}, key)));
    if (restricts && free.length > 0) {
      yield `A subagent inherits no policy, so none governs ${listed(free)}. agents["*"] governs every agent.`;
    }
    for (const [agent, { rules }] of pipelines) {
      const { strategies: module, allowed_tools: allowed } = rules.own;
      if (module && !strategies?.has(module))
        yield `The strategies in ${module} did not run: they need a trusted workspace.`;
      if (!allowed) continue;
      const { tools } = measured.preambleOf(measured.conversation.calls.find((call) => call.agent === agent)!);
      const unknown = allowed.filter((name) => !tools.some((tool) => nameOfTool(tool) === name));
      if (tools.length === 0) yield "allowed_tools had no descriptors to remove. --agent supplies them.";
      else if (unknown.length > 0) yield `allowed_tools names tools that the agent does not have: ${listed(unknown)}.`;
    }
  }

  private *onGuard(): Generator<string> {
    const { pipelines, measured } = this.simulation;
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

  private *onMemory(): Generator<string> {
    const { policy, pipelines, measured } = this.simulation;
    const { calls, contexts } = measured.conversation;
    const { rules } = pipelines.get(calls[0]!.agent)!;
    if (rules.skipBelowHeadroom !== undefined) {
      if (!windowOf(rules, calls[0]!)) yield "skip_below_headroom could not act: set context_window or tier.";
      return;
    }
    const suggested = policy.tier && rules.topK !== undefined && TIER_SETTINGS[policy.tier].suggestedHeadroom;
    if (suggested && this.tightestHeadroom < suggested && contexts.some(({ message }) => hasMemories(message))) {
      yield `Some requests left under ${suggested}% of the window free. memory.skip_below_headroom: ${suggested} would drop their memories.`;
    }
  }

  private *onIdleToolLimits(): Generator<string> {
    const { calls, preamble } = this.simulation.measured.conversation;
    const called = calls.flatMap(({ toolCalls }) => toolCalls.map(({ name }) => name));
    const tools = [...new Set([...called, ...preamble.tools.flatMap((tool) => nameOfTool(tool) ?? [])])];
    const idle = Object.keys(this.simulation.policy.tool_limits ?? {}).filter(
      (name) => !tools.some(toolLimitLookup({ tool_limits: { [name]: {} } })),
    );
    if (idle.length > 0) yield `No tool in the recording matches ${listed(idle)} in tool_limits.`;
  }

  private *onLargeResults(): Generator<string> {
    const { pipelines, measured } = this.simulation;
    const { calls } = measured.conversation;
    const { toolLimits } = pipelines.get(calls[0]!.agent)!.rules;
    if (!toolLimits.tier) return;
    const limitOf = toolLimitLookup(toolLimits);
    const watched = calls.filter(({ toolCalls }) => toolCalls.some(({ name }) => limitOf(name)?.warnAboveBytes));
    for (const part of watched.flatMap(({ results }) => results).flatMap(({ parts }) => parts)) {
      const most = part.kind === "result" && limitOf(toolOf(part.answer))?.warnAboveBytes;
      if (!most) continue;
      const streams = leavesOf(parseContainer(part.text) ?? part.text);
      if (streams.some(([, stream]) => typeof stream === "string" && Buffer.byteLength(stream) > most)) {
        yield `${toolOf(part.answer)} returned a stream above ${formatNumber(most / 1024)} KB.`;
      }
    }
  }
}

const MOST_LISTED = 8;

function listed(names: Iterable<string>): string {
  const all = [...names];
  return (
    all.slice(0, MOST_LISTED).join(", ") + (all.length > MOST_LISTED ? ` and ${all.length - MOST_LISTED} more` : "")
  );
}
