import { listSettings, sameSettings } from "../../../shared/src/settingsTree";
import type { ShownReport } from "../../../shared/src/shownReport";
import type { SettingField } from "../../../shared/src/simulatorMessages";
import type { Action, PanelState, ToHost } from "../../src/simulator/panelMessages";
import { button, fill, h, type Child } from "../dom";
import { baseName } from "../views/figures";
import { PolicyForm } from "./policyForm";

/** The policy: where it is from, what can be done with it, and its settings. */
export class PolicyPane {
  private readonly heading = h("div");
  private readonly form = new PolicyForm((path, value) => this.send({ type: "set", path, value }));
  readonly element: HTMLElement;

  constructor(private readonly send: (message: ToHost) => void) {
    const attributes = { id: "policy", "aria-label": "Policy" };
    this.element = h("aside", attributes, this.heading, this.tuner(), this.form.element);
  }

  show(state: PanelState, fields: SettingField[], report: ShownReport | undefined): void {
    fill(this.heading, this.source(state), this.pin(state));
    this.form.show(state.policy, fields, {
      agents: [...new Set(report?.transcripts.flatMap(({ agents }) => agents.map(({ name }) => name)))],
      tools: report?.summary.composition.flatMap(({ tool }) => tool ?? []) ?? [],
    });
  }

  private source({ file, origin, policy }: PanelState): Child {
    const unsaved = !sameSettings(file?.settings ?? {}, policy);
    return [
      h(
        "div",
        { class: "heading" },
        h("h3", {}, "Policy"),
        unsaved && h("span", { id: "unsaved", class: "muted small" }, "not saved"),
        unsaved && this.action("revert", file ? "Revert" : "Clear", "link small"),
        this.action("choosePolicy", "Open…", "link last"),
      ),
      h(
        "p",
        { class: "source" },
        file && this.action("showPolicyFile", baseName(file.path), "link"),
        !file &&
          h("span", { class: "muted" }, origin ?? (unsaved ? "No file yet" : "None yet: change a setting below.")),
      ),
      h(
        "div",
        { class: "actions" },
        this.action("save", "Save", "primary"),
        file && this.action("saveAs", "Save as…"),
        this.action("copyPython", "Copy as Python"),
      ),
    ];
  }

  private pin({ pinned, policy }: PanelState): Child {
    if (!pinned) return h("div", { class: "actions" }, this.action("pin", "Pin this policy to compare"));
    const [now, then] = [listSettings(policy), listSettings(pinned.policy)];
    const key = (line: string): string => line.slice(0, line.indexOf(": "));
    const differences = [
      ...then.filter((line) => !now.includes(line)),
      ...now.filter((line) => !then.map(key).includes(key(line))).map((line) => `no ${key(line)}`),
    ];
    return h(
      "div",
      { id: "pinned", role: "group", "aria-label": "Pinned policy" },
      h(
        "div",
        { class: "inline" },
        h("strong", {}, "Pinned"),
        differences.length > 0 && this.action("restorePinned", "Go back to it", "link"),
        // It takes the id, and so the focus, of the button that pinned.
        button("pin", "Unpin", () => this.send({ type: "unpin" }), { class: "link" }),
      ),
      differences.map((line) => h("div", {}, h("code", {}, line))),
      differences.length === 0 && h("div", { class: "muted" }, "Now change a setting."),
    );
  }

  private tuner(): HTMLElement {
    const size = h("input", { id: "fit", type: "number", min: 1, step: 1, required: true, placeholder: "tokens" });
    const tune = (): void => {
      if (size.reportValidity()) this.send({ type: "tune", fit: size.valueAsNumber });
    };
    size.addEventListener("keydown", (event) => event.key === "Enter" && tune());
    const title =
      "Finds the keep_recent_turns and max_tool_result_chars that fit with the least loss, then the least cost";
    return h(
      "div",
      { class: "inline tuner", title },
      h("label", { for: "fit" }, "Fit calls in"),
      size,
      button("tune", "Tune", tune),
    );
  }

  private action(type: Action, label: string, style?: string): HTMLElement {
    return button(type, label, () => this.send({ type }), { class: style });
  }
}
