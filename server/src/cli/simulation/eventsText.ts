import { formatNumber, listed, quantity } from "../../../../shared/src/format";
import { isDispatched } from "../../../../shared/src/replay";
import type { Budget, CallReport, ConversationReport, ReplayReport } from "../../../../shared/src/replay";
import { colors } from "../terminal";
import { conversationName, more, shortName, table, titled } from "./layout";

const MOST_EVENTS = 5;
const MOST_VALUES = 3;

/** The calls that need a look, by what happened to them. */
export function eventSections(report: ReplayReport): string[][] {
  return [
    events("Stopped", report, stopsIn),
    events("Over budget, and sent anyway as enforce is off", report, overBudgetIn),
    events("Output cut", report, outputCutsIn),
    events("Lost: values that a call used, and that the policy had removed", report, lossesIn),
  ];
}

type Event = [call: CallReport, what: string];

function events(
  title: string,
  { transcripts: reports }: ReplayReport,
  find: (report: ConversationReport) => Event[],
): string[] {
  const found = reports.flatMap((report) => find(report).map((event) => ({ report, event })));
  const rows = found.slice(0, MOST_EVENTS).map(({ report, event: [{ call, run, agent_name: agent }, what] }) => {
    const where = reports.length > 1 ? `${shortName(conversationName(report, reports), 32)}, ` : "";
    const who = agent === report.agents[0]!.name ? "" : `, ${shortName(agent, 24)}`;
    return [colors.dim(`${where}run ${run}, call ${call}${who}`), what];
  });
  return titled(title, [...table(rows, [0, 1]), ...more(found.length - rows.length)]);
}

function stopsIn(report: ConversationReport): Event[] {
  const { calls, aborts } = report;
  const blocks = calls.flatMap((call): Event[] =>
    call.violation ? [[call, `blocked: ${describeExcess(call.violation.budget, call, report)}`]] : [],
  );
  const guarded = aborts.map(({ call, reason, limit, observed }): Event => {
    const cause =
      reason === "run_tokens"
        ? `the run used ${formatNumber(observed)} tokens, and the limit is ${formatNumber(limit)}`
        : `the context reached ${observed}% of the window, and the limit is ${limit}%`;
    return [calls[call - 1]!, `aborted by the guard: ${cause}`];
  });
  return [...blocks, ...guarded].sort((a, b) => a[0].call - b[0].call);
}

function overBudgetIn(report: ConversationReport): Event[] {
  return report.calls
    .filter((call) => call.exceeded.length > 0 && isDispatched(call))
    .map((call) => [call, call.exceeded.map((budget) => describeExcess(budget, call, report)).join("; ")]);
}

function outputCutsIn({ calls }: ConversationReport): Event[] {
  return calls
    .filter((call) => call.output_cut)
    .map((call) => [call, "the recorded response is above the output ceiling"]);
}

function lossesIn({ calls }: ConversationReport): Event[] {
  return calls
    .filter(({ lost }) => lost.length > 0)
    .map((call) => [
      call,
      listed(
        call.lost.map((value) => shortName(value)),
        MOST_VALUES,
      ),
    ]);
}

/** Names the setting as a policy file spells it. */
function describeExcess(budget: Budget, call: CallReport, { agents }: ConversationReport): string {
  const agent = agents.find(({ name }) => name === call.agent_name)!;
  const over = (setting: string, limit: number | null): string => `over ${setting} (${formatNumber(limit ?? 0)})`;
  if (budget === "model_calls") {
    return `call ${formatNumber(call.model_calls)} of its run, ${over("max_model_calls", agent.max_model_calls)}`;
  }
  const { tokens } = call.input_after;
  const input = quantity(tokens, "token");
  if (budget === "input_tokens") return `${input}, ${over("max_input_tokens", agent.max_input_tokens)}`;
  const reserve = tokens > (agent.window ?? 0) ? "" : " and the room kept for output";
  return `${input}${reserve}, ${over("context_window", agent.window)}`;
}
