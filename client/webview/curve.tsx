// What the sessions would have cost at each size of one setting, such as the window at which a runtime compacts.
import "./curve.css";
import { render, type VNode } from "preact";
import type uPlot from "uplot";
import { formatDollars, formatNumber, formatPercent, quantity } from "../../shared/src/format";
import { describeGains, describeLoss, type CurvePage } from "../../shared/src/planMessages";
import { compact } from "./views/figures";
import { axisStyle, chartFont, legendKey, Plot, type Palette, type PlotOptions } from "./views/plot";

function Page({ step, sessions, bill, without }: CurvePage): VNode {
  const points = step.curve!;
  const costs = (key: "dollars" | "low" | "high"): number[] => points.map(({ saves }) => without - saves[key]);
  const [expected, most, least] = [costs("dollars"), costs("low"), costs("high")];
  const chosen = points.findIndex(({ isChosen }) => isChosen);
  const rangeAt = (index: number): string => `${formatDollars(least[index]!)} to ${formatDollars(most[index]!)}`;
  const share = (dollars: number): string => `${dollars < 0 ? "−" : ""}${formatPercent(Math.abs(dollars), bill)}`;

  const mark = (plot: uPlot, colour: Palette): void => {
    const { ctx } = plot;
    ctx.save();
    ctx.translate(plot.valToPos(points[chosen]!.size, "x", true), plot.valToPos(expected[chosen]!, "y", true));
    ctx.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(ctx, { fillStyle: colour("good"), font: chartFont(), textAlign: "left", textBaseline: "top" });
    ctx.beginPath();
    ctx.arc(0, 0, 5, 0, 2 * Math.PI);
    ctx.fill();
    ctx.fillText("This step", 4, 10);
    ctx.restore();
  };
  return (
    <main>
      <h1>{step.title}</h1>
      <p>{[...describeGains(step, bill), describeLoss(step)].join(" ")}</p>
      <Plot
        data={[points.map(({ size }) => size), most, least, expected, points.map(() => without)]}
        top={1.1 * Math.max(without, ...most)}
        options={chartOptions}
        draw={mark}
        tip={(index) => `${formatNumber(points[index]!.size)}: ${formatDollars(expected[index]!)} (${rangeAt(index)})`}
        attributes={{ role: "img", "aria-label": "Cost against size. The table below has the same figures." }}
      />
      <ul class="legend">
        {legendKey("after", "Expected cost")}
        {legendKey("range", "Best to worst case")}
        {legendKey("limit", `Without this step, ${formatDollars(without)}`)}
      </ul>
      <p class="muted">
        Estimated by replaying {quantity(sessions, "session")} at API list prices, after the plan's earlier steps. Of
        two sizes that save nearly as much, the larger is chosen, since it loses less.
      </p>
      <table>
        <thead>
          <tr>
            {["Size", "Setting", "Saves", "Cost", "Range"].map((heading) => (
              <th scope="col">{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {points.map(({ size, value, saves, isChosen }, index) => (
            <tr aria-current={isChosen}>
              <th scope="row">{formatNumber(size)}</th>
              <td>
                <code>{JSON.stringify(value)}</code>
              </td>
              <td>{share(saves.dollars)}</td>
              <td>{formatDollars(expected[index]!)}</td>
              <td>{rangeAt(index)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </main>
  );
}

function chartOptions(colour: Palette): PlotOptions {
  const edge = { stroke: () => colour("range"), points: { show: false } };
  return {
    scales: { x: { time: false } },
    series: [
      {},
      edge,
      edge,
      { stroke: () => colour("after"), width: 2, points: { show: true, size: 5, fill: () => colour("after") } },
      { stroke: () => colour("limit"), dash: [4, 4], points: { show: false } },
    ],
    bands: [{ series: [1, 2], fill: () => colour("range") }],
    axes: [
      { ...axisStyle(colour), values: (_, sizes) => sizes.map(compact) },
      { ...axisStyle(colour), values: (_, dollars) => dollars.map((each) => `$${compact(each)}`) },
    ],
  };
}

const root = document.body.appendChild(document.createElement("div"));
window.addEventListener("message", ({ data }: MessageEvent<CurvePage>) => render(<Page {...data} />, root));
acquireVsCodeApi().postMessage("ready");
