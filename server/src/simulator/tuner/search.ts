/** An index into each dial's values. */
export type Point = number[];

/** Gives a point's score if that is below `toBeat`. */
export type Judge = (point: Point, toBeat: number) => Promise<number | undefined>;

/** About how many points the first pass tries. */
const GRID_POINTS = 64;
const GRID_SHARE = 0.5;

/**
 * Looks for the point with the least score among dials of these `sizes`: on a coarse grid, then around the best in ever
 * smaller steps. A score has many dips, as it depends on which calls a cut falls between, so this may miss the lowest.
 */
export async function search(
  sizes: readonly number[],
  judge: Judge,
  onProgress: (share: number) => void,
): Promise<{ point: Point; score: number } | undefined> {
  let best: { point: Point; score: number } | undefined;
  const tried = new Set<string>();
  const tryAll = async (points: Point[], progress: (done: number) => number): Promise<void> => {
    for (const [index, point] of points.entries()) {
      onProgress(progress(index / points.length));
      if (tried.has(point.join())) continue;
      tried.add(point.join());
      const score = await judge(point, best?.score ?? Infinity);
      if (score !== undefined) best = { point, score };
    }
  };

  const stops = Math.floor(GRID_POINTS ** (1 / Math.max(2, sizes.length)) + 1);
  let steps = sizes.map((size) => (size - 1) / (stops - 1));
  const grid = steps.map((step) => Array.from({ length: stops }, (_, stop) => Math.round(stop * step)));
  await tryAll(combinations(grid), (done) => GRID_SHARE * done);

  const rounds = Math.ceil(Math.log2(Math.max(2, ...steps)));
  for (let round = 0; best && round < rounds; round++) {
    steps = steps.map((step) => Math.ceil(step / 2));
    for (let centre: Point | undefined; centre !== best.point;) {
      centre = best.point;
      const around = centre.map((at, dial) =>
        [at, at - steps[dial]!, at + steps[dial]!].map((index) => within(index, sizes[dial]!)),
      );
      await tryAll(combinations(around), () => GRID_SHARE + ((1 - GRID_SHARE) * round) / rounds);
    }
  }
  return best;
}

function within(index: number, size: number): number {
  return Math.max(0, Math.min(size - 1, index));
}

/** The last dial turns fastest. */
function combinations(choices: readonly number[][]): Point[] {
  return choices.reduce<Point[]>(
    (points, indexes) => points.flatMap((point) => [...new Set(indexes)].map((index) => [...point, index])),
    [[]],
  );
}
