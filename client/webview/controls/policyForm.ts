import { isObject } from "../../../shared/src/objects";
import { settingAt, type Settings } from "../../../shared/src/settingsTree";
import type { SettingField } from "../../../shared/src/simulatorMessages";
import { button, fill, h, type Child } from "../dom";
import { controlId, fieldControl, switchControl, type Control, type SetSetting } from "./fields";

const REDUCTIONS = ["keep_recent_turns", "max_tool_result_chars", "allowed_tools"];
const BUDGETS = [
  "max_input_tokens",
  "context_window",
  "max_output_tokens",
  "reserve_output_tokens",
  "max_model_calls",
  "enforce",
];

/** The names that the recording offers for `agents` and `tool_limits`. */
export interface RecordedNames {
  agents: string[];
  tools: string[];
}

/** A control for every setting of a policy, built from the fields of the server's schema. */
export class PolicyForm {
  readonly element = h("div", { id: "form" });
  private controls: Control[] = [];
  private shape = "";
  /** The key under `agents` that the form edits, or none for the top level. */
  private agent?: string;
  private policy: Settings = {};
  private fields: SettingField[] = [];
  private names: RecordedNames = { agents: [], tools: [] };
  private readonly toolNames = h("datalist", { id: "recorded-tools" });

  constructor(private readonly set: SetSetting) {}

  show(policy = this.policy, fields = this.fields, names = this.names): void {
    [this.policy, this.fields, this.names] = [policy, fields, names];
    const { agent, agentKeys, toolKeys, editable } = this;
    const shape = JSON.stringify([fields.length, agent, agentKeys, toolKeys, editable, hasGuard(policy)]);
    if (shape !== this.shape) {
      this.shape = shape;
      this.controls = [];
      fill(this.element, fields.length > 0 && this.build());
    }
    for (const control of this.controls) control.show(policy);
    fill(this.toolNames, ...names.tools.map((tool) => h("option", { value: tool })));
  }

  private get agentKeys(): string[] {
    const recorded = this.names.agents.length > 1 ? ["*", ...this.names.agents] : [];
    return [
      ...new Set([...recorded, ...keysOf(this.policy.agents), ...(this.agent === undefined ? [] : [this.agent])]),
    ];
  }

  private get toolKeys(): string[] {
    return keysOf(this.policy.tool_limits);
  }

  private get editable(): boolean {
    return this.agent === undefined || isObject(settingAt(this.policy, ["agents", this.agent]));
  }

  private build(): Child {
    const perAgent = this.keysUnder("agents", "*");
    const others = perAgent.filter((key) => !REDUCTIONS.includes(key) && !BUDGETS.includes(key));
    const runtime = this.keysUnder().filter((key) => !perAgent.includes(key));
    const forAgent = (keys: string[]): Child =>
      this.agent === undefined ? this.rows([], keys) : this.rows(["agents", "*"], keys, ["agents", this.agent]);
    return [
      this.agentKeys.length > 0 && this.agentChooser(),
      this.editable && [
        this.group("Reduce", REDUCTIONS, forAgent(REDUCTIONS), true),
        this.group("Budgets", BUDGETS, forAgent(BUDGETS), true),
      ],
      this.group("Tier and counter", runtime, this.rows([], runtime)),
      this.group("Tool limits", ["tool_limits"], this.toolLimits()),
      this.group("Memory", ["memory"], this.rows(["memory"])),
      this.group("Guard", ["guard"], this.guard()),
      this.group("Cache prices", ["cache"], this.rows(["cache"])),
      this.editable && this.group("Strategies and switches", others, forAgent(others)),
    ];
  }

  /** A group that holds a setting starts open, and is marked while closed. */
  private group(title: string, keys: string[], content: Child, open = false): Child {
    const inUse = (policy: Settings): boolean => keys.some((key) => policy[key] !== undefined);
    const element = h(
      "details",
      { id: `group-${keys[0]}`, open: open || inUse(this.policy) },
      h("summary", {}, title),
      content,
    );
    return this.keep({ element, show: (policy) => element.classList.toggle("in-use", inUse(policy)) });
  }

  private agentChooser(): Child {
    const keys = this.agentKeys;
    const chooser: HTMLSelectElement = h(
      "select",
      {
        id: "policy-agent",
        onchange: () => {
          this.agent = keys[chooser.selectedIndex - 1];
          this.show();
        },
      },
      h("option", {}, "the root agent"),
      keys.map((key) => h("option", { selected: key === this.agent }, key === "*" ? "every agent (*)" : key)),
    );
    const path = ["agents", this.agent ?? ""];
    return [
      h("div", { class: "field" }, h("label", { for: "policy-agent" }, "Settings for"), chooser),
      this.agent !== undefined && [
        this.presenceSwitch("Has a policy of its own", path, (policy) => isObject(settingAt(policy, path))),
        this.keep(
          switchControl(
            "agent-exempt",
            "Is exempt from any policy",
            (policy) => settingAt(policy, path) === null,
            (on) => this.set(path, on ? null : undefined),
          ),
        ),
      ],
    ];
  }

  private guard(): Child {
    return [this.presenceSwitch("Abort runs", ["guard"], hasGuard), hasGuard(this.policy) && this.rows(["guard"])];
  }

  private toolLimits(): Child {
    const name = h("input", {
      id: "new-tool",
      type: "text",
      list: this.toolNames.id,
      placeholder: "tool name or glob",
      "aria-label": "Tool to limit",
    });
    const add = (): void => {
      const key = name.value.trim();
      if (key !== "" && !this.toolKeys.includes(key)) this.set(["tool_limits", key], {});
    };
    name.addEventListener("keydown", (event) => event.key === "Enter" && add());
    return [
      this.toolKeys.map((key) => this.toolLimit(key)),
      h("div", { class: "inline" }, name, button("add-tool", "Add", add)),
      this.toolNames,
    ];
  }

  private toolLimit(key: string): Child {
    const path = ["tool_limits", key];
    const remove = button(`remove-${controlId(path)}`, "Remove", () => this.set(path, undefined), { class: "link" });
    const title = h("strong");
    const show = (policy: Settings): void => fill(title, key, settingAt(policy, path) === null && " (lifted)");
    return h(
      "div",
      { class: "tool", role: "group", "aria-label": key },
      h("div", { class: "field" }, this.keep({ element: title, show }), remove),
      this.rows(["tool_limits", "*"], undefined, path),
    );
  }

  private presenceSwitch(label: string, path: string[], isOn: (policy: Settings) => boolean): Child {
    return this.keep(switchControl(controlId(path), label, isOn, (on) => this.set(path, on ? {} : undefined)));
  }

  /** Controls for the fields under `parent`, which edit the settings under `target`. */
  private rows(parent: string[], keys = this.keysUnder(...parent), target = parent): Child {
    return keys.map((key) => {
      const field = this.fields.find(({ path }) => path.join() === [...parent, key].join());
      return field && this.keep(fieldControl(field, [...target, key], this.set));
    });
  }

  private keysUnder(...parent: string[]): string[] {
    return this.fields.filter(({ path }) => path.slice(0, -1).join() === parent.join()).map(({ path }) => path.at(-1)!);
  }

  private keep(control: Control): HTMLElement {
    this.controls.push(control);
    return control.element;
  }
}

/** A bare `guard:` switches it on too. */
function hasGuard(policy: Settings): boolean {
  return policy.guard !== undefined;
}

function keysOf(value: unknown): string[] {
  return isObject(value) ? Object.keys(value) : [];
}
