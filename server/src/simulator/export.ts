import { formatNumber, listed } from "../../../shared/src/format";
import { isDispatched } from "../../../shared/src/replay";
import { settingAt } from "../../../shared/src/settingsTree";
import type { Exported } from "../../../shared/src/simulatorMessages";
import type { Conversation } from "../recordings/conversation";
import type { AgentPolicy, Policy } from "./policy";
import { policyFields } from "./policyFields";
import type { CountedRequest } from "./request";
import { Simulation, type ReplayOptions } from "./simulation";
import { roundedDown } from "./stages/dials";
import type { Counting, Target } from "./targets/target";

/** They describe the replay, and ask nothing of a library. */
const OF_THE_REPLAY: string[] = ["$schema", "counter", "cache"] satisfies (keyof Policy)[];

/** A request this near to a size shows how the two counts compare at that size. */
const NEAR = 0.85;
const MOST_COMPARED = 60;

/** `policy` in the target's own terms, with its numbers unchanged. `conversations` show what they should be there. */
export async function exportPolicy(
  policy: Policy,
  target: Target,
  conversations: readonly Conversation[] = [],
  options: ReplayOptions = {},
): Promise<Exported> {
  const warnings = [
    ...notCarried(policy, target),
    ...(await sizeWarnings(policy, target, conversations, options)),
    ...(target.remarks?.(policy) ?? []).filter((remark) => typeof remark === "string"),
  ];
  return { text: target.write(policy, warnings), warnings };
}

function* notCarried(policy: Policy, { title, carries }: Target): Generator<string> {
  const agents = carries.agents ? Object.values(policy.agents ?? {}) : [];
  const keys = new Set([policy, ...agents].flatMap((own: AgentPolicy | null) => keysSetIn(own ?? {})));
  const leftOut = [...keys].filter((key) => !OF_THE_REPLAY.includes(key) && !Object.hasOwn(carries, key));
  if (leftOut.length > 0) yield `${title} cannot carry ${leftOut.join(", ")}, so the export leaves that out.`;
  if (![...keys].some((key) => Object.hasOwn(carries, key)))
    yield `The policy sets nothing that ${title} has, so the export does nothing.`;
  for (const [key, { only = {} }] of Object.entries(carries)) {
    for (const [setting, value] of keys.has(key) ? Object.entries(only) : []) {
      const wanted = valueOf(policy, [key, setting]);
      if (wanted === value) continue;
      const [theirs, ours] = [value, wanted].map((each) => `${setting}: ${JSON.stringify(each)}`);
      yield `${title} cannot carry ${key}.${ours}. It acts as ${theirs}, so replay that before you ship it.`;
    }
  }
}

/** A bare `guard:` is set too. */
function keysSetIn(settings: object): string[] {
  return Object.entries(settings).flatMap(([key, value]) => (value != null || key === "guard" ? key : []));
}

/** As written, else its default if its block is there. */
function valueOf(policy: Policy, path: string[]): unknown {
  if (settingAt(policy, path.slice(0, 1)) == null) return undefined;
  return settingAt(policy, path) ?? policyFields().find((field) => field.path.join() === path.join())?.byDefault;
}

/** A size does not carry from one counter to another, so this gives the figure that the target needs. */
async function sizeWarnings(
  policy: Policy,
  { title, counting }: Target,
  conversations: readonly Conversation[],
  options: ReplayOptions,
): Promise<string[]> {
  const sizes = counting.sizes.flatMap((path) => {
    const tokens = valueOf(policy, path);
    return typeof tokens === "number" ? { key: path.join("."), tokens } : [];
  });
  if (sizes.length === 0 || counting.sameAs.includes(policy.counter ?? "auto")) return [];
  const differs = `${title} counts tokens differently from the replay: ${counting.method}.`;
  const { count, usualShare } = counting;
  const requests = count ? await requestsSent(conversations, policy, options) : [];
  const neededFor = (tokens: number): number | undefined =>
    count && requests.length > 0
      ? leastSize(requests, tokens, { ...counting, count })
      : usualShare && usualShare * tokens;
  const figures = sizes.flatMap(({ key, tokens }) => {
    const needed = neededFor(tokens);
    if (needed === undefined) return [];
    return `about ${formatNumber(roundedDown(Math.max(1, needed), 3))} for ${key} (${formatNumber(tokens)})`;
  });
  const measure = count ? " Export with --recording to measure it on yours." : "";
  if (figures.length === 0)
    return [`${differs} ${listed(sizes.map(({ key }) => key))} will act at another size.${measure}`];
  const basis =
    requests.length > 0
      ? "That is measured on your recordings."
      : `That is an estimate from one coding session, for sizes in the provider's tokens.${measure}`;
  return [`${differs} To act where the replay does, write ${figures.join(", and ")}. ${basis}`];
}

interface Sent {
  request: CountedRequest;
  /** Those of its tokens that are a system prompt and tools which the recording does not show. */
  unrecorded: number;
}

async function requestsSent(
  conversations: readonly Conversation[],
  policy: Policy,
  options: ReplayOptions,
): Promise<Sent[]> {
  const sent: Sent[] = [];
  for (const conversation of conversations) {
    const simulation = await Simulation.start(conversation, policy, options);
    await simulation.run(({ call, report, prepared: { after: request } }) => {
      const unrecorded = simulation.measured.counter.overhead(call);
      if (isDispatched(report) && request.count.tokens > unrecorded) sent.push({ request, unrecorded });
    });
  }
  return sent;
}

/**
 * What the library would count of a request of `size` tokens, going by the requests near to it. Only their recorded part
 * grows. This is the least such figure, since acting too late does more harm than acting too soon.
 */
function leastSize(
  sent: readonly Sent[],
  size: number,
  { count, countsPreamble }: Counting & Required<Pick<Counting, "count">>,
): number {
  const largest = sent.reduce((most, { request }) => Math.max(most, request.count.tokens), 0);
  const near = sent.filter(({ request }) => request.count.tokens >= NEAR * Math.min(size, largest));
  const every = Math.ceil(near.length / MOST_COMPARED);
  const compared = near.filter((_, index) => index % every === 0);
  return Math.min(
    ...compared.map(({ request, unrecorded }) => {
      const growth = (size - unrecorded) / (request.count.tokens - unrecorded);
      return growth * count(request) + (countsPreamble ? unrecorded : 0);
    }),
  );
}
