import { isObject } from "../../../shared/src/objects";
import { settingAt, type Settings } from "../../../shared/src/settingsTree";
import type { Sender } from "../../src/simulator/panelMessages";
import type { PanelState } from "../../src/simulator/panelState";
import { changeDetector, fill, h, type Child } from "../dom";
import { controlId, switchControl, type Control } from "./fields";
import { agentKeys, type Recorded } from "./formLayout";

/** Whose settings the form edits, and whether that agent has a policy of its own or is exempt. */
export class AgentChooser {
  readonly element = h("div", { id: "edited-agent" });
  private switches: Control[] = [];
  private readonly choicesChanged = changeDetector();

  constructor(private readonly sender: Sender) {}

  show({ policy, editedAgent }: PanelState, recorded: Recorded): void {
    const keys = agentKeys(policy, editedAgent, recorded);
    // Redrawing would close an open list.
    if (this.choicesChanged(keys, editedAgent)) {
      this.switches = editedAgent === undefined ? [] : this.switchesOf(editedAgent);
      fill(
        this.element,
        keys.length > 0 && this.list(keys, editedAgent),
        ...this.switches.map(({ element }) => element),
      );
    }
    for (const control of this.switches) control.show(policy);
  }

  private list(keys: string[], agent: string | undefined): Child {
    const chooser: HTMLSelectElement = h(
      "select",
      {
        id: "policy-agent",
        onchange: () =>
          this.sender.edit({ type: "choose", choice: "editedAgent", value: keys[chooser.selectedIndex - 1] }),
      },
      h("option", {}, "the root agent"),
      keys.map((key) => h("option", { selected: key === agent }, key === "*" ? "every agent (*)" : key)),
    );
    return h("div", { class: "field" }, h("label", { for: "policy-agent" }, "Settings for"), chooser);
  }

  private switchesOf(agent: string): Control[] {
    const path = ["agents", agent];
    const turn = (to: "on" | "off" | "null", first?: Settings): void =>
      this.sender.edit({ type: "switch", path, to, first, within: [] });
    const hasOwn = (policy: Settings): boolean => isObject(settingAt(policy, path));
    const isExempt = (policy: Settings): boolean => settingAt(policy, path) === null;
    return [
      switchControl(controlId(path), "Has a policy of its own", hasOwn, (on) => turn(on ? "on" : "off", {})),
      switchControl("agent-exempt", "Is exempt from any policy", isExempt, (on) => turn(on ? "null" : "on")),
    ];
  }
}
