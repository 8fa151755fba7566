// The read-only views of a replay, which the panel and the HTML report share.
import type { ComponentChildren, VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { formatNumber, quantity } from "../../../shared/src/format";
import type { Share } from "../../../shared/src/replay";
import type { ShownCall, ShownReport } from "../../../shared/src/shownReport";
import { CompositionTable, SavingsTable } from "./breakdown";
import { CallSummary } from "./callSummary";
import { CallChart } from "./chart";
import { chosenIn, idOf, type Chosen, type Selection } from "./selection";
import { AgentsTable, conversationNames, ConversationsTable } from "./summaryTables";
import { Verdict } from "./verdict";

/** A report, and what the reader has chosen in it. */
interface View extends Chosen {
  report: ShownReport;
  pinned: ShownReport | undefined;
  selection: Selection;
  select: (change: Selection) => void;
}

export function useView(
  report: ShownReport | undefined,
  pinned: ShownReport | undefined,
  selection: Selection,
  onSelect: (selection: Selection) => void,
): View | undefined {
  const chosen = useMemo(
    () => report && chosenIn(report, selection),
    [report, selection.conversation, selection.agent, selection.call],
  );
  if (!report || !chosen) return undefined;
  const kept = { ...selection, conversation: idOf(chosen.conversation), agent: chosen.agent?.name };
  return { ...chosen, report, pinned, selection, select: (change) => onSelect({ ...kept, ...change }) };
}

/** The HTML report, which keeps the reader's choices itself. */
export function Report({ report }: { report: ShownReport }): VNode {
  const view = useView(report, undefined, ...useState<Selection>({}))!;
  return (
    <>
      <Overview {...view} />
      <Details {...view} />
    </>
  );
}

export function Overview(view: View): VNode {
  const { report, pinned, selection, select, conversation, agent } = view;
  const { format, model, turns, calls, agents } = conversation;
  const several = report.conversations.length > 1;
  const about = [format, model, quantity(turns, "turn"), quantity(calls.length, "call")].filter(Boolean).join(" · ");
  return (
    <div class="overview">
      <Verdict report={report} pinned={pinned} />
      {several && (
        <section>
          <Heading title={quantity(report.conversations.length, "conversation")} />
          <ConversationsTable
            rows={report.conversations}
            open={conversation}
            sort={selection.conversationSort}
            onOpen={(row) => select({ conversation: idOf(row), agent: undefined, call: undefined })}
            onSort={(conversationSort) => select({ conversationSort })}
          />
        </section>
      )}
      <section>
        <Heading
          title={`Input per call${several ? ` in ${conversationNames(report)(conversation)}` : ""}`}
          note={about}
        />
        {agents.length > 1 && (
          <AgentsTable
            rows={agents}
            open={agent}
            sort={selection.agentSort}
            onOpen={(row) => select({ agent: row === agent ? undefined : row.name, call: undefined })}
            onSort={(agentSort) => select({ agentSort })}
          />
        )}
        <CallChart chosen={view} pinned={pinned?.conversations[view.index]} onSelect={(call) => select({ call })} />
      </section>
    </div>
  );
}

/** The panel adds to the chosen call: `ofCall` is what fills it, and `children` is its text. */
export function Details({
  ofCall,
  children,
  ...view
}: View & { ofCall?: Share[] | "pending"; children?: ComponentChildren }): VNode {
  const { report, select, conversation, calls, call } = view;
  const { scope = "all" } = view.selection;
  const at = calls.indexOf(call);
  const jump = (id: string, label: string, target: ShownCall | undefined): VNode => (
    <button id={id} aria-disabled={!target} onClick={() => target && select({ call: target.call })}>
      {label}
    </button>
  );
  const jumpToNext = (id: string, label: string, wanted: (each: ShownCall) => boolean): VNode | false =>
    calls.some(wanted) && jump(id, label, calls.slice(at + 1).find(wanted) ?? calls.find(wanted));
  const aborted = new Set(conversation.aborts.map((abort) => abort.call));

  const several = report.conversations.length > 1;
  const outcome = scope === "all" ? report.summary : conversation;
  const composition = (scope === "call" && ofCall) || outcome.composition;
  const choice = (id: typeof scope, label: string): VNode => (
    <button id={`scope-${id}`} aria-pressed={id === scope} onClick={() => select({ scope: id })}>
      {label}
    </button>
  );
  const savedIn = scope === "all" ? "in all" : `in ${conversationNames(report)(conversation)}`;
  return (
    <div class="details">
      <section id="call">
        <Heading
          title={`Call ${formatNumber(call.call)} of ${formatNumber(conversation.calls.length)}`}
          note={`run ${formatNumber(call.run)}, ${call.agent_name}`}
        >
          {jump("previous-call", "Previous", calls[at - 1])}
          {jump("next-call", "Next", calls[at + 1])}
          {jumpToNext("next-loss", "Next loss", ({ lost_values }) => lost_values > 0)}
          {jumpToNext("next-stop", "Next stop", (each) => each.phase === "blocked" || aborted.has(each.call))}
        </Heading>
        <CallSummary call={call} conversation={conversation} />
        {children}
      </section>
      <section id="breakdown" class="columns">
        <div>
          <Heading title="What fills the context">
            {(several || ofCall) && choice("all", "All")}
            {several && choice("conversation", "Conversation")}
            {ofCall && choice("call", `Call ${formatNumber(call.call)}`)}
          </Heading>
          <div class={composition === "pending" ? "pending" : ""}>
            <CompositionTable composition={composition === "pending" ? outcome.composition : composition} />
          </div>
        </div>
        <div>
          <Heading title="Which setting saved what" note={several ? savedIn : undefined} />
          <SavingsTable outcome={outcome} />
        </div>
      </section>
    </div>
  );
}

function Heading({ title, note, children }: { title: string; note?: string; children?: ComponentChildren }): VNode {
  return (
    <div class="heading">
      <h3>{title}</h3>
      {note && <span class="muted small">{note}</span>}
      {children}
    </div>
  );
}
