import { asObject } from "../../../../shared/src/objects";
import { settingAt } from "../../../../shared/src/settingsTree";
import type { Site, Values } from "../runtime";
import { stringsIn } from "./instructions";

/** The value of a setting, by its dotted name. */
export function setting({ settings }: Pick<Site, "settings">, name: string): unknown {
  return settingAt(settings, name.split("."));
}

export function listSetting(site: Pick<Site, "settings">, name: string): string[] {
  return stringsIn(setting(site, name));
}

export function entriesIn(mapping: unknown): [key: string, value: unknown][] {
  return Object.entries(asObject(mapping));
}

/** A note on the hooks, of those named in `events`, whose output goes to the model. Their commands may hold keys. */
export function hooksNote(files: readonly Values[], events: readonly string[]): string[] {
  const set = events.filter((event) => files.some(({ hooks }) => [settingAt(hooks, [event]) ?? []].flat().length > 0));
  return set.length > 0 ? [`What its ${set.join(" and ")} hooks print is sent too, and is not counted.`] : [];
}
