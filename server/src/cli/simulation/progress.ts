import { formatPercent } from "../../../../shared/src/format";
import type { Progress } from "../../../../shared/src/simulatorMessages";
import { printable } from "../terminal";

const QUIET_MS = 400;
const REDRAW_MS = 100;

/** One line on stderr that is redrawn. It shows only on a terminal, and only once the work has taken a while. */
export class ProgressLine {
  private nextDraw = performance.now() + QUIET_MS;
  private drawn = false;

  constructor(private readonly stream: Pick<NodeJS.WriteStream, "isTTY" | "columns" | "write"> = process.stderr) {}

  report({ task, fraction = 0 }: Progress): void {
    if (!this.stream.isTTY || process.env.TERM === "dumb" || performance.now() < this.nextDraw) return;
    const line = `${formatPercent(fraction).padStart(6)} ${printable(task)}`;
    this.stream.write(`\r${line.slice(0, (this.stream.columns || 80) - 1)}\x1b[K`);
    this.nextDraw = performance.now() + REDRAW_MS;
    this.drawn = true;
  }

  clear(): void {
    if (this.drawn) this.stream.write("\r\x1b[K");
    this.drawn = false;
  }
}
