import type { AgentChoice } from "../../../shared/src/simulatorMessages";
import type { Sender, Status } from "../../src/simulator/panelMessages";
import type { PanelState } from "../../src/simulator/panelState";
import { button, changeDetector, fill, h } from "../dom";
import { baseName } from "../views/figures";

/** What is being replayed, how far the work is, and what went wrong. */
export class Toolbar {
  private readonly subject = h("div", { class: "subject" });
  private readonly task = h("span");
  private readonly bar = h("progress", { "aria-label": "Progress" });
  private readonly cancel = button("cancel", "Cancel", () => this.sender.send({ type: "cancel" }), { class: "link" });
  private readonly again = button("replay", "Replay", () => this.sender.send({ type: "replay" }), { hidden: true });
  private readonly work = h("div", { id: "work", hidden: true }, this.task, this.bar, this.cancel);
  private readonly notices = h("div", { id: "notices", role: "alert" });
  readonly element = h("header", {}, h("div", { class: "bar" }, this.subject, this.work, this.again), this.notices);
  private readonly subjectChanged = changeDetector();
  private readonly noticesChanged = changeDetector();

  constructor(private readonly sender: Sender) {}

  showSubject({ recordings, assumedAgent: agent }: PanelState, agents: AgentChoice[]): void {
    // Redrawing would close an open list of agents.
    if (!this.subjectChanged(recordings, agent, agents)) return;
    const gone = agent && !agents.some(({ path }) => path === agent) ? [{ name: agent, path: agent }] : [];
    const chooser: HTMLSelectElement = h(
      "select",
      {
        id: "agent",
        onchange: () => this.sender.edit({ type: "choose", choice: "assumedAgent", value: chooser.value || undefined }),
      },
      h("option", { value: "" }, "as recorded"),
      [...gone, ...agents].map(({ name, path }) => h("option", { value: path, selected: path === agent }, name)),
      agents.length === 0 && h("option", { disabled: true }, "no agent in this workspace"),
    );
    const [first, ...others] = recordings.map(baseName);
    fill(
      this.subject,
      h("h1", { title: recordings.join("\n") }, first ?? "No recording", others.length > 0 && ` +${others.length}`),
      button("chooseRecording", "Change…", () => this.sender.send({ type: "chooseRecording" }), {
        class: "link",
        "aria-label": "Change the recording",
      }),
      first && button("reload", "Reload", () => this.sender.send({ type: "reload" }), { class: "link" }),
      h(
        "label",
        { title: "Where a recording has no system prompt or tools, assume those of an agent in this workspace" },
        "Prompt and tools ",
        chooser,
      ),
    );
  }

  showStatus({ progress, notices, stale }: Status): void {
    this.work.hidden = !progress;
    this.again.hidden = !stale || progress !== undefined;
    this.task.textContent = progress?.task ?? "";
    if (progress?.fraction === undefined) this.bar.removeAttribute("value");
    else this.bar.value = progress.fraction;

    // An alert is read out whenever it is redrawn.
    if (!this.noticesChanged(notices)) return;
    fill(this.notices, ...notices.map(({ severity, text }) => h("p", { class: `notice ${severity}` }, text)));
  }
}
