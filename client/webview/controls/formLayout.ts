// Which controls the form has, worked out from the fields of the server's schema.
import { groupBy } from "../../../shared/src/collections";
import { asObject, isObject } from "../../../shared/src/objects";
import { settingAt, type Settings } from "../../../shared/src/settingsTree";
import type { SettingField } from "../../../shared/src/simulatorMessages";

/** A stage that is switched on starts at this share of the largest call, so that it has something to do. */
const FIRST_SHARE = 0.75;
const FIRST_WITHOUT_RECORDING = 100_000;

/** The names and sizes that the recording offers. */
export interface Recorded {
  agents: string[];
  tools: string[];
  largestCall?: number;
}

export interface Group {
  title: string;
  isPerAgent: boolean;
  /** Where its settings stand: at the top level, or in the edited agent's entry. */
  base: string[];
  /** The keys under `base` that it covers. */
  keys: string[];
  items: Item[];
}

/** `within` is the block that stays even when its last setting is cleared. */
export type Item =
  | { kind: "setting"; field: SettingField; path: string[]; within: string[] }
  /** `sizes` are its keys that hold the size of a request. */
  | { kind: "block"; field: SettingField; path: string[]; within: string[]; sizes: string[]; items: Item[] }
  /** Settings by tool name. */
  | { kind: "byTool"; path: string[]; within: string[]; tools: { name: string; items: Item[] }[] };

/** The groups for `agent`, or for the top level. An agent that has no policy of its own has none of its groups. */
export function layOut(fields: SettingField[], policy: Settings, agent: string | undefined): Group[] {
  const perAgent = new Set(fields.flatMap(({ path }) => (path[0] === "agents" ? path[2]! : [])));
  const own = fields.filter(({ path }) => path[0] !== "agents");
  return [...groupBy(own, ({ group }) => group)].flatMap(([title, members]) => {
    const isPerAgent = perAgent.has(members[0].path[0]!);
    const base = isPerAgent && agent !== undefined ? ["agents", agent] : [];
    if (base.length > 0 && !isObject(settingAt(policy, base))) return [];
    const byKey = groupBy(members, ({ path }) => path[0]!);
    const items = [...byKey.values()].flatMap((ofKey) => itemsOf(ofKey, base, policy));
    return { title: title ?? "Other settings", isPerAgent, base, keys: [...byKey.keys()], items };
  });
}

/** The keys under `agents` that can be edited. */
export function agentKeys(policy: Settings, edited: string | undefined, { agents }: Recorded): string[] {
  const recorded = agents.length > 1 ? ["*", ...agents] : [];
  return [
    ...new Set([...recorded, ...Object.keys(asObject(policy.agents)), ...(edited === undefined ? [] : [edited])]),
  ];
}

/** What a block holds when it is first switched on. */
export function firstSettings(sizes: string[], largestCall: number | undefined): Settings {
  const size = largestCall ? Math.ceil(Number((FIRST_SHARE * largestCall).toPrecision(2))) : FIRST_WITHOUT_RECORDING;
  return Object.fromEntries(sizes.map((key) => [key, size]));
}

export function isOn({ onWhenNull }: SettingField, value: unknown): boolean {
  return isObject(value) || (value === null && onWhenNull === true);
}

/** `fields` are those of one key. */
function itemsOf(fields: SettingField[], base: string[], policy: Settings): Item[] {
  const [head, ...inner] = fields as [SettingField, ...SettingField[]];
  const path = [...base, head.path[0]!];
  const settingsIn = (block: string[], members: SettingField[], within = block): Item[] =>
    members.map((field) => ({ kind: "setting", field, path: [...block, field.path.at(-1)!], within }));
  if (head.switched) {
    const sizes = inner.filter(({ requestSize }) => requestSize).map((field) => field.path.at(-1)!);
    const items = isOn(head, settingAt(policy, path)) ? settingsIn(path, inner) : [];
    return [{ kind: "block", field: head, path, within: base, sizes, items }];
  }
  if (head.path[1] !== "*") return settingsIn(head.path.length > 1 ? path : base, fields, base);
  const names = Object.keys(asObject(settingAt(policy, path)));
  const tools = names.map((name) => ({ name, items: settingsIn([...path, name], fields) }));
  return [{ kind: "byTool", path, within: base, tools }];
}
