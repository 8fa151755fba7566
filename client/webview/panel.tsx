// The simulator panel's page. It draws what the host sends, and asks it for changes.
import "./panel.css";
import { render, type VNode } from "preact";
import { useMemo } from "preact/hooks";
import { headline } from "../../shared/src/replayWords";
import type { ShownReport } from "../../shared/src/shownReport";
import { CallText, useOpenedCall } from "./controls/openedCall";
import { PolicyPane } from "./controls/policyPane";
import { Toolbar } from "./controls/toolbar";
import { Action, chooser, connect, type PageData } from "./host";
import { Details, Overview, useView } from "./views/reportView";

function Page(data: PageData): VNode {
  const { state, status, replay } = data;
  const [report, pinned] = useMemo(
    () => [replay?.report, replay?.pinned].map((json) => (json ? (JSON.parse(json) as ShownReport) : undefined)),
    [replay],
  );
  const view = useView(report, pinned, state.selection, chooser("selection"));
  const address = replay && view && { replay: replay.id, conversation: view.index, call: view.call.call };
  const opened = useOpenedCall(address ?? undefined, data);
  return (
    <>
      <Toolbar {...data} />
      <main class={status.stale ? "stale" : ""} aria-busy={status.progress !== undefined}>
        {view ? (
          <Overview {...view} />
        ) : (
          <div id="placeholder">{status.progress ? <p>Replaying…</p> : <Invitation />}</div>
        )}
        <PolicyPane {...data} report={report} />
        {view && (
          <Details {...view} ofCall={opened?.composition ?? "pending"}>
            <CallText address={address!} lost={opened?.lost ?? []} />
          </Details>
        )}
      </main>
      <div class="unseen" role="status">
        {report && headline(report.summary)}
      </div>
    </>
  );
}

function Invitation(): VNode {
  return (
    <>
      <h2 class="headline">Nothing has been replayed</h2>
      <p>
        A recording is a log of an agent at work, such as a Claude Code or Codex session, LangChain state, or OpenAI or
        Anthropic messages. Replay one to see what a policy would save, stop and lose.
      </p>
      <div class="actions">
        <Action type="chooseRecording" id="choose" class="primary">
          Choose a recording…
        </Action>
        <Action type="useExample">Try the example</Action>
      </div>
    </>
  );
}

const root = document.body.appendChild(document.createElement("div"));
connect((data) => render(<Page {...data} />, root));
