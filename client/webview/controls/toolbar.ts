import type { AgentChoice } from "../../../shared/src/simulatorMessages";
import type { PanelState, Status, ToHost } from "../../src/simulator/panelMessages";
import { button, fill, h } from "../dom";
import { baseName } from "../views/figures";

/** What is being replayed, how far the work is, and what went wrong. */
export class Toolbar {
  private readonly subject = h("div", { class: "subject" });
  private readonly task = h("span");
  private readonly bar = h("progress", { "aria-label": "Progress" });
  private readonly cancel = button("cancel", "Cancel", () => this.send({ type: "cancel" }), { class: "link" });
  private readonly again = button("replay", "Replay", () => this.send({ type: "replay" }), { hidden: true });
  private readonly work = h("div", { id: "work", hidden: true }, this.task, this.bar, this.cancel);
  private readonly notices = h("div", { id: "notices", role: "alert" });
  readonly element = h("header", {}, h("div", { class: "bar" }, this.subject, this.work, this.again), this.notices);
  private shownSubject = "";
  private shownNotices = "";

  constructor(private readonly send: (message: ToHost) => void) {}

  showSubject({ transcripts, agent }: PanelState, agents: AgentChoice[]): void {
    // Redrawing would close an open list of agents.
    if (JSON.stringify([transcripts, agent, agents]) === this.shownSubject) return;
    this.shownSubject = JSON.stringify([transcripts, agent, agents]);
    const gone = agent && !agents.some(({ path }) => path === agent) ? [{ name: agent, path: agent }] : [];
    const chooser: HTMLSelectElement = h(
      "select",
      { id: "agent", onchange: () => this.send({ type: "assumeAgent", agent: chooser.value || undefined }) },
      h("option", { value: "" }, "as recorded"),
      [...gone, ...agents].map(({ name, path }) => h("option", { value: path, selected: path === agent }, name)),
    );
    const [first, ...others] = transcripts.map(baseName);
    fill(
      this.subject,
      h("h1", { title: transcripts.join("\n") }, first ?? "No transcript", others.length > 0 && ` +${others.length}`),
      button("chooseTranscript", "Change…", () => this.send({ type: "chooseTranscript" }), {
        class: "link",
        "aria-label": "Change the transcript",
      }),
      first && button("reload", "Reload", () => this.send({ type: "reload" }), { class: "link" }),
      chooser.length > 1 &&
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
    if (JSON.stringify(notices) === this.shownNotices) return;
    this.shownNotices = JSON.stringify(notices);
    fill(this.notices, ...notices.map(({ severity, text }) => h("p", { class: `notice ${severity}` }, text)));
  }
}
