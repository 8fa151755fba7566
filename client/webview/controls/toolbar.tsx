import type { VNode } from "preact";
import { formatNumber, quantity } from "../../../shared/src/format";
import { Action, edit, type PageData } from "../host";
import { baseName } from "../views/figures";

/** The toolbar stays on top and grows with its notices. The settings stay just under it. */
const heights = new ResizeObserver(([entry]) =>
  document.body.style.setProperty("--toolbar", `${(entry!.target as HTMLElement).offsetHeight}px`),
);
const followHeight = (element: HTMLElement | null): void => void (element && heights.observe(element));

/** What is being replayed, how far the work is, and what went wrong. */
export function Toolbar({ state: { recordings, assumedAgent }, agents, status }: PageData): VNode {
  const { progress, notices, stale, unread } = status;
  const isGone = assumedAgent && !agents.some(({ path }) => path === assumedAgent);
  const several = `${unread > 0 ? `${formatNumber(recordings.length - unread)} of ` : ""}${quantity(recordings.length, "recording")}`;
  return (
    <header ref={followHeight}>
      <div class="bar">
        <div class="subject">
          <h1 title={recordings.join("\n")}>
            {recordings.length > 1 ? several : baseName(recordings[0] ?? "No recording")}
          </h1>
          <Action type="chooseRecording" class="link" aria-label="Change the recording">
            Change…
          </Action>
          {recordings.length > 0 && (
            <Action type="reload" class="link">
              Reload
            </Action>
          )}
          <label title="Where a recording has no system prompt or tools, assume those of an agent in this workspace">
            Prompt and tools{" "}
            <select
              id="agent"
              value={assumedAgent ?? ""}
              onChange={({ currentTarget }) =>
                edit({ type: "choose", choice: "assumedAgent", value: currentTarget.value || undefined })
              }
            >
              <option value="">as recorded</option>
              {isGone && <option>{assumedAgent}</option>}
              {agents.map(({ name, path }) => (
                <option value={path}>{name}</option>
              ))}
              {agents.length === 0 && <option disabled>no agent in this workspace</option>}
            </select>
          </label>
        </div>
        {progress && (
          <div id="work">
            {progress.task}
            <progress aria-label="Progress" value={progress.fraction} />
            <Action type="cancel" class="link">
              Cancel
            </Action>
          </div>
        )}
        {stale && !progress && <Action type="replay">Replay</Action>}
      </div>
      <div id="notices" role="alert">
        {notices.map(({ severity, text }) => (
          <p class={`notice ${severity}`}>{text}</p>
        ))}
      </div>
    </header>
  );
}
