import { formatNumber, quantity } from "../../../shared/src/format";
import { byWarning } from "../../../shared/src/replaySummary";
import type { ShownConversation, ShownReport } from "../../../shared/src/shownReport";
import { h, type Child } from "../dom";
import { conversationNames } from "./summaryTables";

const MOST_UNFOLDED = 2;
const MOST_LISTED = 50;

/** Warnings qualify the verdict, so they stand right under it. One that many conversations share is given once. */
export function warningsOf(report: ShownReport): Child {
  const name = conversationNames(report);
  const where = (found: ShownConversation[]): string =>
    found.length > 1 ? quantity(found.length, "conversation") : name(found[0]!);
  const lines = [
    ...report.skipped.map(({ path, reason }) => `Skipped ${path}: ${reason}`),
    ...[...byWarning(report.transcripts)].map(([text, found]) =>
      report.transcripts.length > 1 ? `${text} (${where(found)})` : text,
    ),
  ];
  if (lines.length === 0) return undefined;
  const list = h(
    "ul",
    { class: "warnings small", "aria-label": "Warnings" },
    lines.slice(0, MOST_LISTED).map((line) => h("li", {}, line)),
    lines.length > MOST_LISTED && h("li", {}, `And ${formatNumber(lines.length - MOST_LISTED)} more.`),
  );
  if (lines.length <= MOST_UNFOLDED) return list;
  return h("details", { id: "warnings" }, h("summary", {}, quantity(lines.length, "warning")), list);
}
