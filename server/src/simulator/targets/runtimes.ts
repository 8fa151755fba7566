import { stringify as asToml } from "smol-toml";
import { asJson, formatNumber } from "../../../../shared/src/format";
import { withSetting, type Settings } from "../../../../shared/src/settingsTree";
import { InputError } from "../../errors";
import { listedWindow } from "../../prices/table";
import { dependsOnWindow } from "../../runtimes/kit/dials";
import type { Dial, DialSite } from "../../runtimes/rules/context";
import { RUNTIMES } from "../../runtimes/runtimes";
import type { Policy } from "../policy";
import type { Target } from "./target";

/** Each coding agent that has settings for its context. */
export const runtimeTargets = RUNTIMES.flatMap(({ id, title, context, settings, model }): Target | [] => {
  if (!context) return [];
  const file = settings!.personalFile ?? settings!.files[0]!;
  const site = (): DialSite => ({
    settings: {},
    model,
    window: Number(settings!.window?.(model ?? "", {})) || (listedWindow(model ?? "") ?? Infinity),
  });
  const dials = new Map<string, Dial>([
    ["compact_at", context.compaction],
    ...(context.caps ?? []).map((cap) => [cap.key, cap] as const),
  ]);
  const pathOf = (key: string): string[] | undefined =>
    key === "cache_life" ? context.cacheLife : dials.get(key)?.path(site());
  const given = ({ runtime: block }: Policy): [string, unknown][] =>
    Object.entries(block ?? {}).filter(([, value]) => value != null);

  return {
    name: id,
    title,
    carries: { runtime: {} },
    leastSize: context.compaction.sizes[0],
    counting: { method: "the provider's own tokens", sizes: [] },
    remarks: (policy) => [
      ...given(policy).map(
        ([key]) => !pathOf(key) && `${title} cannot carry runtime.${key} here, so the export leaves that out.`,
      ),
      !!policy.runtime?.compact_at &&
        dependsOnWindow(context.compaction, 1e5, { ...site(), window: 1e6 }) &&
        `This is for ${model}'s window of ${formatNumber(site().window)}.`,
      `It goes in ${file}. context-budget plan can put it there.`,
    ],
    write(policy) {
      const values = given(policy).reduce<Settings>((all, [key, size]) => {
        const [path, dial] = [pathOf(key), dials.get(key)];
        const value = dial ? dial.valueFor(size as number, site()) : size;
        if (dial && path && !dial.sizeOf(value, site())) {
          throw new InputError(
            `runtime.${key} is ${formatNumber(size as number)}, and ${title} ignores less than ${formatNumber(dial.sizes[0]!)}.`,
          );
        }
        return path ? withSetting(all, path, value) : all;
      }, {});
      return file.endsWith(".toml") ? asToml(values) : asJson(values);
    },
  };
});
