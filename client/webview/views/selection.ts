import { sumOf } from "../../../shared/src/collections";
import type { ShownAgent, ShownCall, ShownConversation, ShownReport } from "../../../shared/src/shownReport";

/** What the reader has chosen. Without a choice, the largest conversation is open at its first loss or largest call. */
export interface Selection {
  /** From `idOf`, so that it still means the same after a reload has added a file. */
  conversation?: string;
  /** The name of the agent that the chart is narrowed to. */
  agent?: string;
  call?: number;
  conversationSort?: Sort;
  agentSort?: Sort;
  /** What the breakdown covers. */
  scope?: "all" | "conversation" | "call";
}

export interface Sort {
  column: number;
  descending: boolean;
}

export interface Chosen {
  conversation: ShownConversation;
  /** In the report's conversations. */
  index: number;
  agent: ShownAgent | undefined;
  calls: ShownCall[];
  call: ShownCall;
}

export function idOf({ path, conversation }: ShownConversation): string {
  return `${path}#${conversation}`;
}

/** `report` has at least one conversation. */
export function chosenIn({ conversations }: ShownReport, selection: Selection): Chosen {
  const named = conversations.find((each) => idOf(each) === selection.conversation);
  const conversation = named ?? largest(conversations, ({ calls }) => sumOf(calls, (call) => call.input_before.tokens));
  // An agent and a call belong to the conversation that they were chosen in.
  const within: Selection = named ? selection : {};
  const agent = conversation.agents.find(({ name }) => name === within.agent);
  const calls = agent ? conversation.calls.filter(({ agent_name }) => agent_name === agent.name) : conversation.calls;
  const call =
    calls.find((each) => each.call === within.call) ??
    calls.find(({ lost_values }) => lost_values > 0) ??
    largest(calls, (each) => each.input_before.tokens);
  return { conversation, index: conversations.indexOf(conversation), agent, calls, call };
}

function largest<T>(items: T[], size: (item: T) => number): T {
  return items.reduce((best, item) => (size(best) >= size(item) ? best : item));
}
