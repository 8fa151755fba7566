import { isObject } from "../../../../shared/src/objects";
import type { Gaps, Schema } from "./gaps";

const HOLD_NAMED_SCHEMAS = new Set(["properties", "$defs", "definitions", "patternProperties"]);
const HOLD_DATA = new Set(["default", "const", "enum", "examples", "discriminator"]);

/** A copy in which `change` has replaced each schema, inner ones first. */
export function mapSchemas(schema: Schema, change: (schema: Schema) => Schema): Schema {
  return change(mapChildren(schema, (child) => mapSchemas(child, change)));
}

export function mapChildren(schema: Schema, change: (child: Schema, keyword: string) => Schema): Schema {
  return mapValues(schema, (value, keyword) => {
    const visit = (child: unknown): unknown => (isObject(child) ? change(child, keyword) : child);
    if (HOLD_DATA.has(keyword)) return value;
    if (HOLD_NAMED_SCHEMAS.has(keyword) && isObject(value)) return mapValues(value, visit);
    return Array.isArray(value) ? value.map(visit) : visit(value);
  });
}

export function mapValues(record: Schema, change: (value: unknown, key: string) => unknown): Schema {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value, key)]));
}

export function without(schema: Schema, ...keys: string[]): Schema {
  return Object.fromEntries(Object.entries(schema).filter(([key]) => !keys.includes(key)));
}

export function withoutTitles(schema: Schema): Schema {
  return mapSchemas(schema, (each) => without(each, "title"));
}

/** `X | None` as plain `X`. */
export function withoutNulls(schema: Schema): Schema {
  return mapSchemas(schema, (each) => {
    const [only, ...others] = ((each.anyOf ?? []) as Schema[]).filter(({ type }) => type !== "null");
    return only && others.length === 0 ? { ...without(each, "anyOf"), ...only } : each;
  });
}

/** The entry of `root.$defs` that a `$ref` names. */
export function definitionOf(reference: unknown, root: Schema): Schema | undefined {
  const definition = typeof reference === "string" && (root.$defs as Schema | undefined)?.[reference.slice(8)];
  return isObject(definition) ? definition : undefined;
}

/** Writes each definition out where it is used. A reference to a definition from inside itself is dropped. */
export function inlineDefinitions(root: Schema, gaps: Gaps): { schema: Schema; isRecursive: boolean } {
  let isRecursive = false;
  const inline = (schema: Schema, open: unknown[]): Schema =>
    gaps.descend({}, () => {
      const definition = definitionOf(schema.$ref, root);
      const own = mapChildren(definition ? without(schema, "$ref") : schema, (child) => inline(child, open));
      if (!definition) return own;
      gaps.spend(JSON.stringify(definition));
      if (!open.includes(schema.$ref)) return { ...inline(definition, [...open, schema.$ref]), ...own };
      isRecursive = true;
      return own;
    });
  return { schema: inline(without(root, "$defs"), []), isRecursive };
}
