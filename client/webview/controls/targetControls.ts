import type { TargetChoice } from "../../../shared/src/simulatorMessages";
import type { Sender } from "../../src/simulator/panelMessages";
import type { PanelState } from "../../src/simulator/panelState";
import { button, fill, h } from "../dom";

/** The library that the policy is for: tune for it, and copy the policy as its code. */
export class TargetControls {
  private targets: TargetChoice[] = [];
  private readonly chooser: HTMLSelectElement = h("select", {
    id: "target",
    onchange: () => this.sender.edit({ type: "choose", choice: "target", value: this.chooser.value }),
  });
  private readonly size: HTMLInputElement = h("input", {
    id: "fit",
    type: "number",
    min: 1,
    step: 1,
    required: true,
    placeholder: "tokens",
    oninput: () => this.sender.edit({ type: "choose", choice: "fit", value: this.size.valueAsNumber || undefined }),
  });
  private readonly copy = button("copyAs", "Copy as", () => this.sender.send({ type: "copyAs", target: this.target }));
  readonly element = h(
    "div",
    { id: "ship", hidden: true },
    h("div", { class: "inline" }, h("label", { for: "target" }, "Library"), this.chooser),
    h(
      "div",
      {
        class: "inline",
        title: "Of the reductions that this library has, finds those that fit with the least cost and loss",
      },
      h("label", { for: "fit" }, "Fit calls in"),
      this.size,
      button("tune", "Tune", () => this.tune()),
    ),
    h("div", { class: "actions" }, this.copy),
  );

  constructor(private readonly sender: Sender) {
    this.size.addEventListener("keydown", (event) => event.key === "Enter" && this.tune());
  }

  show({ target, fit }: PanelState, targets: TargetChoice[]): void {
    if (targets !== this.targets)
      fill(this.chooser, ...targets.map(({ name, title }) => h("option", { value: name }, title)));
    this.targets = targets;
    this.element.hidden = targets.length === 0;
    if (targets.length === 0) return;
    this.chooser.selectedIndex = Math.max(
      0,
      targets.findIndex(({ name }) => name === target),
    );
    this.copy.textContent = `Copy as ${this.target.title}`;
    if ((this.size.valueAsNumber || undefined) !== fit) this.size.value = String(fit ?? "");
  }

  private get target(): TargetChoice {
    return this.targets[this.chooser.selectedIndex]!;
  }

  private tune(): void {
    if (this.size.reportValidity())
      this.sender.send({ type: "tune", fit: this.size.valueAsNumber, target: this.target });
  }
}
