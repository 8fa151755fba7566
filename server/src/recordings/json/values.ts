import { isObject } from "../../../../shared/src/objects";

// Recordings are read as plain JSON of unknown shape: a field of the wrong type counts as absent.

export type JsonObject = Record<string, unknown>;
export type JsonPath = readonly (string | number)[];

export { asObject, objectsIn } from "../../../../shared/src/objects";

export function asList(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** A string that is not empty. */
export function asText(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

export function asPositive(value: unknown): number | undefined {
  return typeof value === "number" && Number.isFinite(value) && value > 0 ? value : undefined;
}

/** An ISO date, or milliseconds since 1970. */
export function asTime(value: unknown): number | undefined {
  return asPositive(typeof value === "string" ? Date.parse(value) : value);
}

export function valueAt(root: unknown, ...path: JsonPath): unknown {
  let value = root;
  for (const step of path) value = typeof value === "object" ? (value as JsonObject | null)?.[step] : undefined;
  return value;
}

/** How many of a container's own values were written as `1.0`. JavaScript forgets that, and Python does not. */
export const wholeFloats = new WeakMap<object, number>();

/** `root` with a new value at each path. What is not on a path is shared, and `root` is left as it was. */
export function withValues(root: JsonObject, changes: Iterable<readonly [JsonPath, unknown]>): JsonObject {
  const copies = new Set<unknown>();
  const set = (container: unknown, [step, ...rest]: JsonPath, value: unknown): unknown => {
    if (step === undefined) return value;
    const copy = copies.has(container) ? (container as JsonObject) : shallowCopy(container as JsonObject);
    copies.add(copy);
    copy[step] = set(copy[step], rest, value);
    return copy;
  };
  let result: unknown = root;
  for (const [path, value] of changes) result = set(result, path, value);
  return result as JsonObject;
}

/** `value` with every string in it changed, or `value` itself if none differs. */
export function mapStrings(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === "string") return change(value);
  if (typeof value !== "object" || value === null) return value;
  let copy: JsonObject | undefined;
  for (const [key, child] of Object.entries(value)) {
    const changed = mapStrings(child, change);
    if (changed !== child) (copy ??= shallowCopy(value as JsonObject))[key] = changed;
  }
  return copy ?? value;
}

/** Every string, number, boolean and null in `value`, with the nearest key above it. */
export function leavesOf(value: unknown, key = "", found: [key: string, leaf: unknown][] = []): typeof found {
  if (Array.isArray(value)) for (const child of value) leavesOf(child, key, found);
  else if (isObject(value)) for (const name of Object.keys(value)) leavesOf(value[name], name, found);
  else found.push([key, value]);
  return found;
}

function shallowCopy(container: JsonObject): JsonObject {
  const copy = (Array.isArray(container) ? container.slice() : { ...container }) as JsonObject;
  const floats = wholeFloats.get(container);
  if (floats) wholeFloats.set(copy, floats);
  return copy;
}
