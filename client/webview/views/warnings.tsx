import type { VNode } from "preact";
import { formatNumber, quantity } from "../../../shared/src/format";
import { warningsIn } from "../../../shared/src/replaySummary";
import type { ShownReport } from "../../../shared/src/shownReport";
import { conversationNames } from "./summaryTables";

const MOST_UNFOLDED = 2;
const MOST_LISTED = 50;

/** They qualify the verdict, so they stand right under it. A file that the figures leave out is never folded among warnings. */
export function Warnings({ report }: { report: ShownReport }): VNode {
  const warnings = warningsIn(report.conversations, conversationNames(report)).map(({ text }) => text);
  return (
    <>
      <Folded noun="skipped file" lines={report.skipped.map(({ path, reason }) => `Skipped ${path}: ${reason}`)} />
      <Folded noun="warning" lines={warnings} />
    </>
  );
}

function Folded({ noun, lines }: { noun: string; lines: string[] }): VNode | null {
  if (lines.length === 0) return null;
  const list = (
    <ul class="warnings small" aria-label={`${noun}s`}>
      {lines.slice(0, MOST_LISTED).map((line) => (
        <li>{line}</li>
      ))}
      {lines.length > MOST_LISTED && <li>And {formatNumber(lines.length - MOST_LISTED)} more.</li>}
    </ul>
  );
  if (lines.length <= MOST_UNFOLDED) return list;
  return (
    <details>
      <summary class="warn">{quantity(lines.length, noun)}</summary>
      {list}
    </details>
  );
}
