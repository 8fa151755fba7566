import uPlot from "uplot";
import { distinctBy } from "../../../shared/src/collections";
import { formatNumber } from "../../../shared/src/format";
import type { ShownAgent } from "../../../shared/src/shownReport";
import { chartFont, type Palette } from "./plot";
import type { Chosen } from "./selection";

export const LANE_HEIGHT = 14;
export const LANE_COUNT = 3;

interface Limit {
  name: string;
  tokens: number;
}

/** One line for each different value among the agents' limits. */
export function limitsOf(agents: ShownAgent[]): Limit[] {
  const limits = agents.flatMap(({ window, max_input_tokens, guard_percent }) => [
    { name: "window", tokens: window },
    { name: "max_input_tokens", tokens: max_input_tokens },
    { name: `guard (${guard_percent}%)`, tokens: window && guard_percent && (window * guard_percent) / 100 },
  ]);
  const known = limits.filter((limit): limit is Limit => limit.tokens !== null);
  return distinctBy(known, ({ name, tokens }) => `${name} ${tokens}`);
}

/** Draws what is no series: limits, compactions and the chosen call over the plot, and lanes of events under it. */
export function drawMarks(
  plot: uPlot,
  { conversation, calls, call: chosen }: Chosen,
  limits: Limit[],
  colour: Palette,
): void {
  const marks = new Marks(plot, colour);
  const drawn = new Set(calls.map(({ call }) => call));
  plot.ctx.save();
  plot.ctx.scale(uPlot.pxRatio, uPlot.pxRatio);
  ["Runs", "Loss", "Stops"].forEach((name, lane) => marks.laneName(name, lane));
  marks.clipToPlot();

  let shaded = false;
  for (const [index, call] of calls.entries()) {
    if (call.run !== calls[index - 1]?.run) shaded = !shaded;
    marks.cell(call.call, 0, shaded ? "run" : "other-run");
    if (call.lost_values > 0) marks.cell(call.call, 1, "loss", 2);
    if (call.phase === "not_reached") marks.cell(call.call, 2, "unreached");
  }
  for (const { call, phase } of calls) if (phase === "blocked") marks.cell(call, 2, "bad", 3);
  for (const { call } of conversation.aborts) if (drawn.has(call)) marks.triangle(call, 2, "bad");
  for (const call of conversation.compactions) if (drawn.has(call)) marks.upright(call - 0.5, "compaction", [3, 3]);
  marks.upright(chosen.call, "text", []);
  marks.pointer(chosen.call);
  limits.toSorted((a, b) => b.tokens - a.tokens).forEach((limit) => marks.limit(limit));
  plot.ctx.restore();
}

/** Works in CSS pixels. */
class Marks {
  private readonly context: CanvasRenderingContext2D;
  private readonly box: { left: number; top: number; right: number; bottom: number };
  private lastLabel = { y: -Infinity, right: 0 };

  constructor(
    private readonly plot: uPlot,
    private readonly colour: Palette,
  ) {
    const { left, top, width, height } = plot.bbox;
    const ratio = uPlot.pxRatio;
    this.context = plot.ctx;
    this.box = { left: left / ratio, top: top / ratio, right: (left + width) / ratio, bottom: (top + height) / ratio };
  }

  clipToPlot(): void {
    this.context.beginPath();
    this.context.rect(this.box.left, 0, this.box.right - this.box.left, this.laneTop(LANE_COUNT));
    this.context.clip();
  }

  laneName(name: string, lane: number): void {
    this.text(name, this.box.left - 8, this.laneTop(lane) + LANE_HEIGHT / 2 - 2, "right", "muted");
  }

  cell(call: number, lane: number, colour: string, leastWidth = 0): void {
    const left = Math.round(this.x(call - 0.5));
    const width = Math.max(leastWidth, Math.round(this.x(call + 0.5)) - left);
    this.context.fillStyle = this.colour(colour);
    this.context.fillRect(left, this.laneTop(lane), width, LANE_HEIGHT - 5);
  }

  triangle(call: number, lane: number, colour: string): void {
    const [x, top] = [this.x(call), this.laneTop(lane) - 1];
    this.context.fillStyle = this.colour(colour);
    this.context.fill(new Path2D(`M${x} ${top} l6 11 h-12 z`));
  }

  pointer(call: number): void {
    this.context.fillStyle = this.colour("text");
    this.context.fill(new Path2D(`M${Math.floor(this.x(call)) + 0.5} ${this.box.top} l5 -7 h-10 z`));
  }

  upright(call: number, colour: string, dash: number[]): void {
    this.line(`M${Math.floor(this.x(call)) + 0.5} ${this.box.top} V${this.box.bottom + 6}`, colour, dash);
  }

  /** Call from the top down: labels that would overlap stand side by side. */
  limit({ name, tokens }: Limit): void {
    if (tokens > this.plot.scales.y!.max!) return;
    const y = Math.round(this.box.top + this.plot.valToPos(tokens, "y")) + 0.5;
    const label = `${name} ${formatNumber(tokens)}`;
    const left = y - this.lastLabel.y < LANE_HEIGHT ? this.lastLabel.right + 10 : this.box.left + 4;
    const width = this.context.measureText(label).width;
    this.line(`M${this.box.left} ${y} H${this.box.right}`, "limit", [6, 4]);
    this.context.fillStyle = this.colour("background");
    this.context.fillRect(left, y - 7, width + 8, 14);
    this.text(label, left + 4, y, "left", "limit");
    this.lastLabel = { y, right: left + width + 8 };
  }

  private line(path: string, colour: string, dash: number[]): void {
    Object.assign(this.context, { strokeStyle: this.colour(colour), lineWidth: 1 });
    this.context.setLineDash(dash);
    this.context.stroke(new Path2D(path));
  }

  private text(text: string, x: number, y: number, textAlign: CanvasTextAlign, colour: string): void {
    Object.assign(this.context, {
      font: chartFont(),
      fillStyle: this.colour(colour),
      textAlign,
      textBaseline: "middle",
    });
    this.context.fillText(text, x, y);
  }

  private x(call: number): number {
    return this.box.left + this.plot.valToPos(call, "x");
  }

  private laneTop(lane: number): number {
    return this.box.bottom + 8 + lane * LANE_HEIGHT;
  }
}
