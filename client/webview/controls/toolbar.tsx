import type { VNode } from "preact";
import { formatNumber, quantity } from "../../../shared/src/format";
import { Action, chooser, type PageData } from "../host";
import { baseName } from "../views/figures";
import { Choice } from "./fields";

/** The toolbar stays on top and grows with its notices. The settings stay just under it. */
const heights = new ResizeObserver(([entry]) =>
  document.body.style.setProperty("--toolbar", `${(entry!.target as HTMLElement).offsetHeight}px`),
);
const followHeight = (element: HTMLElement | null): void => void (element && heights.observe(element));

/** What is being replayed, how far the work is, and what went wrong. */
export function Toolbar({ state: { recordings, assumedAgent }, agents, status }: PageData): VNode {
  const { progress, notices, stale, unread } = status;
  const options = new Map(agents.map(({ path, name }) => [path, name]));
  if (assumedAgent && !options.has(assumedAgent)) options.set(assumedAgent, assumedAgent);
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
            <Choice
              id="agent"
              value={assumedAgent}
              none="as recorded"
              options={[...options]}
              commit={chooser("assumedAgent")}
            />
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
