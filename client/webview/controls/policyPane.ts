import { listChanges } from "../../../shared/src/settingsTree";
import type { ShownReport } from "../../../shared/src/shownReport";
import type { Action, Options, Sender } from "../../src/simulator/panelMessages";
import { isUnsaved, type PanelState } from "../../src/simulator/panelState";
import { button, fill, h, type Child } from "../dom";
import { baseName } from "../views/figures";
import { AgentChooser } from "./agentChooser";
import type { Recorded } from "./formLayout";
import { PolicyForm } from "./policyForm";
import { TargetControls } from "./targetControls";

/** The policy: where it is from, what can be done with it, and its settings. */
export class PolicyPane {
  private readonly heading = h("div");
  private readonly target: TargetControls;
  private readonly agent: AgentChooser;
  private readonly form: PolicyForm;
  readonly element: HTMLElement;

  constructor(private readonly sender: Sender) {
    this.target = new TargetControls(sender);
    this.agent = new AgentChooser(sender);
    this.form = new PolicyForm(sender);
    const attributes = { id: "policy", "aria-label": "Policy" };
    this.element = h("aside", attributes, this.heading, this.target.element, this.agent.element, this.form.element);
  }

  show(state: PanelState, { fields, targets }: Options, report: ShownReport | undefined): void {
    fill(this.heading, this.source(state), this.pinned(state));
    this.target.show(state, targets);
    const recorded: Recorded = {
      agents: [...new Set(report?.transcripts.flatMap(({ agents }) => agents.map(({ name }) => name)))],
      tools: report?.summary.composition.flatMap(({ tool }) => tool ?? []) ?? [],
      largestCall: report?.summary.totals.peak_before,
    };
    this.agent.show(state, recorded);
    this.form.show(state, fields, recorded);
  }

  private source(state: PanelState): Child {
    const { file, origin, settings } = state.source;
    const unsaved = isUnsaved(state);
    const isChanged = listChanges(settings, state.policy).length > 0;
    // They share an id, so that the focus stays when one takes the other's place.
    const goBack = (type: "undo" | "revert", label: string): Child =>
      button("revert", label, () => this.sender.edit({ type }), { class: "link small" });
    return [
      h(
        "div",
        { class: "heading" },
        h("h3", {}, "Policy"),
        unsaved && h("span", { id: "unsaved", class: "muted small" }, "not saved"),
        state.replaced ? goBack("undo", "Undo") : isChanged && goBack("revert", file || origin ? "Revert" : "Clear"),
        this.action("choosePolicy", "Open…", "link last"),
      ),
      h(
        "p",
        { class: "source" },
        file && this.action("showPolicyFile", baseName(file), "link"),
        !file &&
          h("span", { class: "muted" }, origin ?? (unsaved ? "No file yet" : "None yet: change a setting below.")),
      ),
      h(
        "div",
        { class: "actions" },
        this.action("save", "Save", "primary"),
        file && this.action("saveAs", "Save as…"),
        !state.pinned && this.action("pin", "Pin to compare"),
      ),
    ];
  }

  private pinned({ pinned, policy }: PanelState): Child {
    if (!pinned) return undefined;
    const differences = listChanges(policy, pinned.policy);
    const link = (id: string, label: string, type: "unpin" | "restorePinned"): Child =>
      button(id, label, () => this.sender.edit({ type }), { class: "link" });
    return h(
      "div",
      { id: "pinned", role: "group", "aria-label": "Pinned policy" },
      h(
        "div",
        { class: "inline" },
        h("strong", {}, "Pinned"),
        differences.length > 0 && link("restorePinned", "Go back to it", "restorePinned"),
        // It takes the id, and so the focus, of the button that pinned.
        link("pin", "Unpin", "unpin"),
      ),
      differences.map((line) => h("div", {}, h("code", {}, line))),
      differences.length === 0 && h("div", { class: "muted" }, "Now change a setting."),
    );
  }

  private action(type: Action, label: string, style?: string): HTMLElement {
    return button(type, label, () => this.sender.send({ type }), { class: style });
  }
}
