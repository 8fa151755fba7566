import type { SettingChange, Values } from "../../../server/src/runtimes/runtime";
import { settingAt, withSetting } from "../../../shared/src/settingsTree";

export function withChange(values: Values, change: SettingChange): Values {
  const { path } = change;
  return withSetting(
    values,
    path,
    "value" in change ? change.value : [settingAt(values, path) ?? [], [change.entry]].flat(),
  );
}
