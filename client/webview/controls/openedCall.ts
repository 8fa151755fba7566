import { formatNumber } from "../../../shared/src/format";
import type { Share } from "../../../shared/src/replay";
import type { CallAddress, OpenedCall } from "../../../shared/src/simulatorMessages";
import type { Sender } from "../../src/simulator/panelMessages";
import { button, h, type Child } from "../dom";

const MOST_LOST_VALUES = 30;
const SETTLE_MS = 120;

/** What only the panel shows about a call. It is asked for once the choice of call has settled. */
export class OpenedCallView {
  private opened?: OpenedCall;
  private timer?: number;

  constructor(private readonly sender: Sender) {}

  /** Pass nothing when the replay has changed. */
  receive(opened: OpenedCall | undefined): void {
    this.opened = opened;
  }

  open(address: CallAddress): { content: Child; composition?: Share[] } {
    const { conversation, call } = address;
    const opened = this.opened?.conversation === conversation && this.opened.call === call ? this.opened : undefined;
    clearTimeout(this.timer);
    if (!opened) this.timer = window.setTimeout(() => this.sender.send({ type: "openCall", ...address }), SETTLE_MS);
    const compare = (): void => this.sender.send({ type: "compareRequests", ...address });
    return {
      content: [
        opened && opened.lost.length > 0 && lostValues(opened.lost),
        h("div", { class: "actions" }, button("compare", "Compare the request before and after", compare)),
      ],
      composition: opened?.composition,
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
