import { settingAt } from "../../../shared/src/settingsTree";
import type { Reader } from "../inventory/readers/readers";
import type { Dial } from "../runtimes/rules/context";
import type { RuntimeSettings } from "../simulator/runtime/sizes";

/** What the user has set already. Older sessions are replayed under it too, so that no saving is offered twice. */
export function presentSettings(reader: Reader): RuntimeSettings {
  const { compaction, cacheLife, caps = [] } = reader.runtime.context ?? {};
  const life = cacheLife && settingAt(reader.settings, cacheLife);
  return {
    compactAt: compaction && presentSize(reader, compaction),
    cacheLife: life === "5m" || life === "1h" ? life : undefined,
    caps: caps.flatMap((cap) => {
      const most = presentSize(reader, cap);
      return most ? { ...cap, most } : [];
    }),
  };
}

export function presentSize(reader: Reader, dial: Dial): number | undefined {
  const path = dial.path(reader);
  const value = path && settingAt(reader.settings, path);
  return value === undefined ? undefined : dial.sizeOf(value, reader);
}
