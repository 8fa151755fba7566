import { maxOf } from "../../../shared/src/collections";
import { formatNumber, listed } from "../../../shared/src/format";
import { isDispatched } from "../../../shared/src/replay";
import { settingAt, withSetting } from "../../../shared/src/settingsTree";
import type { Exported } from "../../../shared/src/simulatorMessages";
import type { Conversation } from "../recordings/conversation";
import type { AgentPolicy, Policy } from "./policy";
import type { CountedRequest } from "./request";
import { Simulation, type ReplayOptions } from "./simulation";
import { CLEAR_DEFAULTS } from "./stages/clearToolResults";
import { roundedDown } from "./stages/dials";
import { SUMMARIZE_DEFAULTS } from "./stages/summarize";
import type { Counting, FilledPolicy, Target } from "./targets/target";

/** They describe the replay, and ask nothing of a library. */
const OF_THE_REPLAY: string[] = ["$schema", "counter", "cache", "keep_thinking"] satisfies (keyof Policy)[];

/** A request this near to a size shows how the two counts compare at that size. */
const NEAR = 0.85;
const MOST_COMPARED = 60;

/** `policy` in the target's own terms, with its sizes in the target's count. `conversations` show how the two compare. */
export async function exportPolicy(
  written: Policy,
  target: Target,
  conversations: readonly Conversation[] = [],
  options: ReplayOptions = {},
): Promise<Exported> {
  const policy = withDefaults(written);
  const sized = await withSizesConverted(policy, target, conversations, options);
  const warnings = [
    ...notCarried(policy, target),
    ...(sized.warning ? [sized.warning] : []),
    ...(target.remarks?.(policy) ?? []).filter((remark) => typeof remark === "string"),
  ];
  return { text: target.write(sized.policy, warnings), warnings };
}

function withDefaults(policy: Policy): FilledPolicy {
  const { clear_tool_results: clear, summarize } = policy;
  return {
    ...policy,
    clear_tool_results: clear && { ...CLEAR_DEFAULTS, ...clear },
    summarize: summarize && { ...SUMMARIZE_DEFAULTS, ...summarize },
  };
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
      const wanted = settingAt(policy, [key, setting]);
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

/** A size does not carry from one counter to another. */
async function withSizesConverted(
  policy: FilledPolicy,
  { title, counting, carries }: Target,
  conversations: readonly Conversation[],
  options: ReplayOptions,
): Promise<{ policy: FilledPolicy; warning?: string }> {
  const places = [[], ...Object.keys((carries.agents && policy.agents) ?? {}).map((name) => ["agents", name])];
  const sizes = places.flatMap((place) =>
    counting.sizes.flatMap((key) => {
      const path = [...place, ...key.split(".")];
      const tokens = settingAt(policy, path);
      return typeof tokens === "number" ? { path, key, tokens } : [];
    }),
  );
  if (sizes.length === 0 || counting.sameAs?.includes(policy.counter ?? "auto")) return { policy };
  const differs = `${title} counts tokens differently from the replay: ${counting.method}.`;
  const { count } = counting;
  const requests = count ? await requestsSent(conversations, policy, options) : [];
  // That counter is a quarter of the characters too, and the usual share is of the provider's count.
  const share = policy.counter === "estimate" ? undefined : counting.usualShare;
  const measure = count ? " Export with --recording to measure it on yours." : "";
  if (requests.length === 0 && !share) {
    const keys = listed([...new Set(sizes.map(({ key }) => key))]);
    return { policy, warning: `${differs} ${keys} will act at another size.${measure}` };
  }
  const converted = sizes.map((size) => {
    const needed = requests.length > 0 ? leastSize(requests, size.tokens, counting) : share! * size.tokens;
    return { ...size, needed: roundedDown(Math.max(1, needed), 3) };
  });
  const figures = converted.map(
    ({ key, tokens, needed }) => `${formatNumber(needed)} for ${key} (${formatNumber(tokens)})`,
  );
  const basis =
    requests.length > 0
      ? "That is measured on your recordings, as --recording does."
      : `That is an estimate from one coding session, for sizes in the provider's tokens.${measure}`;
  return {
    policy: converted.reduce<FilledPolicy>((sized, { path, needed }) => withSetting(sized, path, needed), policy),
    warning: `${differs} To act where the replay does, the export has ${figures.join(", and ")}. ${basis}`,
  };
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
function leastSize(sent: readonly Sent[], size: number, { count, countsPreamble }: Counting): number {
  const largest = maxOf(sent, ({ request }) => request.count.tokens);
  const near = sent.filter(({ request }) => request.count.tokens >= NEAR * Math.min(size, largest));
  const every = Math.ceil(near.length / MOST_COMPARED);
  const compared = near.filter((_, index) => index % every === 0);
  return Math.min(
    ...compared.map(({ request, unrecorded }) => {
      const growth = (size - unrecorded) / (request.count.tokens - unrecorded);
      return growth * count!(request) + (countsPreamble ? unrecorded : 0);
    }),
  );
}
