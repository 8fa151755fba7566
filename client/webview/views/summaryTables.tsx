import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { formatNumber, quantity } from "../../../shared/src/format";
import {
  unsentInput,
  type ShownAgent,
  type ShownConversation,
  type ShownReport,
} from "../../../shared/src/shownReport";
import { baseName, change } from "./figures";
import type { Sort } from "./selection";

const MOST_ROWS = 500;
/** Both tables start with the largest input. */
const DEFAULT_SORT: Sort = { column: 2, descending: true };

interface TableProps<Row> {
  rows: Row[];
  open: Row | undefined;
  sort: Sort | undefined;
  onOpen: (row: Row) => void;
  onSort: (sort: Sort) => void;
}

interface Column<Row> {
  title: string;
  key(row: Row, index: number): number;
  cell(row: Row): ComponentChildren;
}

export function ConversationsTable(props: TableProps<ShownConversation>): VNode {
  const columns: Column<ShownConversation>[] = [
    { title: "Conversation", key: (_, index) => index, cell: conversationNames({ conversations: props.rows }) },
    count("Calls", ({ calls }) => calls.length),
    ...inputColumns(({ totals, agents }: ShownConversation) => ({ ...totals, unsent_input: unsentInput(agents) })),
    ratio("Cost", ({ totals }) => [totals.cost_before, totals.cost_after]),
    largest(({ totals }) => totals.peak_after),
    count("With loss", ({ totals }) => totals.calls_with_loss, "warn"),
    count("Stops", ({ totals, aborts }) => totals.blocked + aborts.length, "bad"),
  ];
  return <SortableTable id="conversations" columns={columns} {...props} />;
}

export function AgentsTable(props: TableProps<ShownAgent>): VNode {
  const columns: Column<ShownAgent>[] = [
    { title: "Agent", key: (_, index) => index, cell: ({ name }) => name },
    count("Calls", ({ calls }) => calls),
    ...inputColumns((agent: ShownAgent) => agent),
    largest(({ peak_after }) => peak_after),
    count("With loss", ({ calls_with_loss }) => calls_with_loss, "warn"),
    count("Not sent", ({ not_sent }) => not_sent, "bad"),
  ];
  return <SortableTable id="agents" columns={columns} {...props} />;
}

/** Names that say only as much as it takes to tell the conversations apart. */
export function conversationNames({
  conversations,
}: Pick<ShownReport, "conversations">): (conversation: ShownConversation) => string {
  const paths = new Set(conversations.map(({ path }) => path));
  const namesSuffice = new Set([...paths].map(baseName)).size === paths.size;
  const withSeveral = new Set(conversations.filter(({ conversation }) => conversation > 1).map(({ path }) => path));
  return ({ path, conversation }) => {
    if (paths.size === 1) return `#${conversation}`;
    return (namesSuffice ? baseName(path) : path) + (withSeveral.has(path) ? ` #${conversation}` : "");
  };
}

/** "Before" is the size as recorded. What was stopped is named as such, and is no part of the change. */
function inputColumns<Row>(
  of: (row: Row) => Pick<ShownAgent, "input_before" | "input_after" | "unsent_input">,
): Column<Row>[] {
  const after = (row: Row): ComponentChildren => {
    const { input_after: sent, unsent_input: unsent } = of(row);
    if (unsent === 0) return formatNumber(sent);
    return sent === 0 ? (
      <span class="bad">not sent</span>
    ) : (
      [formatNumber(sent), <div class="bad small">{formatNumber(unsent)} not sent</div>]
    );
  };
  return [
    count("Before", (row) => of(row).input_before + of(row).unsent_input),
    { title: "After", key: (row) => of(row).input_after, cell: after },
    ratio("Input", (row) => [of(row).input_before, of(row).input_after]),
  ];
}

function count<Row>(title: string, key: (row: Row) => number, tone?: string): Column<Row> {
  return {
    title,
    key,
    cell: (row) => <span class={tone && (key(row) > 0 ? tone : "muted")}>{formatNumber(key(row))}</span>,
  };
}

function largest<Row>(key: (row: Row) => number): Column<Row> {
  return {
    title: "Largest",
    key,
    cell: (row) => (key(row) > 0 ? formatNumber(key(row)) : <span class="muted">–</span>),
  };
}

function ratio<Row>(title: string, pair: (row: Row) => [number, number]): Column<Row> {
  return {
    title,
    key: (row) => (pair(row)[1] - pair(row)[0]) / (pair(row)[0] || 1),
    cell: (row) => change(...pair(row)),
  };
}

function SortableTable<Row>(props: TableProps<Row> & { id: string; columns: Column<Row>[] }): VNode {
  const { id, rows, open, sort = DEFAULT_SORT, onOpen, onSort, columns } = props;
  const sorted = rows
    .map((row, index) => ({ row, index, key: columns[sort.column]!.key(row, index) }))
    .sort((a, b) => (sort.descending ? b.key - a.key : a.key - b.key))
    .slice(0, MOST_ROWS);
  // One tab stop for all the rows; the arrow keys move among them.
  const tabStop = sorted.some(({ row }) => row === open) ? open : sorted[0]?.row;
  const box = useRef<HTMLDivElement>(null);
  // Another policy may move the open row.
  useLayoutEffect(() => {
    const row = box.current!.querySelector<HTMLElement>(".open");
    if (row) box.current!.scrollTop = row.offsetTop - box.current!.clientHeight / 2;
  }, [rows]);
  return (
    <div class="table">
      <div id={id} class="scrolls" ref={box}>
        <table class="summary" aria-label={id}>
          <thead>
            <tr>
              {columns.map(({ title }, column) => {
                const order = column === sort.column ? (sort.descending ? "descending" : "ascending") : undefined;
                const descending = order ? !sort.descending : column > 0;
                return (
                  <th scope="col" aria-sort={order}>
                    <button onClick={() => onSort({ column, descending })}>{title}</button>
                  </th>
                );
              })}
            </tr>
          </thead>
          <tbody onKeyDown={moveBetweenRows}>
            {sorted.map(({ row, index }) => (
              <tr key={index} class={row === open ? "open" : ""} onClick={() => onOpen(row)}>
                <th scope="row">
                  <button tabIndex={row === tabStop ? 0 : -1} aria-pressed={row === open}>
                    {columns[0]!.cell(row)}
                  </button>
                </th>
                {columns.slice(1).map((column) => (
                  <td data-title={column.title}>{column.cell(row)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {rows.length > MOST_ROWS && (
        <p class="muted small">
          The first {MOST_ROWS} of {quantity(rows.length, "row")}, in this order.
        </p>
      )}
    </div>
  );
}

function moveBetweenRows(event: KeyboardEvent): void {
  if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
  event.preventDefault();
  const row = (event.target as HTMLElement).closest("tr");
  (event.key === "ArrowDown" ? row?.nextElementSibling : row?.previousElementSibling)?.querySelector("button")?.focus();
}
