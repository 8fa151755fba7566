import { settingAt, type Settings } from "../../../shared/src/settingsTree";
import type { SettingField } from "../../../shared/src/simulatorMessages";
import type { Sender } from "../../src/simulator/panelMessages";
import type { PanelState } from "../../src/simulator/panelState";
import { button, changeDetector, fill, h, type Child } from "../dom";
import { controlId, fieldControl, switchControl, type Control } from "./fields";
import { firstSettings, isOn, layOut, type Group, type Item, type Recorded } from "./formLayout";

/** A control for every setting of a policy. A replay never has it built anew, as that would disturb the typing. */
export class PolicyForm {
  readonly element = h("div", { id: "form" });
  private controls: Control[] = [];
  private readonly layoutChanged = changeDetector();
  private groupsInUse = new Set<string>();
  private largestCall?: number;
  private readonly toolNames = h("datalist", { id: "recorded-tools" });

  constructor(private readonly sender: Sender) {}

  show({ policy, editedAgent }: PanelState, fields: SettingField[], recorded: Recorded): void {
    this.largestCall = recorded.largestCall;
    const groups = layOut(fields, policy, editedAgent);
    if (this.layoutChanged(groups)) {
      this.controls = [];
      const [own, runtime] = [true, false].map((isOwn) => groups.filter(({ isPerAgent }) => isPerAgent === isOwn));
      fill(
        this.element,
        own!.map((group, index) => this.group(group, index === 0)),
        runtime!.length > 0 && h("p", { class: "muted small runtime" }, "For every agent"),
        runtime!.map((group) => this.group(group, false)),
      );
    }
    for (const control of this.controls) control.show(policy);
    fill(this.toolNames, ...recorded.tools.map((tool) => h("option", { value: tool })));
  }

  /** A group opens when it comes to hold a setting, and is marked while it is closed. */
  private group({ title, base, keys, items }: Group, open: boolean): Child {
    const element = h("details", { id: `group-${keys[0]}`, open }, h("summary", {}, title), this.items(items));
    const show = (policy: Settings): void => {
      const inUse = keys.some((key) => settingAt(policy, [...base, key]) !== undefined);
      element.classList.toggle("in-use", inUse);
      if (inUse && !this.groupsInUse.has(title)) element.open = true;
      this.groupsInUse[inUse ? "add" : "delete"](title);
    };
    return this.keep({ element, show });
  }

  private items(items: Item[]): Child {
    return items.map((item) => {
      const { path, within } = item;
      if (item.kind === "byTool") return this.byTool(item);
      if (item.kind === "setting") {
        return this.keep(
          fieldControl(item.field, path, (value) => this.sender.edit({ type: "set", path, value, within })),
        );
      }
      const { field, sizes } = item;
      const turn = (on: boolean): void => {
        const first = firstSettings(sizes, this.largestCall);
        this.sender.edit({ type: "switch", path, to: on ? "on" : "off", first, within });
      };
      const control = switchControl(
        controlId(path),
        h("code", {}, path.at(-1)),
        (policy) => isOn(field, settingAt(policy, path)),
        turn,
      );
      control.element.title = field.description;
      return [this.keep(control), this.items(item.items)];
    });
  }

  private byTool({ path, within, tools }: Extract<Item, { kind: "byTool" }>): Child {
    const name = h("input", {
      id: "new-tool",
      type: "text",
      list: this.toolNames.id,
      placeholder: "tool name or glob",
      "aria-label": "Tool to limit",
    });
    const turn = (tool: string, to: "on" | "off"): void =>
      this.sender.edit({ type: "switch", path: [...path, tool], to, first: {}, within });
    const add = (): void => {
      const typed = name.value.trim();
      if (typed !== "" && !tools.some((tool) => tool.name === typed)) turn(typed, "on");
    };
    name.addEventListener("keydown", (event) => event.key === "Enter" && add());
    return [
      tools.map((tool) => {
        const own = [...path, tool.name];
        const remove = button(`remove-${controlId(own)}`, "Remove", () => turn(tool.name, "off"), { class: "link" });
        const title = h("strong");
        const show = (policy: Settings): void => fill(title, tool.name, settingAt(policy, own) === null && " (lifted)");
        const heading = h("div", { class: "field" }, this.keep({ element: title, show }), remove);
        return h("div", { class: "tool", role: "group", "aria-label": tool.name }, heading, this.items(tool.items));
      }),
      h("div", { class: "inline" }, name, button("add-tool", "Add", add)),
      this.toolNames,
    ];
  }

  private keep(control: Control): HTMLElement {
    this.controls.push(control);
    return control.element;
  }
}
