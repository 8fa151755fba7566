import { isObject, mapValues, objectsIn } from "../../../../shared/src/objects";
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

export function without(schema: Schema, ...keys: string[]): Schema {
  return Object.fromEntries(Object.entries(schema).filter(([key]) => !keys.includes(key)));
}

/** The members of a union, other than null. */
export function nonNullOf({ anyOf }: Schema): Schema[] {
  return objectsIn(anyOf).filter(({ type }) => type !== "null");
}

/** The entry of `root.$defs` that a `$ref` names. */
export function definitionOf(reference: unknown, root: Schema): Schema | undefined {
  const definition = typeof reference === "string" && root.$defs?.[reference.slice(8)];
  return isObject(definition) ? definition : undefined;
}

/** Writes each definition out where it is used. A reference from inside itself is dropped, or leaves `root` as it is. */
export function inlineDefinitions(root: Schema, gaps: Gaps, { keepsRecursive = false } = {}): Schema {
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
  const inlined = inline(without(root, "$defs"), []);
  return keepsRecursive && isRecursive ? root : inlined;
}

/** With no definitions and no titles, which is the least that any framework sends. */
export function bareSchema(root: Schema, gaps: Gaps): Schema {
  return mapSchemas(inlineDefinitions(root, gaps), (each) => without(each, "title"));
}
