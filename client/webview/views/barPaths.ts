import uPlot from "uplot";

const WIDEST_BAR = 64;

/** A bar for each call or, where calls share a pixel, for the tallest. Thousands of overlapping bars are slow to fill. */
export const barPaths: uPlot.Series.PathBuilder = (plot, series, first, last) => {
  const callWidth = plot.valToPos(1, "x", true) - plot.valToPos(0, "x", true);
  if (callWidth >= 1) {
    const share = callWidth >= 6 * uPlot.pxRatio ? 0.8 : 1;
    return uPlot.paths.bars!({ size: [share, Math.min(WIDEST_BAR, Math.ceil(callWidth / uPlot.pxRatio)), 1] })(
      plot,
      series,
      first,
      last,
    );
  }
  const tallest = new Map<number, number>();
  for (let index = first; index <= last; index++) {
    const x = Math.floor(plot.valToPos(plot.data[0][index]!, "x", true));
    tallest.set(x, Math.max(tallest.get(x) ?? 0, plot.data[series]![index] ?? 0));
  }
  const fill = new Path2D();
  const bottom = plot.valToPos(0, "y", true);
  for (const [x, tokens] of tallest) fill.rect(x, bottom, 1, plot.valToPos(tokens, "y", true) - bottom);
  return { fill };
};
