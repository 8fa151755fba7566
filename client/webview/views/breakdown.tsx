import type { ComponentChildren, VNode } from "preact";
import { sumOf } from "../../../shared/src/collections";
import { formatNumber, quantity } from "../../../shared/src/format";
import { PROMPT_PARTS } from "../../../shared/src/promptParts";
import type { Outcome, Share } from "../../../shared/src/replay";
import { savingsOf } from "../../../shared/src/replaySummary";
import { change } from "./figures";

const MOST_TOOLS = 8;

export function CompositionTable({ composition }: { composition: Share[] }): VNode {
  if (composition.length === 0) return <p class="muted">No call was sent.</p>;
  const minor = composition.filter(({ tool }) => tool !== null).slice(MOST_TOOLS);
  const parts = composition
    .filter((share) => !minor.includes(share))
    .map(({ kind, tool, ...tokens }) => ({
      ...tokens,
      name: tool === null ? PROMPT_PARTS[kind] : ["Results of ", <code>{tool}</code>],
    }));
  const [before, after] = [sumOf(minor, (share) => share.before), sumOf(minor, (share) => share.after)];
  if (minor.length > 0) parts.push({ name: [quantity(minor.length, "other tool")], before, after });
  const rows = parts.map(({ name, before, after }) => ({
    name,
    bars: { before, after },
    cells: [formatNumber(before), formatNumber(after), change(before, after)],
  }));
  return <BarTable label="Input tokens by part" columns={["Part", "Before", "After", "Change"]} rows={rows} />;
}

export function SavingsTable({ outcome }: { outcome: Outcome }): VNode {
  const rows = savingsOf(outcome).map(({ stage, saved, share }) => ({
    name: <code>{stage}</code>,
    bars: { saved: Math.max(0, saved) },
    cells: [formatNumber(saved), share],
  }));
  if (rows.length === 0) return <p class="muted">No setting removed anything.</p>;
  return (
    <>
      <BarTable label="Tokens saved by each setting" columns={["Setting", "Saved", "Of input"]} rows={rows} />
      {rows.length > 1 && <p class="muted small">Settings run in this order, each on what the last one left.</p>}
    </>
  );
}

interface BarRow {
  name: ComponentChildren;
  /** Drawn over each other under the name, by class. */
  bars: Record<string, number>;
  cells: ComponentChildren[];
}

/** The bars are SVG, as the report's security policy allows no `style` attribute. */
function BarTable({ label, columns, rows }: { label: string; columns: string[]; rows: BarRow[] }): VNode {
  const longest = Math.max(1, ...rows.flatMap(({ bars }) => Object.values(bars)));
  return (
    <table class="shares" aria-label={label}>
      <thead>
        <tr>
          {columns.map((column) => (
            <th scope="col">{column}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ name, bars, cells }) => (
          <tr>
            <th scope="row">
              <div class="name">{name}</div>
              <svg class="bars" aria-hidden="true">
                {Object.entries(bars).map(([kind, size]) => (
                  <rect class={kind} width={`${(100 * size) / longest}%`} height={5} rx={2} />
                ))}
              </svg>
            </th>
            {cells.map((cell) => (
              <td>{cell}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
