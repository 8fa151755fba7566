// uPlot as a component: it follows its width and the theme, zooms by mouse or touch, and shows a tip.
import type { ComponentChildren, HTMLAttributes, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import uPlot from "uplot";
import { getOrMake } from "../../../shared/src/collections";

const HEIGHT = 300;
const LEAST_DRAG = 6;

/** A colour of the theme, by its name in views.css. */
export type Palette = (name: string) => string;

export type PlotOptions = Pick<uPlot.Options, "series" | "axes" | "scales" | "bands">;

interface PlotProps {
  /** Called once. Give a colour as a function, so that it follows the theme. The y scale runs from 0 to `top`. */
  options: (colour: Palette) => PlotOptions;
  /** The plot is drawn again when this is another object, or `chosen` another value. */
  data: uPlot.AlignedData;
  top: number;
  /** The zoom outlives new data on the same subject, but not the choice of an x outside it. */
  subject?: string;
  chosen?: number;
  /** Draws over the series. */
  draw: (plot: uPlot, colour: Palette) => void;
  /** This and the next take the index of the point under the pointer. */
  tip: (index: number) => ComponentChildren;
  onPick?: (index: number) => void;
  /** For the plot's element, such as its role and its keys. */
  attributes: HTMLAttributes<HTMLDivElement>;
}

export function Plot(props: PlotProps): VNode {
  const box = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot | undefined>(undefined);
  const drawn = useRef(props);
  const [cursor, setCursor] = useState<{ index: number; left: number }>();

  useLayoutEffect(() => {
    const element = box.current!;
    const size = (): { width: number; height: number } => ({ width: element.clientWidth || 600, height: HEIGHT });
    const colours = new Map<string, string>();
    const colour: Palette = (name) => getOrMake(colours, name, () => resolveColour(name));
    const own = props.options(colour);
    const follow = ({ cursor: { idx, left }, over }: uPlot): void =>
      setCursor(idx == null ? undefined : { index: idx, left: over.offsetLeft + left! });
    const made = (plot.current = new uPlot(
      {
        ...size(),
        ...own,
        padding: [10, 12, 0, 0],
        legend: { show: false },
        scales: { ...own.scales, y: { range: () => [0, drawn.current.top] } },
        cursor: { y: false, points: { show: false }, drag: { x: true, y: false, dist: LEAST_DRAG } },
        hooks: { draw: [(self) => drawn.current.draw(self, colour)], setCursor: [follow] },
      },
      props.data,
      element,
    ));
    made.over.onclick = () => made.cursor.idx != null && drawn.current.onPick?.(made.cursor.idx);
    followTouch(made, (index) => drawn.current.onPick?.(index));

    // A canvas does not follow the stylesheet. VS Code writes a new theme into the root's style.
    const retheme = (): void => (colours.clear(), made.redraw());
    const [sizes, themes] = [new ResizeObserver(() => made.setSize(size())), new MutationObserver(retheme)];
    const scheme = matchMedia("(prefers-color-scheme: dark)");
    scheme.addEventListener("change", retheme);
    sizes.observe(element);
    themes.observe(document.documentElement, { attributes: true });
    return () => {
      scheme.removeEventListener("change", retheme);
      for (const observer of [sizes, themes]) observer.disconnect();
      made.destroy();
    };
  }, []);

  useLayoutEffect(() => {
    const [last, { data, subject, chosen }, self] = [drawn.current, props, plot.current!];
    drawn.current = props;
    if (data === last.data && chosen === last.chosen) return;
    const { min, max } = self.scales.x as { min: number; max: number };
    const staysZoomed =
      subject !== undefined &&
      subject === last.subject &&
      (chosen === last.chosen || (chosen! >= min && chosen! <= max));
    self.batch(() => {
      self.setData(data);
      if (staysZoomed && min != null) self.setScale("x", { min, max });
    });
  });

  const tip = cursor && cursor.index < props.data[0].length && props.tip(cursor.index);
  return (
    <div class="plot">
      <div ref={box} {...props.attributes} />
      {tip && (
        <div
          class={cursor.left > box.current!.clientWidth / 2 ? "tip left" : "tip"}
          style={{ left: `${cursor.left}px` }}
        >
          {tip}
        </div>
      )}
    </div>
  );
}

/** One entry of a legend. chart.css draws each `swatch`. */
export function legendKey(swatch: string, label: string): VNode {
  return (
    <li>
      <span class={`swatch ${swatch}`} />
      {label}
    </li>
  );
}

/** What the axes of every chart share. */
export function axisStyle(colour: Palette): uPlot.Axis {
  return {
    stroke: () => colour("muted"),
    font: chartFont(),
    ticks: { show: false },
    grid: { stroke: () => colour("grid"), width: 1 },
  };
}

export function chartFont(): string {
  return `11px ${getComputedStyle(document.body).fontFamily}`;
}

/** An element resolves the variables and mixes that a canvas cannot. */
function resolveColour(name: string): string {
  const probe = document.body.appendChild(document.createElement("span"));
  probe.style.color = `var(--${name})`;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}

/** uPlot itself listens only to the mouse, and a browser makes no click of a tap that follows a quick drag. */
function followTouch(plot: uPlot, onTap: (index: number) => void): void {
  const { over } = plot;
  const select = (left: number, width: number): void =>
    plot.setSelect({ left, width, top: 0, height: over.clientHeight }, false);
  over.onpointerdown = ({ pointerType, offsetX: start }) => {
    if (pointerType === "mouse") return;
    over.onpointermove = ({ offsetX }) => select(Math.min(start, offsetX), Math.abs(offsetX - start));
    over.onpointerup = over.onpointercancel = ({ type }) => {
      const { left, width } = plot.select;
      select(0, 0);
      over.onpointermove = over.onpointerup = over.onpointercancel = null;
      if (type === "pointercancel") return;
      if (width <= LEAST_DRAG) onTap(plot.posToIdx(start));
      else plot.setScale("x", { min: plot.posToVal(left, "x"), max: plot.posToVal(left + width, "x") });
    };
  };
}
