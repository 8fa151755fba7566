import { isDeepStrictEqual } from "node:util";
import { stringify } from "yaml";
import { settingAt, withSetting, type Settings } from "../../../shared/src/settingsTree";
import { InputError } from "../errors";
import { childPath, dirname, relative } from "../files/paths";
import { AGENT_SKILLS_LINES, CONFIGURATION_NAMES } from "../project/configuration";
import { rootOf } from "../project/search";
import { configurationIn } from "../project/settings";
import type { Workspace } from "../project/workspace";
import { amount } from "../rules/excess";
import type { Finding } from "../rules/rule";
import { SourceText } from "../text/sourceText";
import { parseYaml } from "../text/yaml";
import type { Change } from "./change";
import type { Fix } from "./fix";
import { settingEdits } from "./settingEdits";

/** The fix that raises one budget for one file, to what a finding observed. A runtime's own limit has none. */
export function allowanceFor(workspace: Workspace, { checkedPath, excess }: Finding): Fix[] {
  if (!excess?.budget) return [];
  const { budget, unit, observed } = excess;
  const purpose = `Allow ${amount(observed, unit)} here`;
  const changed = (settings: Settings, folder: string): Settings => {
    const files = [relative(folder, checkedPath).replace(/[!()*?[\\\]{|}]/g, "\\$&")];
    const overrides = [...((settings.overrides ?? []) as Settings[])];
    // A later entry beats an earlier one, so the file's own entry will do only if none after it sets this budget.
    const last = overrides.findLastIndex(
      (each) => isDeepStrictEqual(each.files, files) || settingAt(each, ["budgets", budget]) !== undefined,
    );
    const index = isDeepStrictEqual(overrides[last]?.files, files) ? last : overrides.length;
    overrides[index] = withSetting(overrides[index] ?? { files }, ["budgets", budget, unit], observed);
    return { ...settings, overrides };
  };
  const plan = (): Change => configure(workspace, checkedPath, purpose, changed);
  return [{ id: `allow ${budget} ${observed} ${unit} ${checkedPath}`, kind: "allowance", purpose, plan }];
}

/** Replaces the default limit on a body's lines with the Agent Skills advice, for every skill. */
export function useAgentSkillsLimit(workspace: Workspace, path: string): Fix {
  const purpose = `Allow ${AGENT_SKILLS_LINES} lines for every skill, as Agent Skills advises`;
  const changed = (settings: Settings): Settings =>
    withSetting(settings, ["budgets", "skill_body", "lines"], AGENT_SKILLS_LINES);
  return { id: "agent skills", kind: "allowance", purpose, plan: () => configure(workspace, path, purpose, changed) };
}

/** Sets one value in the configuration that governs a file, or in a new one at the top of its workspace. */
function configure(
  workspace: Workspace,
  governed: string,
  action: string,
  changed: (settings: Settings, folder: string) => Settings,
): Change {
  const file = configurationIn(workspace, dirname(governed));
  if (file?.error) throw new InputError(`Mend the configuration first. ${file.error}`);
  const root = rootOf(workspace, governed);
  const path = file?.path ?? childPath(root, CONFIGURATION_NAMES[0]);
  const source = workspace.read(path);
  const wanted = changed(((source && parseYaml(source.text).value) ?? {}) as Settings, dirname(path));
  const change = { title: `${action}, in ${relative(root, path)}`, edits: [], writes: [], notes: [] };
  return source
    ? { ...change, source, edits: settingEdits(source, source.whole, wanted) }
    : { ...change, source: new SourceText(path, ""), writes: [{ path, text: stringify(wanted) }], toReview: path };
}
