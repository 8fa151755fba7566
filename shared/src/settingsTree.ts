import { asObject, isObject } from "./objects";

/** Settings as the author wrote them: nested plain values, with no defaults filled in. */
export type Settings = Record<string, unknown>;

export function settingAt(settings: unknown, path: readonly string[]): unknown {
  return path.reduce((value, key) => (isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined), settings);
}

/** A copy with `value` at `path`. Undefined removes the key. */
export function withSetting(settings: unknown, [key, ...rest]: readonly string[], value: unknown): Settings {
  const child = rest.length > 0 ? withSetting(settingAt(settings, [key!]), rest, value) : value;
  const changed = { ...asObject(settings), [key!]: child };
  if (child === undefined) delete changed[key!];
  return changed;
}

/** The order of keys does not matter. */
export function sameSettings(a: unknown, b: unknown): boolean {
  if (!isObject(a) || !isObject(b)) return JSON.stringify(a) === JSON.stringify(b);
  return Object.keys({ ...a, ...b }).every((key) => sameSettings(settingAt(a, [key]), settingAt(b, [key])));
}

/** Joins two sets of changes made to `base`. Where both changed a setting, `winner` has its way. */
export function mergeSettings(base: unknown, winner: unknown, other: unknown): unknown {
  if (sameSettings(base, winner)) return other;
  if (!isObject(winner) || !isObject(other)) return winner;
  const merged = Object.keys({ ...winner, ...other }).map((key) => {
    const [inBase, inWinner, inOther] = [base, winner, other].map((settings) => settingAt(settings, [key]));
    return [key, mergeSettings(inBase, inWinner, inOther)] as const;
  });
  return Object.fromEntries(merged.filter(([, value]) => value !== undefined));
}

/** Each setting's value as text, by its name, such as `guard.maxPercent`. */
function flattened(settings: Settings, prefix = ""): [name: string, value: string][] {
  return Object.entries(settings).flatMap(([key, value]): [string, string][] =>
    isObject(value) && Object.keys(value).length > 0
      ? flattened(value, `${prefix}${key}.`)
      : [[`${prefix}${key}`, typeof value === "string" ? value : JSON.stringify(value)]],
  );
}

/** Each setting on a line of its own, as `guard.maxPercent: 80`. */
export function listSettings(settings: Settings): string[] {
  return flattened(settings).map(([name, value]) => `${name}: ${value}`);
}

/** What `to` has otherwise than `from`, as `guard.maxPercent: 80` or `no guard.maxPercent`. */
export function listChanges(from: Settings, to: Settings): string[] {
  const [old, now] = [new Map(flattened(from)), new Map(flattened(to))];
  const isFilled = (name: string): boolean => [...now.keys()].some((other) => other.startsWith(`${name}.`));
  return [
    ...[...now].filter(([name, value]) => old.get(name) !== value).map(([name, value]) => `${name}: ${value}`),
    ...[...old.keys()].filter((name) => !now.has(name) && !isFilled(name)).map((name) => `no ${name}`),
  ];
}
