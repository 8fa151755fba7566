import { isDeepStrictEqual } from "node:util";
import { dirname, relative } from "pathe";
import { stringify } from "yaml";
import { amount } from "../rules/excess";
import { AGENT_SKILLS_LINES } from "../rules/oversizedSkillBody";
import type { Finding } from "../rules/rule";
import { parseSettings } from "../text/readSettings";
import { SourceText } from "../text/sourceText";
import { parseYaml } from "../text/yaml";
import { CONFIGURATION_NAMES, configurationSchema, type Configuration } from "../workspace/configuration";
import { childPath } from "../workspace/paths";
import { rootOf } from "../workspace/search";
import { configurationIn } from "../workspace/settings";
import type { Workspace } from "../workspace/workspace";
import type { FixResult } from "./change";
import { nestedIn, setInYaml, type YamlPath } from "./yamlEdit";

/** Raises one budget for one file, to what a finding observed. */
export function allowSize(workspace: Workspace, { checkedPath, excess }: Finding): FixResult {
  if (!excess?.budget) return { heldBack: "This limit is the runtime's, not a budget." };
  const { budget, unit, observed } = excess;
  const title = `Allow ${amount(observed, unit)} here`;
  return configure(workspace, checkedPath, title, (folder, configuration) => {
    const files = [relative(folder, checkedPath).replace(/[!()*?[\\\]{|}]/g, "\\$&")];
    const overrides = configuration.overrides ?? [];
    // A later entry beats an earlier one, so the file's own entry will do only if none after it sets this budget.
    const index = overrides.findLastIndex(
      (each) => isDeepStrictEqual(each.files, files) || each.budgets?.[budget] !== undefined,
    );
    return isDeepStrictEqual(overrides[index]?.files, files)
      ? [["overrides", index, "budgets", budget, unit], observed]
      : [["overrides", overrides.length], { files, budgets: { [budget]: { [unit]: observed } } }];
  });
}

/** Replaces OLAV's limit on a body's lines with the Agent Skills advice, for every skill. */
export function useAgentSkillsLimit(workspace: Workspace, path: string): FixResult {
  const title = `Allow ${AGENT_SKILLS_LINES} lines for every skill, as Agent Skills advises`;
  return configure(workspace, path, title, () => [["budgets", "skill_body", "lines"], AGENT_SKILLS_LINES]);
}

/** Sets one value in the configuration that governs a file, or in a new one at the top of its workspace. */
function configure(
  workspace: Workspace,
  governed: string,
  action: string,
  settingFor: (folder: string, configuration: Configuration) => [YamlPath, unknown],
): FixResult {
  const file = configurationIn(workspace, dirname(governed));
  if (file?.error) return { heldBack: `Mend the configuration first. ${file.error}` };
  const path = file?.path ?? childPath(rootOf(workspace, governed), CONFIGURATION_NAMES[0]);
  const [keys, value] = settingFor(dirname(path), file?.configuration ?? {});
  const change = { title: `${action}, in ${relative(rootOf(workspace, governed), path)}`, savedTokens: 0, notes: [] };
  const alone = stringify(nestedIn(keys, value));
  const source = workspace.read(path);
  if (!source) return { ...change, source: new SourceText(path, ""), edits: [], writes: [{ path, text: alone }] };

  const { document, value: present } = parseYaml(source.text);
  const end = source.text.length;
  const edit =
    present === null
      ? { start: end, end, text: (/[^\n]$/.test(source.text) ? "\n" : "") + alone }
      : setInYaml(source, document, keys, value);
  if (!edit || parseSettings(source.withEdits([edit]), configurationSchema).problems) {
    return {
      heldBack: `${keys.join(".")} cannot be set by itself, as when it is behind a YAML alias. Set it by hand.`,
    };
  }
  return { ...change, source, edits: [edit], writes: [] };
}
