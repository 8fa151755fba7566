import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type uPlot from "uplot";
import { maxOf } from "../../../shared/src/collections";
import { formatNumber } from "../../../shared/src/format";
import { isDispatched } from "../../../shared/src/replay";
import type { ShownCall, ShownConversation } from "../../../shared/src/shownReport";
import { barPaths } from "./barPaths";
import { describeSize, eventsOf } from "./callSummary";
import { drawMarks, LANE_COUNT, LANE_HEIGHT, limitsOf } from "./chartMarks";
import { compact } from "./figures";
import { axisStyle, legendKey, Plot, type Palette, type PlotOptions } from "./plot";
import { idOf, type Chosen } from "./selection";

/** A limit further above the largest call than this would flatten the bars, so the legend gives it instead. */
const FURTHEST_LIMIT = 2.5;
const WHOLE_STEPS = [1, 10, 100, 1000, 10_000, 100_000].flatMap((power) => [power, 2 * power, 5 * power]);
const STEPS: Record<string, number> = {
  ArrowLeft: -1,
  ArrowDown: -1,
  PageDown: -10,
  Home: -Infinity,
  ArrowRight: 1,
  ArrowUp: 1,
  PageUp: 10,
  End: Infinity,
};

interface ChartProps {
  chosen: Chosen;
  pinned: ShownConversation | undefined;
  onSelect: (call: number) => void;
}

/** Input per call. To the keyboard and to a screen reader it is a slider over the calls. */
export function CallChart({ chosen, pinned, onSelect }: ChartProps): VNode {
  const { conversation, agent, calls, call } = chosen;
  const data = useMemo(() => seriesOf(calls, pinned), [calls, pinned]);
  const limits = limitsOf(agent ? [agent] : conversation.agents);
  const peak = useMemo(
    () => maxOf((data.slice(1) as (number | null)[][]).flat(), (tokens) => tokens ?? 0) || 1,
    [data],
  );
  const ceiling = Math.max(
    peak,
    ...limits.map(({ tokens }) => tokens).filter((tokens) => tokens <= peak * FURTHEST_LIMIT),
  );
  const step = (event: KeyboardEvent): void => {
    const by = STEPS[event.key];
    if (!by || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    onSelect(calls[Math.max(0, Math.min(calls.length - 1, calls.indexOf(call) + by))]!.call);
  };
  const tip = (pointed: ShownCall): VNode => (
    <>
      <strong>Call {pointed.call}</strong>{" "}
      <span class="muted">
        run {pointed.run}, {pointed.agent_name}
      </span>
      <div>{describeSize(pointed)}</div>
      {eventsOf(pointed, conversation).map(({ tone, text }) => (
        <div class={tone}>{text}</div>
      ))}
    </>
  );
  const spoken = [
    `Call ${call.call}, run ${call.run}: ${describeSize(call)}.`,
    ...eventsOf(call, conversation).map(({ text }) => text),
  ];
  return (
    <>
      <ul class="legend" aria-hidden="true">
        {legendKey("before", "Before")}
        {legendKey("after", "After")}
        {pinned && legendKey("pinned", "Pinned")}
        {calls.some(({ lost_values }) => lost_values > 0) && legendKey("loss", "Loss")}
        {calls.some(({ phase }) => phase === "blocked") && legendKey("blocked", "Blocked")}
        {conversation.aborts.length > 0 && legendKey("abort", "Aborted")}
        {calls.some(({ phase }) => phase === "not_reached") && legendKey("unreached", "Not reached")}
        {conversation.compactions.length > 0 && legendKey("compaction", "Compaction")}
        {limits.map(
          ({ name, tokens }) => tokens > ceiling && legendKey("limit", `${name} ${formatNumber(tokens)}, far above`),
        )}
        <li class="hint">Click a call. Drag to zoom, double-click to reset.</li>
      </ul>
      <Plot
        options={options}
        data={data}
        top={ceiling * 1.06}
        chosen={call.call}
        subject={[idOf(conversation), agent?.name, calls.length].join()}
        draw={(plot, colour) => drawMarks(plot, chosen, limits, colour)}
        tip={(index) => tip(calls[index]!)}
        onPick={(index) => onSelect(calls[index]!.call)}
        attributes={{
          id: "chart",
          role: "slider",
          tabIndex: 0,
          onKeyDown: step,
          "aria-label": "Input per call",
          "aria-valuemin": calls[0]!.call,
          "aria-valuemax": calls.at(-1)!.call,
          "aria-valuenow": call.call,
          "aria-valuetext": spoken.join(" "),
        }}
      />
    </>
  );
}

function options(colour: Palette): PlotOptions {
  const bars = (name: string): uPlot.Series => ({
    fill: () => colour(name),
    width: 0,
    points: { show: false },
    paths: barPaths,
  });
  const pinned = (): string => colour("pinned");
  const lanes = LANE_COUNT * LANE_HEIGHT;
  return {
    scales: { x: { time: false, range: wholeCalls } },
    axes: [
      { ...axisStyle(colour), grid: { show: false }, gap: lanes + 10, size: lanes + 26, incrs: WHOLE_STEPS, space: 60 },
      { ...axisStyle(colour), size: 50, values: (_, ticks) => ticks.map(compact) },
    ],
    series: [
      {},
      ...["before", "unreached", "after", "bad"].map(bars),
      // A rim in the page's colour keeps the pinned line legible over the bars.
      { stroke: () => colour("background"), width: 4, points: { show: false } },
      { stroke: pinned, width: 2, points: { fill: pinned, space: 14, size: 6 } },
    ],
  };
}

/** uPlot would pad the range of a single call with calls that do not exist. */
function wholeCalls({ data: [calls] }: uPlot, min: number, max: number): [number, number] {
  return [Math.max(calls[0]!, Math.round(min)) - 0.5, Math.min(calls[calls.length - 1]!, Math.ceil(max - 0.5)) + 0.5];
}

function seriesOf(calls: ShownCall[], pinned: ShownConversation | undefined): uPlot.AlignedData {
  const sent = (call: ShownCall | undefined): number | null =>
    call && isDispatched(call) ? call.input_after.tokens : null;
  const pinnedInput = calls.map(({ call }) => sent(pinned?.calls[call - 1]));
  return [
    calls.map(({ call }) => call),
    calls.map(({ phase, input_before }) => (phase === "not_reached" ? null : input_before.tokens)),
    calls.map(({ phase, input_before }) => (phase === "not_reached" ? input_before.tokens : null)),
    calls.map(sent),
    calls.map(({ phase, input_after }) => (phase === "blocked" ? input_after.tokens : null)),
    pinnedInput,
    pinnedInput,
  ];
}
