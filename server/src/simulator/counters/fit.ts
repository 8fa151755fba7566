/** What the provider charges: tokens for each of ours, and for each message. */
export interface Rates {
  scale: number;
  perMessage: number;
}

/** How a prompt grew between two calls whose sizes the provider reported. */
export interface Step {
  tokens: number;
  messages: number;
  reported: number;
}

/** How far a provider may be from the first guess, and how far an ordinary step from the fit, as standard deviations. */
const SPREAD = { scale: 0.15, perMessage: 30, step: 25, stepPerToken: 0.05 };
const BOUNDS = { scale: [0.5, 2], perMessage: [0, 200] } as const;
const OUTLIER_AT = 3;
const ROUNDS = 12;

/**
 * Fits the growth from call to call, not the sizes themselves. Text that an agent injects without recording it raises
 * every later size, and so would tilt a line through the sizes; among the steps it is one outlier, which is weighed
 * down (Cauchy weights). A few steps cannot tell the two rates apart, so they are drawn towards `guess`.
 */
export function fitRates(steps: readonly Step[], guess: Rates): Rates {
  let rates = guess;
  for (let round = 0; round < ROUNDS; round++) {
    // The normal equations of weighted least squares, with the guess as two more observations.
    let [tt, tm, mm] = [SPREAD.scale ** -2, 0, SPREAD.perMessage ** -2];
    let [ty, my] = [tt * guess.scale, mm * guess.perMessage];
    for (const { tokens, messages, reported } of steps) {
      const variance = (SPREAD.step + SPREAD.stepPerToken * tokens) ** 2;
      const miss = reported - rates.scale * tokens - rates.perMessage * messages;
      const weight = 1 / (variance + (miss / OUTLIER_AT) ** 2);
      tt += weight * tokens * tokens;
      tm += weight * tokens * messages;
      mm += weight * messages * messages;
      ty += weight * tokens * reported;
      my += weight * messages * reported;
    }
    const perMessage = within(BOUNDS.perMessage, (tt * my - tm * ty) / (tt * mm - tm * tm));
    rates = { perMessage, scale: within(BOUNDS.scale, (ty - tm * perMessage) / tt) };
  }
  return rates;
}

function within([least, most]: readonly [number, number], value: number): number {
  return Math.min(most, Math.max(least, value));
}

/** Text that is injected now and then is at most this much at once. More is an event, which says nothing of the next. */
const LARGEST_REMINDER = 1500;
/** As if this many messages had already shown no drift. */
const QUIET_MESSAGES = 20;

/** The tokens by which a prompt outgrows `rates` for each message, on average: the outliers that the fit weighs down. */
export function fitDrift(steps: readonly Step[], { scale, perMessage }: Rates): number {
  let [missed, counted] = [0, QUIET_MESSAGES];
  for (const { tokens, messages, reported } of steps) {
    const miss = reported - scale * tokens - perMessage * messages;
    if (Math.abs(miss) <= LARGEST_REMINDER) missed += miss;
    counted += messages;
  }
  return missed / counted;
}
