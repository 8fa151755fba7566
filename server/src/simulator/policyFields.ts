import * as z from "zod";
import type { ControlHints, SettingField } from "../../../shared/src/simulatorMessages";
import { schemasAt, type JsonSchema } from "../text/readSettings";
import { OTHER_GROUPS, policySchema } from "./policy";
import { controlHints } from "./settings";
import { STAGES } from "./stages";

let fields: SettingField[] | undefined;

/** Every setting of a policy, so that the panel's form cannot fall behind the schema. */
export function policyFields(): SettingField[] {
  return (fields ??= fieldsAt(hintedSchema(), []));
}

function hintedSchema(): JsonSchema {
  return z.toJSONSchema(policySchema, {
    io: "input",
    unrepresentable: "any",
    override({ zodSchema, jsonSchema }) {
      jsonSchema.hints = { ...(jsonSchema.hints as ControlHints), ...controlHints.get(zodSchema) };
    },
  });
}

function fieldsAt(root: JsonSchema, path: string[]): SettingField[] {
  const alternatives = schemasAt(root, path);
  const schema = alternatives.find(({ type }) => type !== undefined && type !== "null")!;
  const hints = Object.assign({}, ...alternatives.map((each) => each.hints)) as ControlHints;
  const { type, minimum, maximum, enum: choices } = schema;
  const description = alternatives.find((each) => each.description)?.description ?? "";
  const field = { path, type, description, minimum, maximum, choices, group: groupOf(path), ...hints } as SettingField;
  if (type !== "object") return [field];
  const keys = schema.properties ? Object.keys(schema.properties) : ["*"];
  const inner = keys.filter((key) => key !== "$schema").flatMap((key) => fieldsAt(root, [...path, key]));
  return hints.switched ? [field, ...inner] : inner;
}

function groupOf(path: string[]): string | undefined {
  const key = (path[0] === "agents" ? path[2] : path[0]) ?? "";
  const groups = [...STAGES.map(({ group, settings }) => [group, settings] as const), ...Object.entries(OTHER_GROUPS)];
  return groups.find(([, settings]) => Object.hasOwn(settings, key))?.[0];
}
