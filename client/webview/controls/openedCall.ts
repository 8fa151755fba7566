import { formatNumber } from "../../../shared/src/format";
import type { ShownCall } from "../../../shared/src/shownReport";
import type { CallAddress, OpenedCall } from "../../../shared/src/simulatorMessages";
import type { ToHost } from "../../src/simulator/panelMessages";
import { button, h, type Child } from "../dom";
import { compositionTable } from "../views/breakdown";

const MOST_LOST_VALUES = 30;
const SETTLE_MS = 120;

/** What only the panel shows about a call. It is asked for once the choice of call has settled. */
export class OpenedCallView {
  private opened?: OpenedCall;
  private timer?: number;

  constructor(private readonly send: (message: ToHost) => void) {}

  /** Pass nothing when the replay has changed. */
  receive(opened: OpenedCall | undefined): void {
    this.opened = opened;
  }

  draw(conversation: number, call: ShownCall): { under: Child; beside: Child } {
    const address: CallAddress = { conversation, call: call.call };
    const opened = this.opened?.conversation === conversation && this.opened.call === call.call && this.opened;
    clearTimeout(this.timer);
    if (!opened) this.timer = window.setTimeout(() => this.send({ type: "openCall", ...address }), SETTLE_MS);
    const compare = (): void => this.send({ type: "compareRequests", ...address });
    return {
      under: [
        opened && opened.lost.length > 0 && lostValues(opened.lost),
        h("div", { class: "actions" }, button("compare", "Compare the request before and after", compare)),
      ],
      beside: h("div", { class: "call-parts" }, opened && compositionTable(opened.composition, "This call's input")),
    };
  }
}

function lostValues(lost: string[]): HTMLElement {
  return h(
    "ul",
    { id: "lost", "aria-label": "Values lost" },
    lost.slice(0, MOST_LOST_VALUES).map((value) => h("li", {}, h("code", {}, value))),
    lost.length > MOST_LOST_VALUES && h("li", {}, `and ${formatNumber(lost.length - MOST_LOST_VALUES)} more`),
  );
}
