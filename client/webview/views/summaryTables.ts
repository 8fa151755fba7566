import { formatNumber, quantity } from "../../../shared/src/format";
import type { ShownAgent, ShownConversation, ShownReport } from "../../../shared/src/shownReport";
import { button, h, type Child } from "../dom";
import { baseName, change } from "./figures";
import type { Sort } from "./selection";

const MOST_ROWS = 500;

export interface TableControls {
  /** The index of the open row. */
  open: number | undefined;
  sort: Sort;
  onOpen(index: number): void;
  onSort(sort: Sort): void;
}

/** Both tables start with the largest input. */
export const DEFAULT_SORT: Sort = { column: 2, descending: true };

export function conversationsTable(report: ShownReport, controls: TableControls): Child {
  const name = conversationNames(report);
  return sortableTable<ShownConversation>("conversations", report.transcripts, controls, [
    { title: "Conversation", key: (_, index) => index, cell: name },
    count("Calls", ({ calls }) => calls.length),
    count("Before", ({ totals }) => totals.input_before),
    count("After", ({ totals }) => totals.input_after),
    ratio("Input", ({ totals }) => [totals.input_before, totals.input_after]),
    ratio("Cost", ({ totals }) => [totals.cost_before, totals.cost_after]),
    count("Largest", ({ totals }) => totals.peak_after),
    count("With loss", ({ totals }) => totals.calls_with_loss, "warn"),
    count("Stops", ({ totals, aborts }) => totals.blocked + aborts.length, "bad"),
  ]);
}

export function agentsTable(agents: ShownAgent[], controls: TableControls): Child {
  return sortableTable("agents", agents, controls, [
    { title: "Agent", key: (_, index) => index, cell: ({ name }) => name },
    count("Calls", ({ calls }) => calls),
    count("Before", ({ input_before }) => input_before),
    count("After", ({ input_after }) => input_after),
    ratio("Input", ({ input_before, input_after }) => [input_before, input_after]),
    count("Largest", ({ peak_after }) => peak_after),
    count("With loss", ({ calls_with_loss }) => calls_with_loss, "warn"),
    count("Not sent", ({ not_sent }) => not_sent, "bad"),
  ]);
}

/** Names that say only as much as it takes to tell the conversations apart. */
export function conversationNames({ transcripts: reports }: ShownReport): (conversation: ShownConversation) => string {
  const paths = new Set(reports.map(({ path }) => path));
  const namesSuffice = new Set([...paths].map(baseName)).size === paths.size;
  const withSeveral = new Set(reports.filter(({ conversation }) => conversation > 1).map(({ path }) => path));
  return ({ path, conversation }) => {
    if (paths.size === 1) return `#${conversation}`;
    return (namesSuffice ? baseName(path) : path) + (withSeveral.has(path) ? ` #${conversation}` : "");
  };
}

interface Column<Row> {
  title: string;
  key(row: Row, index: number): number;
  cell(row: Row): Child;
}

function count<Row>(title: string, key: (row: Row) => number, tone?: string): Column<Row> {
  return {
    title,
    key,
    cell: (row) => h("span", { class: tone && (key(row) > 0 ? tone : "muted") }, formatNumber(key(row))),
  };
}

function ratio<Row>(title: string, pair: (row: Row) => [number, number]): Column<Row> {
  const key = (row: Row): number => (pair(row)[1] - pair(row)[0]) / (pair(row)[0] || 1);
  return { title, key, cell: (row) => (key(row) === 0 ? h("span", { class: "muted" }, "–") : change(...pair(row))) };
}

function sortableTable<Row>(id: string, rows: Row[], controls: TableControls, columns: Column<Row>[]): Child {
  const { sort, open } = controls;
  const sorted = rows
    .map((row, index) => ({ row, index, key: columns[sort.column]!.key(row, index) }))
    .sort((a, b) => (sort.descending ? b.key - a.key : a.key - b.key))
    .slice(0, MOST_ROWS);
  // One tab stop for all the rows; the arrow keys move among them.
  const tabStop = sorted.some(({ index }) => index === open) ? open : sorted[0]?.index;

  const headers = columns.map(({ title }, column) => {
    const order = column === sort.column && (sort.descending ? "descending" : "ascending");
    const descending = order ? !sort.descending : column > 0;
    const sortBy = button(`${id}-sort-${column}`, title, () => controls.onSort({ column, descending }));
    return h("th", { scope: "col", "aria-sort": order }, sortBy);
  });
  const body = h(
    "tbody",
    {},
    sorted.map(({ row, index }) => {
      const [name, ...cells] = columns.map((column) => column.cell(row));
      const opener = { id: `${id}-${index}`, tabindex: index === tabStop ? 0 : -1 };
      return h(
        "tr",
        { class: index === open && "open", onclick: () => controls.onOpen(index) },
        h("th", { scope: "row" }, h("button", { ...opener, "aria-pressed": String(index === open) }, name)),
        cells.map((cell) => h("td", {}, cell)),
      );
    }),
  );
  body.addEventListener("keydown", moveBetweenRows);
  return [
    h(
      "div",
      { id, class: "scrolls" },
      h("table", { class: "summary", "aria-label": id }, h("thead", {}, h("tr", {}, headers)), body),
    ),
    rows.length > MOST_ROWS &&
      h(
        "p",
        { class: "muted small" },
        `The first ${formatNumber(MOST_ROWS)} of ${quantity(rows.length, "row")}, in this order.`,
      ),
  ];
}

function moveBetweenRows(event: KeyboardEvent): void {
  if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
  event.preventDefault();
  const row = (event.target as HTMLElement).closest("tr");
  (event.key === "ArrowDown" ? row?.nextElementSibling : row?.previousElementSibling)?.querySelector("button")?.focus();
}
