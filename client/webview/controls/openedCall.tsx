// What only the panel shows of a call: the recording's text.
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { formatNumber } from "../../../shared/src/format";
import { sameSettings } from "../../../shared/src/settingsTree";
import type { LostValue, OpenedCall } from "../../../shared/src/simulatorMessages";
import type { ShownAddress } from "../../src/simulator/panelMessages";
import { send, type PageData } from "../host";

const MOST_LOST_VALUES = 30;
const SETTLE_MS = 120;

/** Asks for the call once the choice has settled, and gives it when it has come. */
export function useOpenedCall(address: ShownAddress | undefined, { opened }: PageData): OpenedCall | undefined {
  useEffect(() => {
    const timer = address && setTimeout(() => send({ type: "openCall", address }), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [JSON.stringify(address)]);
  return opened && sameSettings(opened.address, address) ? opened : undefined;
}

export function CallText({ address, lost }: { address: ShownAddress; lost: LostValue[] }): VNode {
  return (
    <>
      <ul id="lost" aria-label="Values lost">
        {lost.slice(0, MOST_LOST_VALUES).map(({ text, quotedAs, place, seen }) => (
          <li>
            <code class={quotedAs ? "" : "gone"}>{quotedAs ?? text}</code> <span class="muted small">{place}</span>
            {quotedAs && (
              <pre tabIndex={0}>
                {text.slice(0, seen)}
                <mark class="gone">{text.slice(seen)}</mark>
              </pre>
            )}
          </li>
        ))}
        {lost.length > MOST_LOST_VALUES && <li>and {formatNumber(lost.length - MOST_LOST_VALUES)} more</li>}
      </ul>
      <div class="actions">
        <button id="compare" onClick={() => send({ type: "compareRequests", address })}>
          Compare the request before and after
        </button>
      </div>
    </>
  );
}
