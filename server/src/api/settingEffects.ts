// What each key of a runtime's settings file does to the bill.
import { formatNumber, quantity } from "../../../shared/src/format";
import { hedgeOf } from "../../../shared/src/items";
import { isObject } from "../../../shared/src/objects";
import { settingAt } from "../../../shared/src/settingsTree";
import { unlessUnreadable } from "../errors";
import { isWithin, nameOf } from "../files/paths";
import { everyCallTokens } from "../fixes/savings";
import { originOf } from "../inventory/readers/layers";
import { readerOf, type Reader } from "../inventory/readers/readers";
import { valuesIn } from "../inventory/readers/settingsFiles";
import { presentSettings, presentSize } from "../plan/presentSettings";
import { rootOf } from "../project/search";
import type { Workspace } from "../project/workspace";
import type { Dial } from "../runtimes/rules/context";
import { RUNTIMES } from "../runtimes/runtimes";
import { withValue } from "../text/dataEdits";
import { spanAt } from "../text/dataSpans";
import type { SourceText } from "../text/sourceText";

export interface SettingEffect {
  offset: number;
  /** "disableWorkflows saves 5,120 tokens on every call". */
  text: string;
  /** The project, and the id that a step of its plan has if it sets this key. */
  root: string;
  stepId: string;
}

type KeyEffect = [path: string[], words: string];

/** Each key takes a measurement, so a mapping with more has one figure for all of them. */
const MOST_INNER_KEYS = 12;

/** Keys with no effect are left out. Not for use inside a query. */
export function settingEffectsIn(workspace: Workspace, source: SourceText): SettingEffect[] {
  return readersOfSettings(workspace, source.path).flatMap((reader) =>
    [...contextEffects(workspace, reader, source), ...tokenEffects(workspace, reader, source)].map(([path, words]) => ({
      offset: spanAt(source, path).start,
      text: `${path.at(-1)!} ${words}`,
      root: reader.root,
      stepId: `${reader.runtime.id}/${path.join(".")}`,
    })),
  );
}

/** A file in the home folder is measured in the first project. */
function readersOfSettings(workspace: Workspace, path: string): Reader[] {
  const { roots } = workspace.options;
  return RUNTIMES.filter(({ settings }) =>
    [...(settings?.files ?? []), ...(settings?.userFiles ?? [])].some((file) => nameOf(file) === nameOf(path)),
  ).flatMap((runtime) => {
    const root = roots.some((each) => isWithin(each, path)) ? rootOf(workspace, path) : roots[0];
    const reader = root === undefined ? undefined : readerOf(workspace, runtime, root, true);
    return reader?.settingsFiles.includes(path) ? reader : [];
  });
}

/** Against the same files with that key taken out. */
function tokenEffects(workspace: Workspace, reader: Reader, source: SourceText): KeyEffect[] {
  const [values, now] = [valuesIn(workspace, source.path), everyCallTokens(workspace, reader)];
  const measured = (path: string[]): KeyEffect[] => {
    const without = unlessUnreadable(() => withValue(source, path, undefined));
    if (!without) return [];
    const tokens = workspace.supposing([{ path: source.path, after: without.raw }], () =>
      everyCallTokens(workspace, readerOf(workspace, reader.runtime, reader.root, true)),
    );
    const amount = hedgeOf(reader.tokenizer) + quantity(Math.abs(tokens - now), "token");
    return tokens === now ? [] : [[path, `${tokens > now ? "saves" : "adds"} ${amount} on every call`]];
  };
  return Object.entries(values).flatMap(([key, value]) => {
    const whole = measured([key]);
    const keys = whole.length > 0 && isObject(value) ? Object.keys(value) : [];
    const inner = keys.length > MOST_INNER_KEYS ? [] : keys.flatMap((each) => measured([key, each]));
    return inner.length > 0 ? inner : whole;
  });
}

/** Compaction, caps and the cache act on later calls, which only a replay can price. */
function contextEffects(workspace: Workspace, reader: Reader, source: SourceText): KeyEffect[] {
  const { title, context } = reader.runtime;
  if (!context) return [];
  const effect = (path: string[] | undefined, words: string | undefined): KeyEffect[] => {
    if (!path || settingAt(valuesIn(workspace, source.path), path) === undefined) return [];
    const origin = originOf(reader, path)?.name ?? source.path;
    if (origin !== source.path) return [[path, `is overridden by ${nameOf(origin)}`]];
    return [[path, words ?? `has a value that ${title} ignores`]];
  };
  const ofDial = (dial: Dial, describe: (size: string) => string): KeyEffect[] => {
    const size = presentSize(reader, dial);
    return effect(dial.path(reader), size === undefined ? undefined : describe(formatNumber(size)));
  };
  const life = presentSettings(reader).cacheLife;
  return [
    ...ofDial(context.compaction, (size) => `has ${title} compact at ${size} tokens`),
    ...effect(context.cacheLife, life && `keeps the prompt cached for ${life === "1h" ? "an hour" : "five minutes"}`),
    ...(context.caps ?? []).flatMap((cap) => ofDial(cap, (size) => `caps ${cap.noun} at ${size} ${cap.unit}`)),
  ];
}
