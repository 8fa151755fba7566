import type { SettingField } from "../../../../shared/src/simulatorMessages";
import { jsonSchemaOf, schemasAt } from "../../text/readSettings";
import { policySchema } from "../../simulator/policy";

/** Every setting of a policy, so that the panel's form cannot fall behind the schema. */
export function settingFields(): SettingField[] {
  const root = jsonSchemaOf(policySchema);
  const fieldsAt = (path: string[]): SettingField[] => {
    const alternatives = schemasAt(root, path);
    const schema = alternatives.find(({ type }) => type !== undefined && type !== "null")!;
    if (schema.type === "object") {
      const keys = schema.properties ? Object.keys(schema.properties) : ["*"];
      return keys.filter((key) => key !== "$schema").flatMap((key) => fieldsAt([...path, key]));
    }
    const { type, minimum, maximum, enum: choices } = schema;
    const description = alternatives.find((each) => each.description)?.description ?? "";
    return [{ path, type, description, minimum, maximum, choices } as SettingField];
  };
  return fieldsAt([]);
}
