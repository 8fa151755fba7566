import { settingAt, withSetting, type Settings } from "../../../shared/src/settingsTree";
import type { PolicyText, WritePolicyParams } from "../../../shared/src/simulatorMessages";
import { InputError } from "../errors";
import { checkSettings, readSettings } from "../text/readSettings";
import { policySchema, type Policy } from "../simulator/policy";
import { SourceText } from "../text/sourceText";
import { parseYaml } from "../text/yaml";
import { canonicalPath, dirname, isAbsolute, nameOf, relative, resolve } from "../files/paths";
import { rewriteYaml } from "../text/yamlEdit";

export function checkPolicy(settings: Settings, name = "Policy"): Policy {
  return checkSettings(settings, policySchema, name);
}

/** `name` is how an error refers to the file. */
export function parsePolicy({ path, text }: PolicyText, name = nameOf(canonicalPath(path))): Policy {
  return readSettings(new SourceText(path, text), policySchema, name);
}

/** A valid policy file's settings, spelt as the author spelt them. */
export function readPolicy({ path, text }: PolicyText): Settings {
  parsePolicy({ path, text });
  return (parseYaml(new SourceText(path, text).text).value ?? {}) as Settings;
}

/** The text of `into`, changed to hold the policy. A file that is not a valid policy is never written over. */
export function writePolicy({ policy, policyFolder, into }: WritePolicyParams): string {
  const { agents } = checkPolicy(policy);
  const target = canonicalPath(into.path);
  const [from, to] = [canonicalPath(policyFolder), dirname(target)];
  let moved = policy;
  for (const path of [["strategies"], ...Object.keys(agents ?? {}).map((name) => ["agents", name, "strategies"])]) {
    const module = settingAt(policy, path);
    if (typeof module === "string" && !isAbsolute(module) && from !== to) {
      moved = withSetting(moved, path, relative(to, resolve(from, module)));
    }
  }
  readPolicy(into);
  // The editor could not decode those bytes, and saving would replace them for good.
  if (into.text.includes("\uFFFD"))
    throw new InputError(`${nameOf(target)} is not UTF-8: reopen it in its own encoding`);
  return rewriteYaml(new SourceText(nameOf(target), into.text), moved).raw;
}
