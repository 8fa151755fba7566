import { sumOf } from "./collections";
import { isDispatched, type AgentReport, type CallReport, type ConversationReport, type ReplayReport } from "./replay";
import { inputOf } from "./replaySummary";

/** A replay as the panel and the HTML report draw it. It holds no text of the recording, lost values included. */
export interface ShownReport extends Omit<ReplayReport, "transcripts"> {
  conversations: ShownConversation[];
}

export interface ShownConversation extends Omit<ConversationReport, "agents" | "calls"> {
  agents: ShownAgent[];
  calls: ShownCall[];
}

export interface ShownAgent extends AgentReport, ReturnType<typeof inputOf> {
  calls: number;
  calls_with_loss: number;
  not_sent: number;
  /** The recorded input of the calls that were not sent. The other figures leave it out. */
  unsent_input: number;
}

export interface ShownCall extends Omit<CallReport, "lost"> {
  lost_values: number;
}

export function shownReport({ transcripts, ...report }: ReplayReport): ShownReport {
  return {
    ...report,
    conversations: transcripts.map((conversation) => ({
      ...conversation,
      agents: conversation.agents.map((agent) => withTotals(agent, conversation)),
      calls: conversation.calls.map(({ lost, ...call }) => ({ ...call, lost_values: lost.length })),
    })),
  };
}

export function withTotals(agent: AgentReport, conversation: ConversationReport): ShownAgent {
  const calls = conversation.calls.filter(({ agent_name }) => agent_name === agent.name);
  const sent = calls.filter(isDispatched);
  return {
    ...agent,
    calls: calls.length,
    ...inputOf(sent),
    calls_with_loss: sent.filter(({ lost }) => lost.length > 0).length,
    not_sent: calls.length - sent.length,
    unsent_input: sumOf(calls, (call) => (isDispatched(call) ? 0 : call.input_before.tokens)),
  };
}

export function unsentInput(agents: readonly ShownAgent[]): number {
  return sumOf(agents, (agent) => agent.unsent_input);
}
