// What Claude Code records of its usage beside the figures of each response.
import type { RunningTotal, SideCall } from "../../conversation";
import { asObject, asPositive, asText, asTime, valueAt, type JsonObject } from "../../json/values";
import { providerUsage, usageBesideCache, type Warn } from "../../usage";

/** From a `cost-state` record. Its dollars are a guess where it met a model that it has no price for. */
export function runningTotalOf(state: JsonObject, warn: Warn): RunningTotal {
  const byModel: RunningTotal["byModel"] = [];
  for (const [model, value] of Object.entries(asObject(state.modelUsage))) {
    const total = asObject(value);
    const figures = {
      input: total.inputTokens,
      cacheRead: total.cacheReadInputTokens,
      cacheWrite: total.cacheCreationInputTokens,
      cacheWriteHour: total.cacheCreationEphemeral1hInputTokens,
      output: total.outputTokens,
    };
    const usage = usageBesideCache(figures, warn);
    const dollars = state.hasUnknownModelCost ? undefined : asPositive(total.costUSD);
    if (usage) byModel.push([model, { ...usage, dollars }]);
  }
  return { since: asTime(state.startTime) ?? 0, byModel };
}

/** A call that Claude Code made for its own purposes, such as a compaction. */
export interface OwnCall extends SideCall {
  /** The uuid of the record with which its history ends. */
  after?: unknown;
  /** What was asked after that history. */
  prompt?: unknown;
}

/** Reads `model-calls/calls.jsonl.record`, where each call is a chain of records: what was sent, a prompt, what came. */
export class OwnCalls {
  readonly calls: OwnCall[] = [];
  private readonly chains = new Map<unknown, Partial<OwnCall>>();
  private latest: Partial<OwnCall> = {};

  constructor(private readonly warn: Warn) {}

  add(record: JsonObject): void {
    const { source, sent, came } = asObject(record.attachment);
    const chain = sent ? {} : (this.chains.get(record.parentUuid) ?? this.latest);
    this.chains.set(record.uuid, (this.latest = chain));
    chain.model ??= asText(valueAt(sent, "model") ?? valueAt(came, "model"));
    chain.after ??= valueAt(sent, "from", "runs", 0, "last");
    chain.prompt ??= valueAt(record, "message", "content");
    const usage = providerUsage(valueAt(came, "usage"), this.warn);
    if (!usage) return;
    const id = asText(valueAt(came, "requestId") ?? record.uuid);
    this.calls.push({ ...chain, id, time: asTime(record.timestamp), purpose: asText(source) ?? "unknown", usage });
  }
}
