import uPlot from "uplot";
import { formatNumber } from "../../../shared/src/format";
import { isDispatched } from "../../../shared/src/replay";
import type { ShownCall } from "../../../shared/src/shownReport";
import { fill, h, type Child } from "../dom";
import { barPaths } from "./barPaths";
import { describeCall, eventsOf } from "./callSummary";
import { chartFont, drawMarks, LANE_COUNT, LANE_HEIGHT, type ChartData } from "./chartMarks";
import { compact } from "./figures";

const HEIGHT = 300;
/** A limit further above the largest call than this would flatten the bars, so the legend gives it instead. */
const FURTHEST_LIMIT = 2.5;
const STEPS: Record<string, number> = {
  ArrowLeft: -1,
  ArrowDown: -1,
  ArrowRight: 1,
  ArrowUp: 1,
  PageDown: -10,
  PageUp: 10,
  Home: -Infinity,
  End: Infinity,
};

/** Input per call. To the keyboard and to a screen reader it is a slider over the calls. */
export class CallChart {
  private readonly canvas = h("div", { id: "chart", role: "slider", tabindex: 0, "aria-label": "Input per call" });
  private readonly legend = h("ul", { class: "legend", "aria-hidden": "true" });
  private readonly tip = h("div", { class: "tip", hidden: true });
  readonly element = h("div", {}, this.legend, this.canvas);
  private plot?: uPlot;
  private data?: ChartData;
  private colours = new Map<string, string>();

  constructor(private readonly onSelect: (call: number) => void) {
    this.canvas.addEventListener("keydown", (event) => this.step(event));
    new ResizeObserver(() => this.plot?.setSize(this.size)).observe(this.canvas);
    // A canvas does not follow the stylesheet. VS Code writes a new theme into the root's style.
    const retheme = (): void => {
      this.colours.clear();
      if (this.data) this.show(this.data);
    };
    new MutationObserver(retheme).observe(document.documentElement, { attributes: true });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", retheme);
  }

  show(data: ChartData): void {
    const previous = this.data;
    this.data = data;
    const { calls, conversation } = data;
    const sameCalls = previous && identityOf(previous) === identityOf(data);
    this.plot ??= this.createPlot();
    const { min, max } = this.plot.scales.x!;
    this.plot.batch(() => {
      this.plot!.setData(seriesOf(data));
      // The zoom outlives a change of policy, but not the choice of a call outside it.
      const inView = data.selected === previous?.selected || (data.selected! >= min! && data.selected! <= max!);
      if (sameCalls && inView && min != null && max != null) this.plot!.setScale("x", { min, max });
    });
    fill(this.legend, legendOf(data));

    const selected = calls.find(({ call }) => call === data.selected);
    this.canvas.ariaValueMin = String(calls[0]?.call);
    this.canvas.ariaValueMax = String(calls.at(-1)?.call);
    this.canvas.ariaValueNow = String(selected?.call);
    this.canvas.ariaValueText = selected ? describeCall(selected, conversation) : null;
  }

  private get size(): { width: number; height: number } {
    return { width: this.canvas.clientWidth || 600, height: HEIGHT };
  }

  private createPlot(): uPlot {
    const colour = (name: string) => (): string => this.colour(name);
    const bars = (name: string): uPlot.Series => ({
      fill: colour(name),
      width: 0,
      points: { show: false },
      paths: barPaths,
    });
    const axis = { stroke: colour("muted"), font: chartFont(), ticks: { show: false } };
    const lanes = LANE_COUNT * LANE_HEIGHT;
    const plot = new uPlot(
      {
        ...this.size,
        padding: [10, 12, 0, 0],
        legend: { show: false },
        cursor: { y: false, points: { show: false }, drag: { x: true, y: false, dist: 6 } },
        scales: {
          x: { time: false, range: (_, min, max) => wholeCalls(this.data!.calls, min, max) },
          y: { range: () => [0, ceilingOf(this.data!) * 1.06] },
        },
        axes: [
          { ...axis, grid: { show: false }, gap: lanes + 10, size: lanes + 26, incrs: WHOLE_STEPS, space: 60 },
          { ...axis, grid: { stroke: colour("grid"), width: 1 }, size: 50, values: (_, ticks) => ticks.map(compact) },
        ],
        series: [
          {},
          ...["before", "unreached", "after", "bad"].map(bars),
          // A rim in the page's colour keeps the pinned line legible over the bars.
          { stroke: colour("background"), width: 4, points: { show: false } },
          { stroke: colour("pinned"), width: 2, points: { fill: colour("pinned"), space: 14, size: 6 } },
        ],
        hooks: {
          draw: [(drawn) => drawMarks(drawn, this.data!, (name) => this.colour(name))],
          setCursor: [(moved) => this.showTip(moved)],
        },
      },
      seriesOf(this.data!),
      this.canvas,
    );
    plot.over.append(this.tip);
    plot.over.addEventListener("click", () => {
      const call = this.callUnderCursor(plot);
      if (call) this.onSelect(call.call);
    });
    return plot;
  }

  private callUnderCursor({ cursor }: uPlot): ShownCall | undefined {
    return cursor.idx == null ? undefined : this.data?.calls[cursor.idx];
  }

  private showTip(plot: uPlot): void {
    const call = this.callUnderCursor(plot);
    this.tip.hidden = !call;
    if (!call) return;
    const after = call.phase === "not_reached" ? "" : ` → ${formatNumber(call.input_after.tokens)}`;
    fill(
      this.tip,
      h("strong", {}, `Call ${call.call}`),
      h("span", { class: "muted" }, ` run ${call.run}, ${call.agent_name}`),
      h("div", {}, `${formatNumber(call.input_before.tokens)}${after} tokens`),
      eventsOf(call, this.data!.conversation).map(({ tone, text }) => h("div", { class: tone }, text)),
    );
    const left = plot.cursor.left!;
    this.tip.style.left = `${left > plot.over.clientWidth / 2 ? left - this.tip.offsetWidth - 12 : left + 12}px`;
  }

  private step(event: KeyboardEvent): void {
    const step = STEPS[event.key];
    if (!step || !this.data || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    const { calls, selected } = this.data;
    const index = calls.findIndex(({ call }) => call === selected) + step;
    this.onSelect(calls[Math.max(0, Math.min(calls.length - 1, index))]!.call);
  }

  /** An element resolves the variables and mixes that a canvas cannot. */
  private colour(name: string): string {
    if (!this.colours.has(name)) {
      const probe = document.body.appendChild(h("span"));
      probe.style.color = `var(--${name})`;
      this.colours.set(name, getComputedStyle(probe).color);
      probe.remove();
    }
    return this.colours.get(name)!;
  }
}

const WHOLE_STEPS = [1, 10, 100, 1000, 10_000, 100_000].flatMap((power) => [power, 2 * power, 5 * power]);

/** uPlot would pad the range of a single call with calls that do not exist. */
function wholeCalls(calls: ShownCall[], min: number, max: number): [number, number] {
  return [Math.max(calls[0]!.call, Math.round(min)) - 0.5, Math.min(calls.at(-1)!.call, Math.ceil(max - 0.5)) + 0.5];
}

function identityOf({ conversation: { path, conversation }, calls }: ChartData): string {
  return [path, conversation, calls[0]?.call, calls.length].join();
}

function seriesOf({ calls, pinned }: ChartData): uPlot.AlignedData {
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

function ceilingOf({ calls, limits, pinned }: ChartData): number {
  const peak = calls.reduce(
    (most, { call, input_before, input_after }) =>
      Math.max(most, input_before.tokens, input_after.tokens, pinned?.calls[call - 1]?.input_after.tokens ?? 0),
    1,
  );
  return Math.max(peak, ...limits.map(({ tokens }) => tokens).filter((tokens) => tokens <= peak * FURTHEST_LIMIT));
}

function legendOf(data: ChartData): Child {
  const { calls, conversation, limits, pinned } = data;
  const key = (swatch: string, label: string): Child => h("li", {}, h("span", { class: `swatch ${swatch}` }), label);
  const ceiling = ceilingOf(data);
  return [
    key("before", "Before"),
    key("after", "After"),
    pinned && key("pinned", "Pinned"),
    calls.some(({ lost_values }) => lost_values > 0) && key("loss", "Loss"),
    calls.some(({ phase }) => phase === "blocked") && key("blocked", "Blocked"),
    conversation.aborts.length > 0 && key("abort", "Aborted"),
    calls.some(({ phase }) => phase === "not_reached") && key("unreached", "Not reached"),
    conversation.compactions.length > 0 && key("compaction", "Compaction"),
    limits
      .filter(({ tokens }) => tokens > ceiling)
      .map(({ name, tokens }) => key("limit", `${name} ${formatNumber(tokens)}, far above`)),
    h("li", { class: "hint" }, "Click a call. Drag to zoom, double-click to reset."),
  ];
}
