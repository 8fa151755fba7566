import type { Conversation } from "../recordings/conversation";
import { FEWEST_USEFUL_CHARS, Trials, firstWhere, type Trial, type TuneOptions, type Tuning } from "./tuneTrials";

const SMALL_LIMITS = [50, 20, 1];
const MOST_SPLITS = 60;
const COST_SAMPLES = 8;

/** Finds the `keep_recent_turns` and `max_tool_result_chars` that fit every call with the fewest losses, then the least cost. */
export async function tune(
  conversations: readonly Conversation[],
  fit: number,
  options: TuneOptions = {},
): Promise<Tuning> {
  const trials = new Trials(conversations, fit, options);
  const longest = longestResult(conversations);
  const limits = [...SMALL_LIMITS, ...doublings(FEWEST_USEFUL_CHARS, longest)].filter((chars) => chars < longest);
  const ladder = [...limits.sort((a, b) => a - b), Infinity];
  const edges: Trial[] = [];
  for (const [index, chars] of ladder.entries()) {
    trials.progress = (0.5 * index) / ladder.length;
    const edge = await trials.mostTurnsThatFit(chars, edges.at(-1)?.turns);
    if (!edge) break;
    edges.push(edge);
  }
  if (edges.length === 0) return trials.outcome();
  await closeGaps(
    trials,
    edges.map((low, index) => ({ low, high: ladder[index + 1] })),
    longest,
  );
  await cheapen(trials);
  return trials.outcome();
}

/** The limits above `low.chars` and below `high`. None of them fits with more turns than `low` has. */
interface Gap {
  low: Trial;
  high: number | undefined;
}

/** Nothing in a gap loses less than its most turns do with its highest limit, so only a gap that could win is split. */
async function closeGaps(trials: Trials, gaps: readonly Gap[], longest: number): Promise<void> {
  const open: { low: Trial; high: number; middle: number; bound: number }[] = [];
  const consider = async ({ low, high }: Gap): Promise<void> => {
    if (high === undefined) return;
    const middle = between(low.chars, Math.min(high, longest), 3);
    if (middle) open.push({ low, high, middle, bound: (await trials.at(low.turns, high)).losses });
  };
  for (const gap of gaps) await consider(gap);
  for (let split = 0; split < MOST_SPLITS; split++) {
    trials.progress = 0.5 + (0.4 * split) / MOST_SPLITS;
    const gap = open.sort((a, b) => b.bound - a.bound).pop();
    if (!gap || gap.bound >= trials.best!.losses) return;
    const edge = await trials.mostTurnsThatFit(gap.middle, gap.low.turns);
    await consider({ low: gap.low, high: gap.middle });
    if (edge) await consider({ low: edge, high: gap.high });
  }
}

/** Looks for less cost among the settings that lose no more than the best: with fewer turns, then with a lower limit. */
async function cheapen(trials: Trials): Promise<void> {
  trials.progress = 0.9;
  const { losses } = trials.best!;
  for (const { turns: most, chars } of trials.edges.filter((edge) => edge.losses === losses)) {
    const fewest = await firstWhere(1, most, async (turns) => (await trials.at(turns, chars)).losses <= losses);
    // Cost does not fall with the turns: a window that slides breaks the cache.
    for (let sample = 0; sample < COST_SAMPLES; sample++) {
      await trials.at(Math.round(fewest + ((most - fewest) * sample) / COST_SAMPLES), chars);
    }
  }
  const { turns, chars } = trials.best!;
  let [low, high] = [Math.max(FEWEST_USEFUL_CHARS, chars / 2), chars];
  for (let middle = between(low, high, 2); middle; middle = between(low, high, 2)) {
    if ((await trials.at(turns, middle)).losses <= losses) high = middle;
    else low = middle;
  }
}

/** A round number near the geometric mean, if one lies strictly between the two. */
function between(low: number, high: number, digits: number): number | undefined {
  const middle = Math.round(Number(Math.sqrt(low * high).toPrecision(digits)));
  return middle > low && middle < high ? middle : undefined;
}

function doublings(from: number, below: number): number[] {
  return from < below ? [from, ...doublings(2 * from, below)] : [];
}

function longestResult(conversations: readonly Conversation[]): number {
  const parts = conversations.flatMap(({ contexts }) => contexts.flatMap(({ message }) => message.parts));
  return parts.reduce((most, { kind, text }) => (kind === "result" ? Math.max(most, text.length) : most), 0);
}
