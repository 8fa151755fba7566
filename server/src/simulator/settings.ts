// What the settings of a policy are declared with. No default is filled in when a policy is read: it stays as its author
// wrote it, so that it can be edited and saved again.
import * as z from "zod";
import type { ControlHints } from "../../../shared/src/simulatorMessages";

/** How the panel shows a setting. They are kept out of the JSON Schema that editors read. */
export const controlHints = z.registry<ControlHints>();

export function hinted<Schema extends z.ZodType>(schema: Schema, hints: ControlHints): Schema {
  controlHints.add(schema, hints);
  return schema;
}

type Nullish<Schema extends z.ZodType> = z.ZodOptional<z.ZodNullable<Schema>>;

/** One that may be left out, or be null. */
export function setting<Schema extends z.ZodType>(
  schema: Schema,
  description: string,
  hints: ControlHints = {},
): Nullish<Schema> {
  return hinted(schema.nullish().describe(description), hints);
}

/** A whole number from 1, or null for no limit. */
export function limit(description: string, hints?: ControlHints): Nullish<z.ZodInt> {
  return setting(z.int().min(1), description, hints);
}

export function flag(description: string, byDefault: boolean): z.ZodOptional<z.ZodBoolean> {
  return withDefault(z.boolean(), description, byDefault);
}

export function withDefault<Schema extends z.ZodType<number | boolean>>(
  schema: Schema,
  description: string,
  byDefault: number | boolean,
): z.ZodOptional<Schema> {
  return hinted(schema.optional().describe(`${description} Default: ${byDefault}.`), { byDefault });
}

/** Settings that do nothing unless their key is there, and not null. */
export function block<Shape extends z.ZodRawShape>(
  description: string,
  shape: Shape,
): Nullish<z.ZodObject<Shape, z.core.$strict>> {
  return setting(z.strictObject(shape), description, { switched: true });
}

/** The size of a request at which a stage acts. */
export function requestSize(): z.ZodInt {
  return hinted(z.int().min(1), { requestSize: true });
}
